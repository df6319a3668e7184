"""The task: the entropy of a discrete variable, and the redundancy of a discrete vector."""

import math
from dataclasses import dataclass
from typing import Any, SupportsFloat

import numpy as np
from numpy.typing import ArrayLike, NDArray

import planted
from planted_information.quantity import Quantity, check_number


@dataclass(frozen=True)
class Symbols:
    """Independent draws, (samples,) or (samples, components), of numbers or strings.

    `alphabet` is how many symbols a component can take, seen or not: one count for all
    components, or one for each.
    """

    samples: ArrayLike
    alphabet: int | tuple[int, ...]

    @property
    def components(self) -> NDArray[Any]:
        """The samples as (components, samples)."""
        samples = np.asarray(self.samples)
        if samples.ndim not in (1, 2) or samples.size == 0:
            raise ValueError(
                f"samples must be (samples,) or (samples, components), not {samples.shape}"
            )
        if samples.dtype.kind not in "biu" and (samples != samples).any():
            raise ValueError("samples hold NaN, which is no symbol")
        return samples.reshape(len(samples), -1).T

    @property
    def sizes(self) -> tuple[int, ...]:
        """The size of each component's alphabet."""
        count = math.prod(np.shape(self.samples)[1:])
        sizes = np.atleast_1d(self.alphabet).tolist()
        if len(sizes) not in (1, count) or any(size < 1 or size % 1 for size in sizes):
            raise ValueError(
                f"alphabet must be a positive whole number, or {count} such, not {self.alphabet}"
            )
        return tuple(int(size) for size in sizes) * (count // len(sizes))

    @property
    def capacity(self) -> float:
        """C = Σᵢ ln Mᵢ, the greatest entropy that these alphabets allow, in nats."""
        return sum(math.log(size) for size in self.sizes)


@dataclass(frozen=True)
class Entropies:
    """The entropy of a vector and of each component, in nats. As a float it is `joint`.

    The redundancy and its two parts are those of Stetter, "Advanced Statistics".
    """

    joint: float
    marginals: tuple[float, ...]
    capacity: float

    def __float__(self) -> float:
        return float(self.joint)

    @property
    def multi_information(self) -> float:
        """Σᵢ H(Xᵢ) − H(X), in nats: for two components, their mutual information."""
        return sum(self.marginals) - self.joint

    @property
    def nonuniformity(self) -> float:
        """(C − Σᵢ H(Xᵢ)) / C: the redundancy that is due to unequal probabilities."""
        return self._share(self.capacity - sum(self.marginals))

    @property
    def dependence(self) -> float:
        """(Σᵢ H(Xᵢ) − H(X)) / C: the redundancy that is due to dependent components."""
        return self._share(self.multi_information)

    @property
    def redundancy(self) -> float:
        """1 − H(X) / C, the sum of both parts."""
        return self.nonuniformity + self.dependence

    def _share(self, nats: float) -> float:
        # An alphabet of one symbol has no capacity to waste.
        return nats / self.capacity if self.capacity else 0.0


Problem = planted.Problem[Symbols, Quantity[Entropies]]

discrete_entropy = planted.Task[Symbols, Quantity[Entropies], SupportsFloat](
    "discrete_entropy",
    "Estimate the entropy of a discrete law in nats, and the redundancy of a discrete vector.",
)


@discrete_entropy.check
def check(estimate: SupportsFloat, data: Symbols) -> None:
    """The estimate is a number, or `Entropies` with a marginal for each component."""
    check_number(estimate, data)
    if isinstance(estimate, Entropies):
        count = len(data.sizes)
        if np.shape(estimate.marginals) != (count,) or not np.isfinite(estimate.marginals).all():
            raise ValueError(f"marginals must be {count} finite numbers, one for each component")
        if not math.isclose(estimate.capacity, data.capacity):
            raise ValueError(f"capacity must be that of the data, {data.capacity}")
