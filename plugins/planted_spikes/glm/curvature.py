"""Inverse Hessians: their first values, and the BFGS update."""

import numpy as np
import scipy

from planted_spikes.arrays import Floats

ROUNDING = 1e-6  # of a loss or a Hessian summed in single precision


def penalised_inverse(hessian: Floats, ridge: Floats) -> Floats:
    """(hessian + diag(ridge))⁻¹, which is zero wherever the ridge is infinite."""
    free = np.isfinite(ridge)
    if free.all():
        return invert(_penalised(hessian, ridge))
    inverse, kept = np.zeros(hessian.shape), np.ix_(free, free)
    inverse[kept] = invert(_penalised(hessian[kept], ridge[free]))
    return inverse


def penalised_solve(hessian: Floats, ridge: Floats, pull: Floats) -> Floats:
    """`penalised_inverse` times `pull`, without forming it."""
    free, solution = np.isfinite(ridge), np.zeros(len(pull))
    factor = _cholesky(_penalised(hessian[free][:, free], ridge[free]))
    solution[free] = scipy.linalg.lapack.dpotrs(factor, pull[free], lower=True)[0]
    return solution


def invert(matrix: Floats) -> Floats:
    """The inverse of a positive definite matrix."""
    root = scipy.linalg.lapack.dtrtri(_cholesky(matrix), lower=True, overwrite_c=True)[0]
    inverse: Floats = root.T @ root
    return inverse


def update(inverse: Floats, move: Floats, change: Floats) -> None:
    """The BFGS update of the inverse Hessian, in place."""
    curvature, pushed = move @ change, inverse @ change
    if curvature > 1e-8 * (change @ pushed):
        other = (move * (1 + change @ pushed / curvature) / 2 - pushed) / curvature
        inverse += np.array([move, other]).T @ np.array([other, move])


def _penalised(hessian: Floats, ridge: Floats) -> Floats:
    # The floor covers rounding, and lets collinear or constant columns through.
    floor = ROUNDING * (hessian.diagonal() + ROUNDING * hessian[0, 0])
    penalised: Floats = hessian + np.diag(ridge + floor)
    return penalised


def _cholesky(matrix: Floats) -> Floats:
    """The lower factor, the diagonal raised if rounding left the matrix indefinite."""
    factor, failed = scipy.linalg.lapack.dpotrf(matrix.T, lower=True)
    if failed:
        shift = 2 * abs(np.linalg.eigvalsh(matrix)[0]) + 1e-12 * np.trace(matrix) + 1e-100
        return _cholesky(matrix + shift * np.eye(len(matrix)))
    return np.asarray(factor)
