"""Three estimates of I(x; D) = H(x) − H(x|D), in bits."""

from typing import Annotated

import numpy as np
import scipy
from annotated_types import Ge

import planted
from planted_spikes.arrays import Floats, Natural
from planted_spikes.information.task import Responses, stimulus_information
from planted_spikes.information.whitened import Whitened, laplace_factors, whiten
from planted_spikes.networks.noise import respond_to_noise

_BURN_IN = 8  # samples, each as many steps as there are dimensions
_BRIDGE_DRAWS = 500


@stimulus_information.method
def laplace(data: Responses, rng: np.random.Generator) -> float:
    """The Laplace approximation: the mean of ½ log|J|, with J the Hessian at the posterior mode."""
    return float(np.mean([np.log2(factor[0]).sum() for _, factor in laplace_factors(data)]))


@stimulus_information.method(requires=["scipy.optimize", "planted_spikes.information.chain"])
def hit_and_run(
    data: Responses, rng: np.random.Generator, *, samples: Annotated[int, Ge(10)] = 100
) -> float:
    """Monte Carlo on each posterior by hit-and-run, normalised by bridge sampling.

    h = log Z − E[log p(x, D)]. Lines are drawn from the Laplace Gaussian (Ahmadian, Pillow and
    Paninski, 2011), and Z comes from the optimal bridge to it (Meng and Wong, 1996).
    """
    nats = [_walked(posterior, rng, samples) for posterior in whiten(data)]
    return float(np.mean(nats) / np.log(2))


@stimulus_information.method
def linear_bound(data: Responses, rng: np.random.Generator, *, trials: Natural = 4000) -> float:
    """The lower bound from the best linear decoder: ½ log|Cov x| − ½ log|Cov(x − x̂)|.

    The decoder reads each cell's count in each frame, and is fitted to `trials` fresh simulations.
    Both determinants are corrected for their degrees of freedom, as Wishart matrices.
    """
    frames = data.spikes.shape[1] // data.network.bins_per_frame
    if trials < 2 * (needed := data.dimensions + frames * data.spikes.shape[2]):
        raise planted.NotApplicable(f"this decoder needs at least {2 * needed} `trials`")
    stimuli, spikes = respond_to_noise(data.network, trials, frames, rng)
    counts = spikes.reshape(trials, frames, -1, spikes.shape[2]).sum(axis=2)
    x, r = (a.reshape(trials, -1) - a.mean(axis=0).ravel() for a in (stimuli, counts))
    inverse, rank = scipy.linalg.pinvh(r.T @ r, return_rank=True)
    total, cross = x.T @ x, r.T @ x
    residual = total - cross.T @ inverse @ cross
    nats = _log_volume(total, trials - 1) - _log_volume(residual, trials - 1 - rank)
    return float(nats / np.log(2))


def _log_volume(scatter: Floats, freedom: int) -> float:
    """An unbiased ½ log|Σ| from a Wishart matrix."""
    bias = np.sum(np.log(2) + scipy.special.digamma((freedom - np.arange(len(scatter))) / 2))
    return float(np.linalg.slogdet(scatter).logabsdet - bias) / 2


def _walked(posterior: Whitened, rng: np.random.Generator, samples: int) -> float:
    from planted_spikes.information.chain import walk

    dimensions = posterior.loadings.shape[1]
    directions = rng.standard_normal((8 * dimensions, dimensions))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    rate, images = posterior.rate.astype(float), directions @ posterior.loadings.T
    z = walk(rate, directions, images, _BURN_IN + samples, dimensions, rng)[_BURN_IN:]
    walked, drawn = posterior.remainder(z), posterior.draw(rng, _BRIDGE_DRAWS)[0]

    def imbalance(log_mass: float) -> float:
        shift = log_mass + np.log(_BRIDGE_DRAWS / samples)
        claimed = scipy.special.expit(-drawn - shift).sum()
        return float(claimed - scipy.special.expit(walked[0] + shift).sum())

    span = np.abs(walked[0]).max() + np.abs(drawn).max() + 50
    log_mass = scipy.optimize.brentq(imbalance, -span, span, maxiter=500)
    return float(posterior.laplace - log_mass - posterior.excess_entropy(*walked).mean())
