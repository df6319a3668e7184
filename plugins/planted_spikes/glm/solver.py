"""A proximal quasi-Newton solver that moves all cells in step, so that they share each product."""

import warnings
from collections.abc import Generator, Sequence
from dataclasses import dataclass

import numpy as np

import planted
from planted_spikes.arrays import Floats
from planted_spikes.glm.curvature import (
    ROUNDING,
    invert,
    penalised_inverse,
    penalised_solve,
    update,
)
from planted_spikes.glm.likelihood import Likelihood
from planted_spikes.glm.penalties import Penalty

TOLERANCE = 1e-3  # nats for each cell; single precision resolves little more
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

    `ridge` is (cells, columns), and zero for the constant; where it is infinite the weight is zero.
    A silent cell's optimum lies at minus infinity, so it keeps a steady rate of half a spike in
    the recording.
    """
    weights = likelihood.constant()
    converged = [not spikes for spikes in likelihood.spikes]
    searches = {
        cell: _search(
            likelihood,
            cell,
            None if start is None else np.where(np.isfinite(ridge[cell]), start[cell], 0.0),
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
    start: Floats | None,
    ridge: Floats,
    penalty: Penalty | None,
    tolerance: float,
    steps: int,
) -> Search:
    """One cell's BFGS descent. Only a small predicted gain counts as convergence."""
    spikes, shrinkage = likelihood.spikes[cell], np.where(np.isfinite(ridge), ridge, 0.0)

    def unsmooth(w: Floats) -> float:
        return penalty.value(w[penalty.columns.ravel()]) if penalty else 0.0

    def smooth(w: Floats) -> Generator[Floats, tuple[float, Floats], tuple[Floats, float, Floats]]:
        w, loss, gradient = _levelled(likelihood, cell, w, *(yield w))
        return w, loss + float(shrinkage @ w**2) / 2, gradient + shrinkage * w

    first = _first_guess(likelihood, cell, ridge) if start is None else start
    weights, loss, gradient = yield from smooth(first)
    if start is None and not loss < spikes * (1 - np.log(spikes / len(likelihood.counts))):
        weights, loss, gradient = yield from smooth(likelihood.constant()[cell])
    if not np.isfinite(loss):
        return weights, False
    inverse = penalised_inverse(spikes * likelihood.triggered[cell].second(), ridge)
    noise = 10 * ROUNDING * (abs(loss) + spikes)
    reach = 1.0
    for step in range(1, steps + 1):
        if step % _REFRESH == 0:
            inverse = penalised_inverse(likelihood.hessian(weights, cell), ridge)
        trial = _propose(weights, gradient, inverse, reach, penalty)
        relief = unsmooth(weights) - unsmooth(trial)
        gain = relief - gradient @ (trial - weights)
        if reach == 1 and gain < tolerance + 1e-9 * noise:
            return trial, True
        trial, new_loss, new_gradient = yield from smooth(trial)
        if loss - new_loss + relief + noise < 1e-4 * gain:
            reach /= 3
            continue
        update(inverse, trial - weights, new_gradient - gradient)
        weights, loss, gradient, reach = trial, new_loss, new_gradient, min(1.0, 3 * reach)
    return weights, False


def _first_guess(likelihood: Likelihood, cell: int, ridge: Floats) -> Floats:
    """The spike-triggered average, whitened by a covariance between the steady and the triggered.

    That is exact for Gaussian features. The variance of one that suppresses spikes falls
    exponentially on the way to the optimum, so the triggered covariance counts for more.
    """
    spikes, steady, triggered = (
        likelihood.spikes[cell],
        likelihood.steady,
        likelihood.triggered[cell],
    )
    hessian = spikes * (steady.covariance + 3 * triggered.covariance) / 4
    hessian[0, 0] = spikes
    weights = penalised_solve(hessian, ridge, spikes * (triggered.mean - steady.mean))
    middle = (steady.mean + triggered.mean) / 2
    weights[0] = np.log(spikes / len(likelihood.counts)) - weights[1:] @ middle[1:]
    return weights


def _levelled(
    likelihood: Likelihood, cell: int, weights: Floats, loss: float, gradient: Floats
) -> tuple[Floats, float, Floats]:
    """The same three after the constant is moved to its optimum, which needs no pass over the data.

    What remains is far closer to a quadratic. Beyond a factor of ten, rounding would spoil it.
    """
    spikes = likelihood.spikes[cell]
    expected = spikes + gradient[0]
    if likelihood.link is not None or not (np.isfinite(loss) and 0.1 < expected / spikes < 10):
        return weights, loss, gradient
    scale = spikes / expected
    return (
        np.r_[weights[0] + np.log(scale), weights[1:]],
        loss - gradient[0] - spikes * np.log(scale),
        scale * gradient + (scale - 1) * spikes * likelihood.triggered[cell].mean,
    )


def _propose(
    weights: Floats, gradient: Floats, inverse: Floats, reach: float, penalty: Penalty | None
) -> Floats:
    """The minimum of the quadratic model plus the penalty, the other weights profiled out."""
    trial = weights - reach * (inverse @ gradient)
    if penalty is None or not penalty.columns.size:
        return trial
    columns = penalty.columns.ravel()
    rows = inverse[columns]
    precision = invert(rows[:, columns])
    nearest = penalty.nearest(trial[columns], precision / reach, weights[columns])
    trial += precision @ (nearest - trial[columns]) @ rows
    trial[columns] = nearest
    return trial
