"""Other libraries' estimators of information."""

from typing import NoReturn

import numpy as np

import planted
from planted_information.columns import Array, standardised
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


def _no_entropy(x: Array) -> NoReturn:
    raise planted.NotApplicable("it is wrapped for information only, not for entropy")
