"""Sums over many stimuli, taken about their mean, in blocks that stay in the cache."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from planted_receptive_fields.recording import Array

MAX_FEATURES = 10_000


@dataclass(frozen=True)
class Ensemble:
    """Stimuli sᵢ = rows[i] − centre, up to one common scale. The centre is near their mean."""

    rows: Array  # (trials, features), float32 or float64
    centre: Array

    @classmethod
    def of(cls, stimuli: Array) -> Self:
        """Use the stimuli as they are where that loses no precision, and else a rescaled copy."""
        sample = stimuli[:: max(1, len(stimuli) // 499)].astype(np.float64)
        # Measured from one row, so that a constant feature becomes exactly zero.
        centre = sample[0] + (sample - sample[0]).mean(axis=0)
        spread = np.abs(sample - centre).mean(axis=0)
        scale = spread.max() or float(stimuli.max()) - float(stimuli.min()) or 1.0
        small_offset = np.abs(centre) <= 30 * np.where(spread > 0, spread, scale)
        native = stimuli.dtype in (np.float32, np.float64) and stimuli.flags.c_contiguous
        if native and small_offset.all() and 1e-6 < scale < 1e6:
            return cls(stimuli, centre.astype(stimuli.dtype))
        rows = np.empty(stimuli.shape, np.float32)
        for block in _blocks(len(rows), 256):
            np.divide(stimuli[block] - centre, scale, out=rows[block], casting="same_kind")
        return cls(rows, np.zeros_like(rows[0]))

    @property
    def features(self) -> int:
        """The length of one stimulus."""
        return int(self.rows.shape[1])

    def project(self, filters: Array) -> Array:
        """vₖ·sᵢ, (filters, trials)."""
        if len(filters) > 3:
            lines = filters.astype(self.rows.dtype)
            return np.asarray(lines @ self.rows.T - lines @ self.centre[:, None], np.float32)
        # For a few filters, one matrix-vector product each beats a matrix product.
        columns = filters.astype(self.rows.dtype)[:, :, None]
        parts = [self.rows[block] @ columns for block in self._cached_blocks()]
        return np.asarray(np.concatenate(parts, axis=1)[..., 0] - self.centre @ columns, np.float32)

    def sum(self, weights: Array) -> Array:
        """Σᵢ wₖᵢ sᵢ, (k, features)."""
        lines = weights.astype(self.rows.dtype)[:, None, :]
        parts = [lines[..., block] @ self.rows[block] for block in self._cached_blocks()]
        total = np.array(parts, np.float64).sum(axis=0)[:, 0]
        return np.asarray(total - lines.sum(axis=2, dtype=np.float64) * self.centre)

    def batches(self, index: Array) -> Iterator[tuple[slice, Array]]:
        """The stimuli `index` as float32 copies, a few at a time, with their place in `index`."""
        for block in _blocks(len(index), 2048):
            rows = self.rows.take(index[block], axis=0)
            rows -= self.centre
            yield block, rows.astype(np.float32, copy=False)

    def scatter(self, gains: Array) -> Array:
        """Σᵢ jᵢjᵢᵀ for jᵢ = gᵢ ⊗ (sᵢ, 1), with gains (k, trials). Rows of no gain cost nothing."""
        require_few_features(self.features)
        index = np.flatnonzero(gains.any(axis=0))
        chosen = gains[:, index].T.astype(np.float32)
        count, plain = len(gains), gains.dtype == bool and len(gains) == 1
        size = count * self.features
        squares, sums = np.zeros((size, size)), np.zeros((count, size))
        for block, rows in self.batches(index):
            flat = rows if plain else (chosen[block, :, None] * rows[:, None]).reshape(-1, size)
            squares += flat.T @ flat
            sums += chosen[block].T @ flat
        total = np.block([[squares, sums.T], [sums, chosen.T.astype(float) @ chosen]])
        order = np.c_[np.arange(size).reshape(count, -1), size + np.arange(count)].ravel()
        return total if count == 1 else total[order][:, order]

    def _cached_blocks(self) -> Iterator[slice]:
        return _blocks(len(self.rows), max(1, 2**18 // self.features))


def require_few_features(features: int) -> None:
    """Refuse stimuli whose covariance would take gigabytes, and hours to invert."""
    if features > MAX_FEATURES:
        raise ValueError(
            f"a stimulus has {features:,} features, and the limit is {MAX_FEATURES:,}: "
            "crop or downsample the stimuli, or use fewer lags"
        )


def mean_and_covariance(scatter: Array) -> tuple[Array, Array]:
    """The moments of the stimuli, from their `scatter` with the roots of their weights as gains."""
    moments = scatter / scatter[-1, -1]
    mean = moments[-1, :-1]
    return mean, moments[:-1, :-1] - np.outer(mean, mean)


def rounding(matrix: Array) -> Array:
    """A diagonal just above the rounding error of a float32 Gram matrix."""
    return np.asarray(1e-6 * np.sqrt(len(matrix)) * np.diag(matrix))


def definite(matrix: Array) -> Array:
    """A float32 Gram matrix with a ridge above its `rounding`, so that it factorises."""
    diagonal = np.diag(matrix)
    ridge = np.where(diagonal > 0, rounding(matrix), diagonal.max() or 1.0)
    return np.asarray(matrix + np.diag(ridge))


def _blocks(count: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, count, size))
