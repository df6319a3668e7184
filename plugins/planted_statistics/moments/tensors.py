"""Moments as tensors, and the cumulants that follow from them."""

import numpy as np

import planted
from planted_statistics.moments.task import Cumulants
from planted_statistics.samples import Array, centred

MOST_VARIABLES = 64


def products(values: Array, weights: Array | None = None) -> tuple[Array, Array, Array]:
    """The means of xᵢxⱼ, xᵢxⱼxₖ and xᵢxⱼxₖxₗ over the rows. `weights` are probabilities."""
    samples, variables = values.shape
    if variables > MOST_VARIABLES:
        raise planted.NotApplicable(
            f"the fourth order has d⁴ entries, so it takes at most {MOST_VARIABLES} variables, "
            f"and there are {variables}: are the rows the samples?"
        )
    if variables == 1 and weights is None:  # Matrices this thin would only slow BLAS down.
        return _powers(values[:, 0])
    # With a row of ones on top, the products of all pairs times themselves hold every order.
    i, j = np.triu_indices(variables + 1)
    sums, step = np.zeros((len(i), len(i))), max(2**16 // len(i), 512)
    for start in range(0, samples, step):
        rows = values[start : start + step]
        columns = np.vstack([np.ones(len(rows)), rows.T])
        pairs = columns[i] * columns[j]
        sums += (pairs if weights is None else pairs * weights[start : start + step]) @ pairs.T
    sums /= sums[0, 0]
    index = np.empty((variables + 1, variables + 1), dtype=int)
    index[i, j] = index[j, i] = np.arange(len(i))
    single, pair = index[0, 1:], index[1:, 1:]
    return sums[0][pair], sums[single][:, pair], sums[pair][:, :, pair]


def _powers(x: Array) -> tuple[Array, Array, Array]:
    sums = np.zeros(3)
    for start in range(0, len(x), 2**14):  # Runs that fit the processor's cache.
        run = x[start : start + 2**14]
        squares = run * run
        sums += run @ run, run @ squares, squares @ squares
    sums /= len(x)
    return sums[0, None, None], sums[1, None, None, None], sums[2, None, None, None, None]


def pairings(second: Array) -> Array:
    """mᵢⱼmₖₗ + mᵢₖmⱼₗ + mᵢₗmⱼₖ: the fourth moment of a Gaussian with this covariance."""
    outer = np.multiply.outer(second, second)
    return np.asarray(outer + outer.transpose(0, 2, 1, 3) + outer.transpose(0, 2, 3, 1))


def of_law(values: Array, probabilities: Array | None = None) -> Cumulants:
    """The exact cumulants of the law that draws these rows, by default with equal chances."""
    deviations, mean = centred(values, probabilities)
    second, third, fourth = products(deviations, probabilities)
    return Cumulants(mean, second, third, fourth - pairings(second))


def of_sum(loadings: Array, source: tuple[float, float, float]) -> Cumulants:
    """The cumulants of x = Σᵣ aᵣsᵣ, for rows aᵣ and independent sᵣ with zero mean.

    They add: κₙ(x) = κₙ(s)·Σᵣ aᵣ ⊗ … ⊗ aᵣ. `source` is (κ₂, κ₃, κ₄) of each s.
    """
    sums = [len(loadings) * k * m for k, m in zip(source, products(loadings), strict=True)]
    return Cumulants(np.zeros(loadings.shape[1]), *sums)


def diagonal(tensor: Array) -> Array:
    """The entries whose indices are all equal."""
    return np.asarray(tensor[(np.arange(len(tensor)),) * tensor.ndim])
