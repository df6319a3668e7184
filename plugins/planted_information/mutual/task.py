"""The task: the mutual information of a pair, or a vector's multi-information or entropy."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

import planted
from planted_information.columns import Array, as_columns, varying
from planted_information.quantity import Quantity, check_number

Measure = Literal["mutual_information", "multi_information", "entropy"]


@dataclass(frozen=True)
class Variables:
    """Independent draws of `x` and `y`, each (samples,) or (samples, columns).

    `measure` is what to estimate, in nats: the `mutual_information` I(X; Y), or, of `x` alone,
    the `multi_information` Σᵢ H(Xᵢ) − H(X) or the differential `entropy` H(X).
    """

    x: ArrayLike
    y: ArrayLike | None = None
    _: KW_ONLY
    measure: Measure = "mutual_information"

    @property
    def parts(self) -> list[Array]:
        """The variables that `measure` is about, each (samples, columns)."""
        if self.measure not in get_args(Measure):
            raise ValueError(f"measure must be one of {get_args(Measure)}, not {self.measure!r}")
        if (self.y is None) == (self.measure == "mutual_information"):
            raise ValueError("mutual_information takes x and y; the other measures take x alone")
        x = as_columns(self.x, "x")
        if self.y is None:
            return [x] if self.measure == "entropy" else np.hsplit(x, x.shape[1])
        y = as_columns(self.y, "y")
        if len(x) != len(y):
            raise ValueError(f"x has {len(x)} samples and y has {len(y)}")
        return [x, y]


def estimate(
    data: Variables,
    information: Callable[[list[Array]], float],
    entropy: Callable[[Array], float],
) -> float:
    """Answer `data` with `information(parts)`, which is Σ H(part) − H(all), or `entropy(x)`.

    Neither function meets a constant column.
    """
    parts = data.parts
    if data.measure == "entropy":
        if varying(parts[0]).shape != parts[0].shape:
            raise ValueError("a column is constant, so the differential entropy is −∞")
        return entropy(parts[0])
    parts = [part for part in map(varying, parts) if part.size]
    return information(parts) if len(parts) > 1 else 0.0


def entropy_by_margins(
    x: Array, marginal: Callable[[Array], float], information: Callable[[list[Array]], float]
) -> float:
    """H(X) = Σᵢ H(Xᵢ) − multi-information, for estimators of information that use ranks."""
    columns = np.hsplit(x, x.shape[1])
    return sum(map(marginal, columns)) - (information(columns) if len(columns) > 1 else 0.0)


Problem = planted.Problem[Variables, Quantity[float]]

mutual_information = planted.Task[Variables, Quantity[float], float](
    "mutual_information",
    "Estimate mutual information, multi-information or differential entropy, in nats.",
    requires=["scipy.linalg", "scipy.special"],
)
check = mutual_information.check(check_number)
