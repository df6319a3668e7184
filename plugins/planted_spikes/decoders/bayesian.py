"""Maximum a posteriori decoding (Pillow, Ahmadian and Paninski, 2011)."""

from dataclasses import replace

import numpy as np

from planted_spikes.arrays import Floats, centre_and_scale
from planted_spikes.decoders.task import Message, decoding
from planted_spikes.encoding.glms import coupled, lnp, uncoupled
from planted_spikes.networks.model import Network
from planted_spikes.networks.posterior import Posterior, Solver


@decoding.method
def map_coupled(data: Message, rng: np.random.Generator, *, solver: Solver | None = None) -> Floats:
    """The most probable stimulus under a fitted GLM with coupling."""
    return most_probable(coupled(data.training, rng), data, solver)


@decoding.method
def map_uncoupled(
    data: Message, rng: np.random.Generator, *, solver: Solver | None = None
) -> Floats:
    """The most probable stimulus under a fitted GLM without coupling."""
    return most_probable(uncoupled(data.training, rng), data, solver)


@decoding.method
def map_lnp(data: Message, rng: np.random.Generator, *, solver: Solver | None = None) -> Floats:
    """The most probable stimulus under fitted Poisson cells with no spike history."""
    return most_probable(lnp(data.training, rng), data, solver)


def most_probable(network: Network, data: Message, solver: Solver | None = None) -> Floats:
    """argmax over x of log p(spikes | x) + log p(x), in time and memory linear in the frames.

    The prior is Gaussian, with the training stimulus's mean, covariance between pixels, and
    correlation between successive frames. By default a narrow band of the Hessian is factorised,
    and a wide one is solved by conjugate gradients.
    """
    mean, scale = centre_and_scale(data.training.stimulus)
    standard = (data.training.stimulus - mean) / scale
    variances, axes = np.linalg.eigh(standard.T @ standard / len(standard))
    kept = variances > 1e-10
    if not kept.any():
        return np.tile(mean, (data.shape[0], 1))
    # The stimulus is mean + mixing @ z, where z has independent pixels of variance 1.
    mixing = np.nan_to_num(scale, posinf=0)[:, None] * axes[:, kept] * np.sqrt(variances[kept])
    correlation = float(np.sum(standard[1:] * standard[:-1]) / np.sum(standard**2))
    whitened = replace(
        network,
        baselines=network.baselines + network.filters.sum(axis=1) @ (mean - network.background),
        filters=network.filters @ mixing,
    )
    posterior = replace(Posterior.of(whitened, data.spikes), correlation=correlation)
    decoded: Floats = mean + posterior.mode(solver) @ mixing.T
    return decoded
