"""The task: find the vectors that the samples are mixtures of."""

from dataclasses import KW_ONLY, dataclass
from math import prod
from typing import Annotated, Any

import numpy as np
from annotated_types import Ge, Gt
from numpy.typing import NDArray

import planted

Array = NDArray[np.floating[Any]]
Count = Annotated[int, Gt(0)]
Positive = Annotated[float, Gt(0)]
NonNegative = Annotated[float, Ge(0)]


@dataclass(frozen=True)
class Mixtures:
    """`samples` (samples, features), and how many basis vectors to find in them.

    `shape` is that of one sample, where it is an image.
    """

    samples: Array
    rank: int
    _: KW_ONLY
    shape: tuple[int, ...] | None = None

    def __post_init__(self) -> None:
        samples = np.asarray(self.samples)
        if samples.dtype.kind not in "biuf":
            raise ValueError(f"samples must be real numbers, not {samples.dtype}")
        if samples.ndim != 2:
            raise ValueError(f"samples must be (samples, features), not of shape {samples.shape}")
        count, features = samples.shape
        if not 1 <= self.rank <= min(count, features):
            raise ValueError(
                f"rank must be from 1 to {min(count, features)} for {count} samples "
                f"of {features} features, not {self.rank}"
            )
        if self.shape is not None and prod(self.shape) != features:
            raise ValueError(f"shape {self.shape} does not hold {features} features")
        if not np.isfinite(samples).all():
            raise ValueError("samples contain NaN or infinity")
        if (samples == samples[0]).all():
            raise ValueError("all samples are the same")
        object.__setattr__(self, "samples", np.ascontiguousarray(samples, dtype=np.float64))


@dataclass(frozen=True)
class Truth:
    """The planted `basis` (vectors, features) and `held_out` samples; either may be missing.

    `separation` marks a mixing of independent sources of equal variance.
    """

    basis: Array | None = None
    held_out: Array | None = None
    shape: tuple[int, ...] | None = None
    separation: bool = False


Problem = planted.Problem[Mixtures, Truth]

basis = planted.Task[Mixtures, Truth, Array](
    "basis",
    "Recover the vectors that the samples are mixtures of.",
    requires=["scipy.linalg", "scipy.optimize"],
)


@basis.check
def one_vector_per_row(estimate: Array, data: Mixtures) -> None:
    """An estimate is a finite, real array (rank, features)."""
    vectors = np.asarray(estimate)
    expected = (data.rank, data.samples.shape[1])
    if vectors.shape != expected:
        raise ValueError(f"expected shape (rank, features) = {expected}, got {vectors.shape}")
    if vectors.dtype.kind not in "biuf" or not np.isfinite(vectors).all():
        raise ValueError("the basis must hold finite real numbers")


@basis.estimator
def fitted_basis(estimator: Any, data: Mixtures) -> Array:
    """Fit a scikit-learn decomposition with `n_components` = rank, and return its basis."""
    if "n_components" not in estimator.get_params():
        raise TypeError(f"{type(estimator).__name__} has no n_components, so it finds no basis")
    estimator.set_params(n_components=data.rank).fit(data.samples)
    # An ICA's components_ are its filters; the basis is its mixing matrix.
    vectors = estimator.mixing_.T if hasattr(estimator, "mixing_") else estimator.components_
    return np.asarray(vectors, dtype=np.float64)
