"""Decoding by regression of each frame on the spikes around it."""

import numpy as np

from planted_spikes.arrays import Floats
from planted_spikes.decoders.task import Message, decoding, response_windows
from planted_spikes.networks.bases import correlate

_STRETCH = 4096  # frames


@decoding.method
def linear(data: Message, rng: np.random.Generator) -> Floats:
    """The optimal linear decoder: ridge regression, tuned by generalised cross-validation.

    x̂ = x̄ + Wᵀr with W = (RᵀR + αI)⁻¹RᵀX, where r holds the counts in the frames around
    (Warland, Reinagel and Meister, 1997).
    """
    known, new = response_windows(data)
    mean = data.training.stimulus.mean(axis=0)
    stimulus, frames = data.training.stimulus - mean, len(known)
    gram, cross = np.zeros((known[0].size,) * 2), np.zeros((known[0].size, len(mean)))
    for start in range(0, frames, _STRETCH):
        rows = np.ascontiguousarray(known[start : start + _STRETCH]).reshape(-1, len(gram))
        gram += rows.T @ rows
        cross += rows.T @ stimulus[start : start + _STRETCH]
    values, vectors = np.linalg.eigh(gram)
    cross = vectors.T @ cross
    ridges = (values.mean() or 1.0) * np.geomspace(1e-6, 1e3, 46)[:, None]
    fitted = (values + 2 * ridges) / (values + ridges) ** 2 @ (cross**2).sum(axis=1)
    spare = frames - 1 - (values / (values + ridges)).sum(axis=1)
    score = (np.sum(stimulus**2) - fitted) / spare.clip(1e-9) ** 2
    ridge = ridges[np.where(spare > 0.1 * frames, score, np.inf).argmin()]
    decoded: Floats = mean + correlate(new, vectors @ (cross / (values + ridge)[:, None]))
    return decoded
