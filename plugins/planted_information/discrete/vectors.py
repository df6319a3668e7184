"""From an estimator on counts to the entropies of a vector."""

import math
from collections.abc import Callable

from planted_information.counting import Integers, tally, tally_words
from planted_information.discrete.task import Entropies, Symbols


def entropies(data: Symbols, entropy: Callable[[Integers, int], float]) -> Entropies:
    """Apply `entropy(counts, alphabet)` to the whole vector and to each component."""
    tallies, sizes = [tally(component) for component in data.components], data.sizes
    marginals = []
    for (_, counts), size in zip(tallies, sizes, strict=True):
        if len(counts) > size:
            raise ValueError(f"{len(counts)} distinct symbols do not fit an alphabet of {size}")
        marginals.append(entropy(counts, size))
    joint = entropy(tally_words(tallies)[1], math.prod(sizes)) if len(sizes) > 1 else marginals[0]
    return Entropies(joint, tuple(marginals), sum(map(math.log, sizes)))
