"""A posterior in the coordinates in which its Laplace approximation is a standard Gaussian."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import scipy

from planted_spikes.arrays import Floats
from planted_spikes.information.task import Responses
from planted_spikes.networks.bases import convolve
from planted_spikes.networks.posterior import Posterior


@dataclass(frozen=True, eq=False)
class Whitened:
    """The density exp(−½‖z‖² − R) with R = Σ rate·(eᵛ − 1 − v − ½v²) and v = loadings·z.

    `rate` (frames × cells,) is at the mode, and `loadings` is (frames × cells, dimensions). R is
    all that the Laplace approximation leaves out; `laplace` is its information, in nats.
    """

    rate: Floats
    loadings: Floats
    laplace: float

    def remainder(self, z: Floats) -> Floats:
        """R and z·∇R, (2, draws), at each row of z."""
        v = z.astype(np.float32) @ self.loadings.T
        curved = np.exp(v.clip(max=50)) - 1 - v
        return np.array([(curved - v * v / 2) @ self.rate, (curved * v) @ self.rate], float)

    def draw(self, rng: np.random.Generator, draws: int) -> Floats:
        """The `remainder` at draws from the Laplace Gaussian."""
        return self.remainder(rng.standard_normal((draws, self.loadings.shape[1]), np.float32))

    def excess_entropy(self, remainder: Floats, slope: Floats) -> Floats:
        """With log E_Gaussian[e⁻ᴿ] added, its posterior mean is h − h_Laplace.

        Stein's identity, E[‖z‖² + z·∇R] = dimensions, takes the noisy ‖z‖² out of the mean.
        """
        return remainder - slope / 2


def laplace_factors(data: Responses) -> Iterator[tuple[Floats, Floats]]:
    """For each response, the rates at its mode and the banded Cholesky factor of the Hessian."""
    for spikes in data.spikes:
        posterior = Posterior.of(data.network, spikes)
        rate = posterior.exposure * np.exp(convolve(posterior.mode(), posterior.filters))
        yield rate, scipy.linalg.cholesky_banded(posterior.band(rate), lower=True)


def whiten(data: Responses) -> Iterator[Whitened]:
    """Each response's posterior."""
    filters = data.network.filters
    impulses = np.eye(data.dimensions).reshape(data.dimensions, -1, filters.shape[2])
    transposed = np.array([convolve(impulse, filters).ravel() for impulse in impulses])
    for rate, factor in laplace_factors(data):
        loadings = scipy.linalg.lapack.dtbtrs(factor, transposed, uplo="L")[0].T
        yield Whitened(
            rate.ravel().astype(np.float32),
            loadings.astype(np.float32),
            float(np.log(factor[0]).sum()),
        )
