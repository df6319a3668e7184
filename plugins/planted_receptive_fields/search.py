"""Random directions: how informative a filter can be by luck."""

from typing import Annotated

import numpy as np
from annotated_types import Interval

import planted
from planted_receptive_fields.bits import information_along
from planted_receptive_fields.ensemble import Ensemble
from planted_receptive_fields.recording import Array, Filters, Recording, unit
from planted_receptive_fields.task import receptive_field


def random_directions(data: Recording, rng: np.random.Generator, count: int) -> tuple[Array, Array]:
    """Random sets of filters, (count, dimensions, features), and the bits per spike along each.

    Correlated stimuli make these large, so a receptive field should lie well above them all.
    """
    stimuli, dimensions = Ensemble.of(data.stimuli), data.dimensions or 1
    filters = rng.standard_normal((count, dimensions, stimuli.features), np.float32)
    bits = []
    for batch in np.array_split(filters, -(-count // 32)):
        projections = stimuli.project(batch.reshape(-1, stimuli.features))
        bits += [information_along(z, data.spikes) for z in np.split(projections, len(batch))]
    return filters, np.array(bits)


@receptive_field.method
def random_search(
    data: Recording,
    rng: np.random.Generator,
    *,
    directions: Annotated[int, Interval(ge=1, le=1_000_000)] = 300,
) -> Filters:
    """The most informative of many random directions: the upper edge of what luck gives."""
    filters, bits = random_directions(data, rng, directions)
    planted.note(median_random_bits=float(np.median(bits)), best_random_bits=float(bits.max()))
    return unit(filters[bits.argmax()])


@receptive_field.method
def one_pass(data: Recording, rng: np.random.Generator) -> Filters:
    """A yardstick for time: one product of the stimuli with a vector, then random directions."""
    filters = rng.standard_normal((data.dimensions or 1, data.stimuli.shape[1]), np.float32)
    np.matmul(data.stimuli, filters[0])
    return unit(filters)
