"""Other libraries' estimators of information."""

import math
from typing import NoReturn

import numpy as np

import planted
from planted_information.columns import Array, standardised
from planted_information.mutual.binning import default_bins
from planted_information.mutual.neighbours import Neighbours
from planted_information.mutual.task import Variables, estimate, mutual_information
from planted_information.mutual.ties import normal_scores, tied


@mutual_information.method(requires={"sklearn.feature_selection": "scikit-learn"})
def sklearn_ksg(data: Variables, rng: np.random.Generator, *, k: Neighbours = 3) -> float:
    """scikit-learn's `mutual_info_regression`: KSG for two single columns."""
    from sklearn.feature_selection import mutual_info_regression

    def information(parts: list[Array]) -> float:
        if sum(part.shape[1] for part in parts) > 2:
            raise planted.NotApplicable("scikit-learn takes two single columns")
        x, y = (standardised(part)[0] for part in parts)
        seed = int(rng.integers(2**32))
        return float(mutual_info_regression(x, y[:, 0], n_neighbors=k, random_state=seed)[0])

    return estimate(data, information, _no_entropy)


@mutual_information.method(requires=["infomeasure"])
def infomeasure_ksg(data: Variables, rng: np.random.Generator, *, k: Neighbours = 3) -> float:
    """infomeasure's KSG, on columns of unit variance."""
    import infomeasure

    def information(parts: list[Array]) -> float:
        # Its jitter is slow, and only ties need it.
        noise = 1e-10 if any(tied(np.hstack(parts))) else 0
        options = {"k": k, "noise_level": noise, "seed": int(rng.integers(2**32)), "base": "e"}
        scaled = (standardised(part)[0] for part in parts)
        return float(infomeasure.mutual_information(*scaled, approach="ksg", **options))

    return estimate(data, information, _no_entropy)


@mutual_information.method(requires=["infomeasure"])
def infomeasure_kernel(data: Variables, rng: np.random.Generator) -> float:
    """infomeasure's Gaussian kernel estimator, on normal scores with Scott's bandwidth."""
    import infomeasure

    def information(parts: list[Array]) -> float:
        n, d = np.hstack(parts).shape
        options = {"kernel": "gaussian", "bandwidth": n ** (-1 / (d + 4)), "base": "e"}
        scores = map(normal_scores, parts)
        return float(infomeasure.mutual_information(*scores, approach="kernel", **options))

    return estimate(data, information, _no_entropy)


@mutual_information.method(requires={"frites.core": "frites"})
def frites_gaussian(data: Variables, rng: np.random.Generator, *, copula: bool = False) -> float:
    """Frites' bias-corrected Gaussian formula, on normal scores if `copula`."""
    from frites.core import gcmi_1d_cc, mi_1d_gg

    x, y = _pair(data)
    bits = float((gcmi_1d_cc if copula else mi_1d_gg)(x.T, y.T))
    if not math.isfinite(bits):
        raise ValueError("Frites has no finite result: the data hold NaN or values that overflow")
    return bits * math.log(2)


@mutual_information.method(requires={"sklearn.metrics": "scikit-learn"})
def sklearn_histogram(data: Variables, rng: np.random.Generator) -> float:
    """scikit-learn's `mutual_info_score` of NumPy's histogram, on the bins of `histogram`."""
    from sklearn.metrics import mutual_info_score

    x, y = _pair(data)
    if x.shape[1] + y.shape[1] > 2:
        raise planted.NotApplicable("scikit-learn takes two single columns")
    shares = np.linspace(0, 1, default_bins(len(x), 2) + 1)
    edges = [np.quantile(side, shares) for side in (x, y)]
    table = np.histogram2d(x[:, 0], y[:, 0], edges)[0]
    return float(mutual_info_score(None, None, contingency=table))


def _pair(data: Variables) -> tuple[Array, Array]:
    """x and y without our checks, which would be much of a quick peer's time."""
    if data.measure != "mutual_information":
        raise planted.NotApplicable("it is wrapped for the information of a pair only")
    x, y = (np.asarray(side, dtype=np.float64) for side in (data.x, data.y))
    return x.reshape(len(x), -1), y.reshape(len(y), -1)


def _no_entropy(x: Array) -> NoReturn:
    raise planted.NotApplicable("it is wrapped for information only, not for entropy")
