"""Users' own streams."""

from pathlib import Path

from numpy.random import Generator

import planted
from planted_statistics.filters.task import Problem, Stream, System, tracking
from planted_statistics.functions.files import read_pairs
from planted_statistics.samples import Count
from planted_stimuli.arrays import block


@tracking.simulator
def recorded_stream(
    rng: Generator,
    *,
    path: Path,
    inputs: str = "inputs",
    outputs: str = "outputs",
    blocks: Count = 10,
) -> Problem:
    """Your own inputs and outputs in time order, from a .npz or .mat file."""
    pairs = read_pairs(path, inputs, outputs)
    system = System(block(pairs.inputs, blocks), block(pairs.outputs, blocks))
    return planted.Problem(Stream(pairs.inputs.shape[1]), system, unit="a block of the recording")
