"""Regression by way of a density estimate."""

import numpy as np
import scipy
from numpy.random import Generator

from planted_statistics.densities.parametric import fit_mixture, normal
from planted_statistics.functions.design import decompose
from planted_statistics.functions.scaling import scaled
from planted_statistics.functions.task import Model, Pairs, regression
from planted_statistics.samples import Array, Count, require_samples


@regression.method(requires={"sklearn.mixture": "scikit-learn", "scipy.special": "scipy"})
def conditional_mean(
    data: Pairs, rng: Generator, *, components: Count | None = None, starts: Count = 2
) -> Model:
    """The mean output given the input, under a Gaussian mixture fitted to both together.

    f(x) = ∫ y·p(y | x) dy = Σⱼ P(j | x)·[μⱼʸ + Gⱼʸˣ(Gⱼˣˣ)⁻¹(x − μⱼˣ)] (Stetter, "Advanced
    Statistics"). BIC chooses the number of Gaussians, unless it is given.
    """
    require_samples(data.inputs, data.inputs.shape[1] + 2)
    standard = scaled(data)
    design = decompose(standard.inputs, standard.outputs)
    if not len(design.singular) or not standard.spread:
        return standard.model(lambda inputs: np.zeros(len(inputs)))
    # Whitening drops constant and duplicated inputs, which have no density.
    whiten = design.axes() / design.singular / design.units.scale[:, None]
    whiten *= np.sqrt(len(data.inputs))
    points = np.column_stack([standard.inputs @ whiten, standard.outputs])
    fit = fit_mixture(points, rng, components, starts)

    def predict(inputs: Array) -> Array:
        x, logs, lines = inputs @ whiten, [], []
        for weight, mean, joint in zip(fit.weights_, fit.means_, fit.covariances_, strict=True):
            root = np.linalg.cholesky(joint[:-1, :-1]).T
            logs.append(np.log(weight) + normal(mean[:-1], root).log_pdf(x))
            slope = np.linalg.solve(joint[:-1, :-1], joint[:-1, -1])
            lines.append(mean[-1] + (x - mean[:-1]) @ slope)
        return np.asarray(np.sum(scipy.special.softmax(logs, axis=0) * lines, axis=0))

    return standard.model(predict)
