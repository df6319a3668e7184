"""Other libraries' methods, at their own defaults."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

import planted
from planted_basis import contrasts
from planted_basis.task import Array, Count, Mixtures, Positive, basis
from planted_basis.vectors import peak, unit_rows, upright


@basis.method(requires=["sklearn.decomposition"])
def pca(data: Mixtures, rng: np.random.Generator) -> Array:
    """The leading principal axes, by scikit-learn."""
    from sklearn.decomposition import PCA

    model = PCA(data.rank, random_state=_seed(rng)).fit(_shifted(data.samples))
    return upright(model.components_)


@basis.method(requires=["sklearn.decomposition"])
def sklearn_fastica(
    data: Mixtures,
    rng: np.random.Generator,
    *,
    contrast: Literal["logcosh", "gauss", "kurtosis", "skewness"] = "logcosh",
    whitening: Literal["svd", "eigh"] = "svd",
    iterations: Count = 200,
) -> Array:
    """scikit-learn's FastICA."""
    from sklearn.decomposition import FastICA

    functions = {"logcosh": "logcosh", "gauss": "exp", "kurtosis": "cube"}
    model = FastICA(
        data.rank,
        fun=functions.get(contrast, contrasts.skewness),
        whiten_solver=whitening,
        max_iter=iterations,
        random_state=_seed(rng),
    )
    samples, varying = _varying_features(data)
    return _with_constant_features(model.fit(samples).mixing_.T, varying)


@basis.method(requires={"picard": "python-picard"})
def picard(
    data: Mixtures, rng: np.random.Generator, *, orthogonal: bool = True, iterations: Count = 500
) -> Array:
    """Picard (Ablin, Cardoso and Gramfort, 2018), for sub- and super-Gaussian sources."""
    from picard import picard as solve

    samples, varying = _varying_features(data)
    whitener, unmixing, _ = solve(
        samples.T,
        n_components=data.rank,
        ortho=orthogonal,
        extended=True,
        max_iter=iterations,
        random_state=_seed(rng),
    )
    return _with_constant_features(np.linalg.pinv(unmixing @ whitener).T, varying)


@basis.method(requires=["sklearn.decomposition"])
def sklearn_nmf(
    data: Mixtures,
    rng: np.random.Generator,
    *,
    loss: Literal["frobenius", "kullback-leibler"] = "frobenius",
    iterations: Count = 200,
    tolerance: Positive = 1e-4,
) -> Array:
    """scikit-learn's NMF: coordinate descent, or multiplicative updates for the divergence."""
    from sklearn.decomposition import NMF

    if data.samples.min() < 0:
        raise planted.NotApplicable("NMF needs non-negative samples")
    model = NMF(
        data.rank,
        solver="cd" if loss == "frobenius" else "mu",
        beta_loss=loss,
        max_iter=iterations,
        tol=tolerance,
        random_state=_seed(rng),
    )
    return unit_rows(model.fit(data.samples / peak(data.samples)).components_)


def _seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**32))


def _shifted(samples: Array) -> Array:
    """Without an offset or a scale for a covariance to lose its digits to."""
    shifted: Array = samples - samples[0]
    shifted /= peak(shifted)
    return shifted


def _varying_features(data: Mixtures) -> tuple[Array, NDArray[np.bool_]]:
    """The libraries' whitening divides by zero on a constant feature."""
    samples = _shifted(data.samples)
    varying = np.asarray(samples.any(axis=0))
    if varying.sum() < data.rank:
        raise planted.NotApplicable(f"only {varying.sum()} features vary, fewer than the rank")
    return samples if varying.all() else samples[:, varying], varying


def _with_constant_features(vectors: Array, varying: NDArray[np.bool_]) -> Array:
    full = np.zeros((len(vectors), len(varying)))
    full[:, varying] = vectors
    return upright(full)
