"""Gaussians, alone and mixed."""

from typing import Any

import numpy as np
from numpy.random import Generator

import planted
from planted_statistics.densities.laws import Student
from planted_statistics.densities.task import Density, density
from planted_statistics.densities.whitening import Frame, standard_points, whitened
from planted_statistics.samples import Array, Count, Positive


def normal(mean: Array, root: Array) -> Density:
    """The Gaussian whose covariance is CᵀC, for the upper triangular `root` C."""
    constant = len(mean) * np.log(2 * np.pi)
    return Density(Frame(mean, root).carry(lambda z: -(np.einsum("ij,ij->i", z, z) + constant) / 2))


@density.method
def gaussian_ml(data: Array, rng: Generator) -> Density:
    """The most likely Gaussian: the samples' mean, and their covariance S/n."""
    _, frame = whitened(data)
    return normal(frame.centre, frame.root)


@density.method
def gaussian_map(data: Array, rng: Generator, *, strength: Positive = 2.0) -> Density:
    """The most probable Gaussian under a prior that favours independent dimensions.

    The mean has a flat prior, and the covariance an inverse Wishart one with ν = d + `strength`
    degrees of freedom and the scale Ψ = ν·diag(S/n). The mode is (Ψ + S)/(ν + n + d + 1).
    """
    mean, root, freedom, _ = _posterior(data, strength)
    return normal(mean, root / np.sqrt(freedom + len(mean) + 1))


@density.method(requires=["scipy.stats"])
def gaussian_bayes(data: Array, rng: Generator, *, strength: Positive = 2.0) -> Density:
    """The Bayesian predictive: the average of all Gaussians, weighted by their posterior.

    Under the prior of `gaussian_map` it is Student's t with m = ν + n − d degrees of freedom and
    the shape matrix (Ψ + S)(n + 1)/(n·m).
    """
    mean, root, freedom, samples = _posterior(data, strength)
    df = freedom - len(mean)
    frame = Frame(mean, root * np.sqrt((samples + 1) / (samples * df)))
    return Density(frame.carry(Student(np.zeros(len(mean)), np.eye(len(mean)), df).log_pdf))


def _posterior(data: Array, strength: float) -> tuple[Array, Array, float, int]:
    """The mean, a root of Ψ + S, ν + n, and n."""
    points, units = standard_points(data)
    samples, dimensions = points.shape
    prior = dimensions + strength
    root = np.linalg.cholesky(prior * np.eye(dimensions) + points.T @ points).T
    return units.centre, root * units.scale, prior + samples, samples


@density.method(requires={"sklearn.mixture": "scikit-learn"})
def gaussian_mixture(
    data: Array, rng: Generator, *, components: Count | None = None, starts: Count = 2
) -> Density:
    """A mixture of Gaussians by EM. Unless their number is given, it grows while BIC improves.

    Growth stops after two numbers in a row that are no better, or at 30.
    """
    points, units = standard_points(data)
    whitened(data)  # Refuses samples that have no density.
    best = fit_mixture(points, rng, components, starts)
    return Density(Frame(units.centre, np.diag(units.scale)).carry(best.score_samples))


def fit_mixture(points: Array, rng: Generator, components: int | None, starts: int) -> Any:
    """scikit-learn's GaussianMixture of standardised points, of the size that BIC prefers."""
    from sklearn.mixture import GaussianMixture

    distinct = len(np.unique(points, axis=0))
    if components is not None and components > distinct:
        raise planted.NotApplicable(
            f"{distinct} distinct samples cannot fit {components} Gaussians"
        )
    # A floor on each variance stops a Gaussian from collapsing onto one sample.
    floor = 0.1 / len(points) * max(np.linalg.eigvalsh(points.T @ points / len(points))[0], 1e-12)

    def fit(count: int) -> GaussianMixture:
        seed, runs = int(rng.integers(2**31)), starts if count > 1 else 1
        return GaussianMixture(count, reg_covar=floor, n_init=runs, random_state=seed).fit(points)

    best = fit(components or 1)
    if components is None:
        for count in range(2, min(30, distinct // (points.shape[1] + 1)) + 1):
            best = min(best, fit(count), key=lambda mixture: mixture.bic(points))
            if count - best.n_components == 2:
                break
        planted.note(chosen_components=best.n_components)
    return best
