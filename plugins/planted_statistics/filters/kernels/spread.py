"""The mean and variance of each input so far: the units in which priors are stated."""

# mypy: allow-untyped-decorators

import numba
import numpy as np

from planted_statistics.samples import Array


@numba.njit("f8[::1](f8[::1], f8, f8[::1], f8[::1])", cache=True)
def spread_step(x: Array, count: float, mean: Array, variance: Array) -> Array:
    """Take in the `count`th sample in place (Welford, 1962), and return how far the mean moved."""
    if len(x) != len(mean):
        raise ValueError("an input must have one value for each of the stream's features")
    shift = np.empty(len(x))
    for i in range(len(x)):
        shift[i] = (x[i] - mean[i]) / count
        mean[i] += shift[i]
        variance[i] = (1 - 1 / count) * variance[i] + (count - 1) * shift[i] * shift[i]
    return shift
