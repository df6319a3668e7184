"""The singular value decomposition of a design matrix, from which the linear fits follow."""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from planted_statistics.functions.task import LEVEL, Model
from planted_statistics.samples import EPSILON, Array, Units, as_rows, centred, standardised

# The Gram matrix is several times faster than QR, and leaves eight digits up to this condition.
_GRAM_CONDITION = 1e8


def linear_model(coefficients: Array, centre: Array, level: float) -> Model:
    """The function level + (x − centre)ᵀα, in which a large offset costs no precision."""
    return Model(
        lambda inputs: level + (as_rows(inputs, len(centre)) - centre) @ coefficients, coefficients
    )


def with_variances(model: Model, variances: Array, freedom: float = np.inf) -> Model:
    """`model` with these variances of its coefficients, and Student's intervals from them."""
    assert model.coefficients is not None
    reach = scipy.special.stdtrit(freedom, (1 + LEVEL) / 2) * np.sqrt(variances)
    intervals = np.column_stack([model.coefficients - reach, model.coefficients + reach])
    return replace(model, variances=variances, intervals=intervals)


@dataclass(frozen=True)
class Design:
    """Standardised, weighted inputs X = UΣVᵀ (samples, features) and centred outputs y.

    Only the `rank` directions in which the inputs vary are kept.
    """

    inputs: Array
    units: Units
    level: float  # The mean output.
    weights: Array  # (samples,), with a mean of 1.
    singular: Array  # Σ, (rank,)
    vectors: Array  # V (features, rank), or U (samples, rank) if it is `wide`.
    wide: bool
    coordinates: Array  # Uᵀy, (rank,)
    residuals: Array  # (I − UUᵀ)y, (samples,)

    def left(self) -> Array:
        """U, (samples, rank)."""
        return self.vectors if self.wide else self.inputs @ (self.vectors / self.singular)

    def axes(self) -> Array:
        """V, (features, rank)."""
        return self.inputs.T @ (self.vectors / self.singular) if self.wide else self.vectors

    def unexplained(self, left: Array) -> Array:
        """The diagonal of the residual matrix R, which is one minus each sample's leverage."""
        leverage = self.weights / len(left) + np.einsum("ij,ij->i", left, left)
        return np.asarray(np.maximum(1 - leverage, EPSILON))

    def model(self, penalty: float = 0.0) -> Model:
        """α = V(Σ² + λI)⁻¹ΣUᵀy, in the inputs' own units."""
        shrunk = self.coordinates / (self.singular**2 + penalty)
        if self.wide:  # VΣ = XᵀU
            weights = self.vectors @ shrunk @ self.inputs
        else:
            weights = self.vectors @ (self.singular * shrunk)
        return linear_model(weights / self.units.scale, self.units.centre, self.level)


def decompose(inputs: Array, outputs: Array, weights: Array | None = None) -> Design:
    """The design of a linear model with an intercept."""
    x, units = standardised(inputs, weights)
    y, level = centred(outputs, weights)
    if weights is None:
        weights = np.ones(len(x))
    else:
        weights = weights / weights.mean()
        x *= np.sqrt(weights)[:, None]
        y *= np.sqrt(weights)
    singular, vectors, wide, coordinates = _by_gram(x, y) or _by_qr(x, y, units)
    fitted = vectors @ coordinates if wide else x @ (vectors @ (coordinates / singular))
    return Design(x, units, float(level), weights, singular, vectors, wide, coordinates, y - fitted)


def _by_gram(x: Array, y: Array) -> tuple[Array, Array, bool, Array] | None:
    wide = len(x) <= x.shape[1]
    powers, vectors = np.linalg.eigh(x @ x.T if wide else x.T @ x)
    if wide:  # Centring took one dimension.
        powers, vectors = powers[1:], vectors[:, 1:]
    if len(powers) == 0 or powers[0] <= powers[-1] / _GRAM_CONDITION:
        return None
    singular = np.sqrt(powers)
    return singular, vectors, wide, y @ vectors if wide else y @ x @ vectors / singular


def _by_qr(x: Array, y: Array, units: Units) -> tuple[Array, Array, bool, Array]:
    triangle = np.asarray(np.linalg.qr(np.column_stack([x, y]), mode="r"))
    left, singular, right = np.linalg.svd(triangle[:, :-1], full_matrices=False)
    # Inputs far from zero were rounded more coarsely than their spread suggests.
    rounding = np.sqrt(len(x)) * np.linalg.norm(units.centre / units.scale)
    keep = singular > EPSILON * (max(x.shape) * singular[0] + rounding)
    return singular[keep], right[keep].T, False, triangle[:, -1] @ left[:, keep]
