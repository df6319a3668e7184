"""The true information, by importance sampling."""

import numpy as np
import scipy

from planted_spikes.information.task import Responses, Truth
from planted_spikes.information.whitened import Whitened, whiten

_LEAST_EFFECTIVE = 100.0
_DOUBLINGS = 6


def importance_sample(data: Responses, rng: np.random.Generator, draws: int = 1000) -> Truth:
    """H(x) − h(x|D), with h = log Ẑ − E_w[log p(x, D)] from draws of the Laplace Gaussian.

    A posterior's draws are doubled until 100 are effective. If they never are, this raises.
    """
    nats, variances, effective = np.transpose([_one(p, rng, draws) for p in whiten(data)])
    sampling = np.sqrt(variances.sum()) / len(nats)
    total = nats.std(ddof=1) / np.sqrt(len(nats)) if len(nats) > 1 else np.inf
    bits, sampling, total = np.array([nats.mean(), sampling, max(total, sampling)]) / np.log(2)
    return Truth(float(bits), float(sampling), float(total), float(effective.min()))


def _one(posterior: Whitened, rng: np.random.Generator, draws: int) -> tuple[float, float, float]:
    """One response's information in nats, its variance, and the effective sample size."""
    terms = np.empty((2, 0))
    for _ in range(_DOUBLINGS + 1):
        more = [posterior.draw(rng, draws) for _ in range(max(1, terms.shape[1] // draws))]
        terms = np.hstack([terms, *more])
        weights = scipy.special.softmax(-terms[0])
        if (effective := 1 / np.sum(weights**2)) >= _LEAST_EFFECTIVE:
            break
    else:
        raise ArithmeticError(
            f"only {effective:.0f} of {len(weights)} draws from a posterior were effective, so the "
            "true information is unknown: use more draws, fewer frames or less contrast"
        )
    excess = posterior.excess_entropy(*terms)
    log_mass = scipy.special.logsumexp(-terms[0], b=1 / len(weights))
    influence = weights * (1 + excess - weights @ excess) - 1 / len(weights)
    return posterior.laplace - log_mass - weights @ excess, np.sum(influence**2), effective
