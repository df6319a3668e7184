"""Statistics that are updated one sample at a time (Welford, 1962)."""

import numpy as np

from planted_statistics.samples import Array


class Spread:
    """The mean and variance of each input so far: the units in which priors are stated."""

    def __init__(self, size: int) -> None:
        self.count = 0
        self.mean = np.zeros(size)
        self.variance = np.zeros(size)

    def add(self, sample: Array) -> Array:
        """Take in a sample, and return how far the mean moved."""
        self.count += 1
        shift = (sample - self.mean) / self.count
        self.mean += shift
        self.variance *= 1 - 1 / self.count
        self.variance += (self.count - 1) * shift * shift
        return shift


class Moments:
    """Running means, and sums of products of deviations, of a past that fades by `forgetting`."""

    def __init__(self, size: int, forgetting: float) -> None:
        self.forgetting = forgetting
        self.count = 0.0
        self.mean = np.zeros(size)
        self.products = np.zeros((size, size))

    def add(self, sample: Array) -> Array:
        """Take in a sample, and return the vector whose square was added to the products."""
        self.count = self.forgetting * self.count + 1
        deviation = sample - self.mean
        self.mean += deviation / self.count
        deviation *= (1 - 1 / self.count) ** 0.5
        self.products *= self.forgetting
        self.products += deviation[:, None] * deviation
        return deviation
