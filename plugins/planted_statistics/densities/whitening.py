"""Coordinates in which the samples have no units and no correlations."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import planted
from planted_statistics.samples import Array, Units, as_rows, as_samples, standardised


@dataclass(frozen=True)
class Frame:
    """Coordinates z in which x = centre + zC, for the upper triangular `root` C."""

    centre: Array
    root: Array

    def carry(self, log_pdf: Callable[[Array], Array]) -> Callable[[Array], Array]:
        """The log density of x, given that of z."""
        inverse = np.linalg.inv(self.root)
        log_volume = np.log(np.abs(np.diag(self.root))).sum()
        return lambda x: log_pdf((as_rows(x, len(inverse)) - self.centre) @ inverse) - log_volume


def standard_points(data: Array) -> tuple[Array, Units]:
    """The samples with zero mean and unit variance in each dimension."""
    # NumPy is slow along rows this short.
    points, units = standardised(np.asfortranarray(as_samples(data)))
    refuse_constant(np.isinf(units.scale))
    return points, units


def refuse_constant(constant: NDArray[np.bool_]) -> None:
    """Refuse samples if any of their columns is marked as constant."""
    if constant.any():
        raise planted.NotApplicable(
            f"column {constant.argmax()} (counting from 0) is constant, so the samples have no "
            "density: leave it out"
        )


def whitened(data: Array) -> tuple[Array, Frame]:
    """The samples with zero mean and unit covariance, and the way back."""
    points, units = standard_points(data)
    samples, dimensions = points.shape
    if samples <= dimensions:
        raise planted.NotApplicable(f"{samples} samples do not span {dimensions} dimensions")
    correlation = points.T @ points / samples
    if np.linalg.eigvalsh(correlation)[0] < 1e-12:
        raise planted.NotApplicable(
            "a column is a linear function of the others, so the samples have no density: "
            "leave it out"
        )
    root = np.linalg.cholesky(correlation).T
    return (np.linalg.inv(root).T @ points.T).T, Frame(units.centre, root * units.scale)
