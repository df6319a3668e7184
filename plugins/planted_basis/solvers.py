"""Two ways to lower ‖X − WᵀH‖ over W, H ≥ 0: ADMM is quick, and HALS is sure.

Shapes: weights W (rank, samples) and parts H (rank, features), in float32. With the other
factor fixed, either factor F solves `gram` · F ≈ `cross`.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from planted_basis.task import Array
from planted_basis.vectors import unit_rows

# Overshooting each minimum still descends for any factor below 2, and gets there sooner.
RELAXATION = 1.4
ADMM_RELAXATION = 1.7
ADMM_PENALTY = 0.15
ADMM_ROUND = 3


@dataclass(frozen=True)
class Target:
    """The matrix X to fit: `rows` itself, or scoresᵀ · rows with scores · scoresᵀ = samples · I."""

    rows: Array
    scores: Array | None = None

    def for_weights(self, parts: Array) -> Array:
        """H Xᵀ."""
        cross = parts @ self.rows.T
        return cross if self.scores is None else cross @ self.scores

    def for_parts(self, weights: Array) -> Array:
        """W X."""
        return (weights if self.scores is None else weights @ self.scores.T) @ self.rows

    @cached_property
    def power(self) -> float:
        """‖X‖²."""
        return _dot(self.rows, self.rows) * (1 if self.scores is None else self.scores.shape[1])

    def error(self, parts: Array, gram: Array, cross: Array) -> float:
        """‖X − WᵀH‖, given W Wᵀ and W X, down to what float32 resolves."""
        square = self.power - _dot(parts, 2 * cross - gram @ parts)
        return float(np.sqrt(max(square, 1e-7 * self.power)))

    def shortfall(self, weights: Array, parts: Array) -> Array:
        """The positive part of X − WᵀH."""
        rows = self.rows if self.scores is None else self.scores.T @ self.rows
        return (rows - weights.T @ parts).clip(0)


def admm(
    target: Target, weights: Array, parts: Array, iterations: int, enough: float
) -> tuple[Array, Array]:
    """Better factors, by ADMM (Xu, Yin, Wen and Zhang, 2012) while a step gains `enough`.

    ADMM can diverge, so it goes in short rounds, and a round that loses is dropped.
    """
    w, h = weights.copy(), parts.copy()
    w_dual, h_dual = np.zeros_like(w), np.zeros_like(h)
    best = target.error(h, w @ w.T, target.for_parts(w))
    for _ in range(iterations // ADMM_ROUND):
        for _ in range(ADMM_ROUND):
            _admm_step(w, w_dual, h @ h.T, target.for_weights(h))
            gram, cross = w @ w.T, target.for_parts(w)
            _admm_step(h, h_dual, gram, cross)
        error = target.error(h, gram, cross)
        if error < best:
            weights, parts = w.copy(), h.copy()
        if not error < best - 2 * ADMM_ROUND * enough:  # a step updates two factors
            break
        best = error
    return weights, parts


def _admm_step(factor: Array, dual: Array, gram: Array, cross: Array) -> None:
    penalty = ADMM_PENALTY * gram.diagonal() + 1e-12
    pull = factor - dual
    pull *= penalty[:, None]
    pull += cross
    dual += ADMM_RELAXATION * np.linalg.inv(gram + np.diag(penalty)) @ pull
    factor *= 1 - ADMM_RELAXATION
    dual += factor
    np.maximum(dual, 0, out=factor)
    dual -= factor


def hals(target: Target, weights: Array, parts: Array, iterations: int, enough: float) -> int:
    """Sweep both factors in place until H lowers the error by under `enough`; count the sweeps.

    Hierarchical alternating least squares (Cichocki and Phan, 2009).
    """
    for step in range(iterations):
        revived = step % 10 == 0 and step < iterations / 4 and _revive(target, weights, parts)
        sweep(weights, parts @ parts.T, target.for_weights(parts))
        gram, cross = weights @ weights.T, target.for_parts(weights)
        before = parts.copy()
        sweep(parts, gram, cross)
        # Taken from the step, the gain survives rounding, as a difference of errors would not.
        gain = _dot(parts - before, 2 * cross - gram @ (parts + before))
        if not revived and gain <= 2 * target.error(parts, gram, cross) * enough:
            return step + 1
    return iterations


def sweep(factor: Array, gram: Array, cross: Array) -> None:
    """Row by row and in place, F ← max(0, F + RELAXATION · (cross − gram · F) / diag(gram))."""
    power = gram.diagonal()[:, None]
    step = RELAXATION / np.where(power > 1e-20, power, np.inf)
    coupling = np.eye(len(gram), dtype=np.float32) - step * gram
    zero = np.zeros_like(factor[0])  # an array is faster here than a scalar
    for row, couplings, update in zip(factor, coupling, step * cross, strict=True):
        update += couplings.dot(factor)
        np.maximum(update, zero, out=row)


def _revive(target: Target, weights: Array, parts: Array) -> bool:
    """Point each unused part at what is missing from one of the worst-fitted samples."""
    unused = ~(weights.any(axis=1) & parts.any(axis=1))
    if not unused.any():
        return False
    missing = target.shortfall(weights, parts)
    worst = np.argsort(-np.vecdot(missing, missing))[: unused.sum()]
    parts[unused], weights[unused] = unit_rows(missing[worst]), 0
    return True


def _dot(a: Array, b: Array) -> float:
    return float(np.vecdot(a, b).sum(dtype=np.float64))
