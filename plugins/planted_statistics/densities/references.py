"""The scale of the scores. The planted density itself would score zero."""

import numpy as np
from numpy.random import Generator

import planted
from planted_statistics.densities.parametric import normal
from planted_statistics.densities.task import Density, Problem, density
from planted_statistics.densities.whitening import standard_points


@density.reference
def chance(problem: Problem, rng: Generator) -> Density:
    """Independent Gaussians with the samples' means and variances: no structure at all."""
    _, units = standard_points(problem.data)
    return normal(units.centre, np.diag(units.scale))


@density.reference
def best_gaussian(problem: Problem, rng: Generator) -> Density:
    """The Gaussian with the planted mean and covariance: no other has a lower divergence."""
    if problem.truth.law is None:
        raise planted.NotApplicable("the moments of a recording's density are not known")
    mean, covariance = problem.truth.law.moments()
    return normal(mean, np.linalg.cholesky(covariance).T.astype(float))
