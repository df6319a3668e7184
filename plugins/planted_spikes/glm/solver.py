"""A proximal quasi-Newton solver that moves all cells in step, so that they share each product."""

import warnings
from collections.abc import Generator, Sequence
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray

import planted
from planted_spikes.arrays import Floats
from planted_spikes.glm.likelihood import Likelihood
from planted_spikes.glm.penalties import Penalty

TOLERANCE = 1e-3  # nats for each cell; single precision resolves little more
_ROUNDING = 1e-6  # of a loss or a Hessian summed in single precision
_REFRESH = 20  # steps after which a cell has earned its exact Hessian

# Yields weights to try, is sent their loss and gradient, and returns (weights, converged).
Search = Generator[Floats, tuple[float, Floats], tuple[Floats, bool]]


class ConvergenceWarning(UserWarning):
    """A fit stopped short of its optimum."""


@dataclass(frozen=True, eq=False)
class Fit:
    """The weights (cells, columns), the constant's first, and which cells reached their optimum."""

    weights: Floats
    converged: Sequence[bool]
    steps: int

    def reported(self) -> Floats:
        """The weights, after saying how the fit ended."""
        failed = [cell for cell, converged in enumerate(self.converged) if not converged]
        planted.note(steps=self.steps, converged=not failed)
        if failed:
            message = f"the fit of cells {failed} did not converge in {self.steps} steps"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self.weights


def minimise(
    likelihood: Likelihood,
    ridge: Floats,
    penalties: Sequence[Penalty] | None = None,
    *,
    start: Floats | None = None,
    tolerance: float = TOLERANCE,
    steps: int = 200,
) -> Fit:
    """Minimise loss + ½ Σ ridge · w² + penalty for each cell, to within `tolerance` nats.

    `ridge` is (cells, columns); where it is infinite the weight is zero. A silent cell's
    optimum lies at minus infinity, so it keeps a steady rate of half a spike in the recording.
    """
    weights = likelihood.constant()
    converged = [not spikes for spikes in likelihood.spikes]
    start = np.where(np.isfinite(ridge), weights if start is None else start, 0.0)
    searches = {
        cell: _search(
            likelihood,
            cell,
            start[cell],
            ridge[cell],
            penalties[cell] if penalties else None,
            tolerance,
            steps,
        )
        for cell, silent in enumerate(converged)
        if not silent
    }
    trials = {cell: next(search) for cell, search in searches.items()}
    taken = 0
    while cells := list(trials):
        taken += 1
        losses, gradients = likelihood.evaluate(np.array(list(trials.values())), np.array(cells))
        for cell, loss, gradient in zip(cells, losses, gradients, strict=True):
            try:
                trials[cell] = searches[cell].send((loss, gradient))
            except StopIteration as end:
                weights[cell], converged[cell] = end.value
                del trials[cell]
    return Fit(weights, converged, taken - 1 if taken else 0)


def _search(
    likelihood: Likelihood,
    cell: int,
    weights: Floats,
    ridge: Floats,
    penalty: Penalty | None,
    tolerance: float,
    steps: int,
) -> Search:
    """One cell's BFGS descent. Only a small predicted gain counts as convergence."""
    free = np.isfinite(ridge)
    ridge = np.where(free, ridge, 0.0)

    def unsmooth(w: Floats) -> float:
        return penalty.value(w[penalty.columns.ravel()]) if penalty else 0.0

    loss, gradient = yield weights
    if not np.isfinite(loss):
        return weights, False
    loss, gradient = loss + float(ridge @ weights**2) / 2, gradient + ridge * weights
    inverse = _inverse(likelihood.rough_hessians[cell], ridge, free)
    noise = 10 * _ROUNDING * (abs(loss) + likelihood.spikes[cell])
    reach = 1.0
    for step in range(1, steps + 1):
        if step % _REFRESH == 0:
            inverse = _inverse(likelihood.hessian(weights, cell), ridge, free)
        trial = _propose(weights, gradient, inverse, reach, penalty)
        move, relief = trial - weights, unsmooth(weights) - unsmooth(trial)
        gain = relief - gradient @ move
        if reach == 1 and gain < tolerance + 1e-9 * noise:
            return trial, True
        new_loss, new_gradient = yield trial
        new_loss, new_gradient = (
            new_loss + float(ridge @ trial**2) / 2,
            new_gradient + ridge * trial,
        )
        if loss - new_loss + relief + noise < 1e-4 * gain:
            reach /= 3
            continue
        _update(inverse, move, new_gradient - gradient)
        weights, loss, gradient, reach = trial, new_loss, new_gradient, min(1.0, 3 * reach)
    return weights, False


def _propose(
    weights: Floats, gradient: Floats, inverse: Floats, reach: float, penalty: Penalty | None
) -> Floats:
    """The minimum of the quadratic model plus the penalty, the other weights profiled out."""
    trial = weights - reach * (inverse @ gradient)
    if penalty is None or not penalty.columns.size:
        return trial
    columns = penalty.columns.ravel()
    rows = inverse[columns]
    precision = _invert(rows[:, columns])
    nearest = penalty.nearest(trial[columns], precision / reach, weights[columns])
    trial += precision @ (nearest - trial[columns]) @ rows
    trial[columns] = nearest
    return trial


def _update(inverse: Floats, move: Floats, change: Floats) -> None:
    """The BFGS update of the inverse Hessian, in place."""
    curvature, pushed = move @ change, inverse @ change
    if curvature > 1e-8 * (change @ pushed):
        other = (move * (1 + change @ pushed / curvature) / 2 - pushed) / curvature
        inverse += np.array([move, other]).T @ np.array([other, move])


def _inverse(hessian: Floats, ridge: Floats, free: NDArray[np.bool]) -> Floats:
    # The floor covers rounding, and lets collinear or constant columns through.
    floor = _ROUNDING * (np.diag(hessian) + _ROUNDING * hessian[0, 0])
    penalised = hessian + np.diag(ridge + floor)
    if free.all():
        return _invert(penalised)
    inverse: Floats = np.zeros_like(penalised)
    kept = np.ix_(free, free)
    inverse[kept] = _invert(penalised[kept])
    return inverse


def _invert(matrix: Floats) -> Floats:
    """The inverse of a positive definite matrix, its diagonal raised if rounding spoilt that."""
    factor, failed = scipy.linalg.lapack.dpotrf(matrix, lower=True)
    if failed:
        lowest = np.linalg.eigvalsh(matrix)[0]
        shift = 2 * abs(lowest) + 1e-12 * np.trace(matrix) + 1e-100
        return _invert(matrix + shift * np.eye(len(matrix)))
    root = scipy.linalg.lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]
    inverse: Floats = root.T @ root
    return inverse
