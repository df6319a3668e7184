"""Decoding by regression of each frame on the spikes around it."""

from typing import Any

import numpy as np

from planted_spikes.arrays import Floats
from planted_spikes.decoders.task import Message, decoding
from planted_spikes.networks.bases import correlate, windows

_STRETCH = 4096  # frames


@decoding.method
def linear(data: Message, rng: np.random.Generator) -> Floats:
    """The optimal linear decoder: ridge regression, tuned by generalised cross-validation.

    x̂ = x̄ + Wᵀr with W = (RᵀR + αI)⁻¹RᵀX, where r holds the counts in the frames around
    (Warland, Reinagel and Meister, 1997).
    """
    known, new = _responses(data)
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


@decoding.estimator
def fit_estimator(estimator: Any, data: Message) -> Floats:
    """Fit any regressor from the counts around a frame to its pixels."""
    known, new = (view.reshape(len(view), -1) for view in _responses(data))
    stimulus = data.training.stimulus
    estimator.fit(known, stimulus[:, 0] if stimulus.shape[1] == 1 else stimulus)
    return np.reshape(estimator.predict(new), data.shape)


def _responses(data: Message) -> tuple[Floats, Floats]:
    """Windows (frames, lags, cells) of centred counts per frame, in training and in the message."""
    training = data.training
    known, new = (
        spikes.reshape(-1, training.bins_per_frame, spikes.shape[1]).sum(axis=1)
        for spikes in (training.spikes, data.spikes)
    )
    # Spikes before a frame, and after its effect, help to explain away its neighbours.
    mean, before, after = known.mean(axis=0), training.lags // 3, training.lags + training.lags // 3
    return windows(known - mean, before, after), windows(new - mean, before, after)
