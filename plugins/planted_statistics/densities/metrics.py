"""Scores of an estimate q against the planted p. Each is a mean over fresh points from p."""

import numpy as np

from planted_statistics.densities.task import Evaluation, Source, density


@density.metric(better="lower")
def kl(estimate: Evaluation, truth: Source) -> float | None:
    """KL divergence ∫ p·ln(p/q), in nats. None if q is zero in places, or is not normalised."""
    if truth.log_densities is None or log_loss(estimate, truth) is None:
        return None
    ratios = truth.log_densities - estimate.log_densities
    # For a true density the divergence cannot be negative, so this one would win by its excess.
    if ratios.mean() < -6 * ratios.std() / np.sqrt(len(ratios)) - 1e-6:
        raise ValueError("the estimate integrates to more than one: declare normalised=False")
    return float(ratios.mean())


@density.metric(better="lower")
def distance(estimate: Evaluation, truth: Source) -> float | None:
    """∫ p·|p − q|/(p + q): from 0 to 1 for any q, even one that is zero or has infinite mass."""
    if truth.log_densities is None:
        return None
    return float(np.mean(np.abs(np.tanh((truth.log_densities - estimate.log_densities) / 2))))


@density.metric(better="lower")
def total_variation(estimate: Evaluation, truth: Source) -> float | None:
    """½∫|p − q|, the share of the mass that is misplaced. None if q is not normalised."""
    if truth.log_densities is None or not estimate.normalised:
        return None
    return float(-np.mean(np.expm1(np.minimum(estimate.log_densities - truth.log_densities, 0))))


@density.metric(better="lower")
def log_loss(estimate: Evaluation, truth: Source) -> float | None:
    """Mean −ln q of fresh points: the divergence plus a constant, and known for real data too."""
    if estimate.vanishes or not estimate.normalised or np.isinf(estimate.log_densities).any():
        return None
    return float(-estimate.log_densities.mean())
