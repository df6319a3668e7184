"""Penalised linear models. The penalty acts on standardised inputs, and spares the intercept."""

from typing import Literal

import numpy as np
from numpy.random import Generator

import planted
from planted_statistics.functions.design import Design, decompose, with_variances
from planted_statistics.functions.scaling import scaled
from planted_statistics.functions.task import Model, Pairs, regression
from planted_statistics.samples import Array, NonNegative, Size, require_samples

Criterion = Literal["gcv", "aic", "bic", "mdl", "cv"]

_VAGUE = 2e-6  # The weight, in samples, of the priors that keep σ² and τ² from zero.


@regression.method
def ridge(
    data: Pairs, rng: Generator, *, criterion: Criterion = "mdl", penalty: NonNegative | None = None
) -> Model:
    """Ridge regression, whose penalty GCV, AIC, BIC, MDL or cross-validation chooses.

    α = (XᵀX + λI)⁻¹Xᵀy. With n samples, the residual sum E and d = 1 + Σ σᵣ²/(σᵣ² + λ), the
    penalty λ, unless given, minimises

        gcv  E/(n − d)²
        aic  n·ln E + 2d
        bic  n·ln E + d·ln n
        mdl  (n − 1)·ln(E + λ‖α‖²) + Σ ln(1 + σᵣ²/λ), the length of the mixture code
        cv   the exact leave-one-out error

    With about as many inputs as samples, all but `mdl` at times choose to interpolate the noise.
    """
    design = decompose(data.inputs, data.outputs)
    if penalty is None:
        penalty, _ = best_penalty(design, criterion)
        planted.note(chosen_penalty=penalty)
    return design.model(penalty)


def shrunk(design: Design, criterion: Criterion) -> Model:
    """The ridge solution that `criterion` prefers."""
    return design.model(best_penalty(design, criterion)[0])


def best_penalty(design: Design, criterion: Criterion) -> tuple[float, float]:
    """The best λ on a grid of five to the decade that spans all σᵣ², and its cost."""
    powers = design.singular**2
    if len(powers) == 0:
        return 0.0, np.inf
    penalties = 10 ** np.arange(np.log10(powers.min()) - 6, np.log10(powers.max()) + 4, 0.2)
    costs = _costs(design, criterion, penalties)
    return float(penalties[costs.argmin()]), float(costs.min())


def _costs(design: Design, criterion: Criterion, penalties: Array) -> Array:
    # Each is exp(criterion / n), which an exact fit does not send to −∞.
    n, powers, squares = len(design.inputs), design.singular**2, design.coordinates**2
    lost = penalties / (powers[:, None] + penalties)  # (rank, penalties)
    if criterion == "cv":
        return _leave_one_out(design, lost)
    floor = design.residuals @ design.residuals
    if criterion == "mdl":
        return np.asarray((floor + squares @ lost) * np.exp(-np.log(lost).sum(axis=0) / (n - 1)))
    sums, free = floor + squares @ lost**2, n - 1 - len(powers) + lost.sum(axis=0)
    if criterion == "gcv":
        return np.asarray(sums / free**2)
    return np.asarray(sums * np.exp((2 if criterion == "aic" else np.log(n)) * (n - free) / n))


def _leave_one_out(design: Design, lost: Array) -> Array:
    left, sums = design.left(), np.zeros(lost.shape[1])
    unexplained, missed = design.unexplained(left), design.coordinates[:, None] * lost
    for start in range(0, len(left), 1024):  # Rows that fit the processor's cache.
        rows = slice(start, start + 1024)
        errors = design.residuals[rows, None] + left[rows] @ missed
        errors /= unexplained[rows, None] + left[rows] ** 2 @ lost
        sums += np.einsum("ij,ij->j", errors, errors)
    return sums


@regression.method(requires={"sklearn.linear_model": "scikit-learn"})
def lasso(data: Pairs, rng: Generator, *, folds: Size = 5) -> Model:
    """The lasso: least squares with an L1 penalty that cross-validation chooses."""
    from sklearn.linear_model import LassoCV
    from sklearn.model_selection import KFold

    require_samples(data.inputs, folds)
    standard = scaled(data)
    splits = KFold(folds, shuffle=True, random_state=int(rng.integers(2**31)))
    # With more features than samples, the smallest penalties only interpolate, and slowly.
    depth = 1e-2 if data.inputs.shape[1] >= len(data.inputs) else 1e-3
    fit = LassoCV(cv=splits, eps=depth, max_iter=10_000).fit(standard.inputs, standard.outputs)
    planted.note(chosen_inputs=int(np.count_nonzero(fit.coef_)))
    return standard.linear(fit.coef_)


@regression.method(requires=["scipy.special"])
def bayesian_linear(data: Pairs, rng: Generator) -> Model:
    """The Gaussian posterior of the coefficients, with prior and noise set by their evidence.

    Its mean is ridge's α and its covariance σ²(XᵀX + λI)⁻¹, where λ = σ²/τ² for the prior variance
    τ². With γ = Σ σᵣ²/(σᵣ² + λ), the evidence is greatest where τ² = ‖α‖²/γ and σ² = E/(n − γ)
    (MacKay, 1992). The intervals are credible ones: they cover coefficients that were drawn from
    the prior, and may miss those that stand far out of it.
    """
    require_samples(data.inputs, 2)
    design = decompose(data.inputs, data.outputs)
    noise, penalty = _evidence(design)
    squares, scale = design.axes() ** 2, design.units.scale
    unseen = 1 - squares.sum(axis=1)  # What the inputs do not span keeps its prior.
    unseen[unseen < 1e-12] = 0
    variances = noise * (squares @ (1 / (design.singular**2 + penalty)) + unseen / penalty)
    variances = np.where(np.isinf(scale), np.inf, variances / scale**2)
    return with_variances(design.model(penalty), variances)


def _evidence(design: Design) -> tuple[float, float]:
    """σ² and λ, by MacKay's iteration."""
    n, powers, squares = len(design.inputs), design.singular**2, design.coordinates**2
    floor = design.residuals @ design.residuals
    variance, penalty = (floor + squares.sum()) / n, 1.0
    if variance == 0:
        return 0.0, penalty
    for _ in range(300):
        lost = penalty / (powers + penalty)
        used = len(powers) - lost.sum()  # γ
        prior = (squares @ (powers / (powers + penalty) ** 2) + _VAGUE * variance) / (used + _VAGUE)
        noise = (floor + squares @ lost**2 + _VAGUE * variance) / (n - used + _VAGUE)
        before, penalty = penalty, noise / prior
        if abs(penalty - before) < 1e-4 * before:
            break
    return noise, penalty
