"""From symbols to counts, and from an estimator on counts to the entropies of a vector."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from planted_information.discrete.task import Entropies, Symbols

Integers = NDArray[np.intp]


def tally(symbols: NDArray[Any]) -> tuple[Integers, Integers]:
    """Each symbol's rank among the distinct ones, and how often each of those occurs."""
    if symbols.dtype.kind in "biu":
        least = symbols.min()
        if int(symbols.max()) - int(least) < 4 * len(symbols):  # A table is faster than a sort.
            offsets = np.subtract(symbols, least, dtype=np.intp, casting="unsafe")
            counts = np.bincount(offsets)
            seen = counts > 0
            return (offsets if seen.all() else (seen.cumsum() - 1)[offsets]), counts[seen]
    _, ranks, counts = np.unique(symbols, return_inverse=True, return_counts=True)
    return ranks, counts


def tally_words(components: Iterable[tuple[Integers, Integers]]) -> tuple[Integers, Integers]:
    """The tally of whole vectors, from the tallies of their components."""
    (words, counts), *others = components
    size = len(counts)
    for ranks, counts in others:
        if size * len(counts) >= 2**62:
            words, seen = tally(words)
            size = len(seen)
        words, size = words * len(counts) + ranks, size * len(counts)
    return tally(words) if others else (words, counts)


def entropies(data: Symbols, entropy: Callable[[Integers, int], float]) -> Entropies:
    """Apply `entropy(counts, alphabet)` to the whole vector and to each component."""
    tallies, sizes = [tally(component) for component in data.components], data.sizes
    marginals = []
    for (_, counts), size in zip(tallies, sizes, strict=True):
        if len(counts) > size:
            raise ValueError(f"{len(counts)} distinct symbols do not fit an alphabet of {size}")
        marginals.append(entropy(counts, size))
    joint = entropy(tally_words(tallies)[1], math.prod(sizes)) if len(sizes) > 1 else marginals[0]
    return Entropies(joint, tuple(marginals), data.capacity)
