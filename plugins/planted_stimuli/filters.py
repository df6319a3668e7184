"""Linear filters for model cells."""

import numpy as np
from numpy.typing import NDArray


def gabor(
    side: int,
    *,
    phase: float = 0.0,
    orientation: float = np.pi / 6,
    wavelength: float = 1 / 2.5,
    envelope: tuple[float, float] = (1 / 7, 1 / 5),
) -> NDArray[np.float64]:
    """A centred Gabor function, (side, side), with zero mean and unit norm.

    g = exp(−u²/2σᵤ² − w²/2σ_w²) cos(2πu/λ + phase), where u runs across the stripes and w along
    them. Angles are in radians. The wavelength λ and the envelope (σᵤ, σ_w) are fractions of
    `side`. Phases 0 and π/2 are orthogonal: a quadrature pair.
    """
    if side < 3:
        raise ValueError(f"a Gabor filter needs a side of at least 3 pixels, not {side}")
    y, x = (np.indices((side, side)) - (side - 1) / 2) / side
    across = x * np.cos(orientation) + y * np.sin(orientation)
    along = y * np.cos(orientation) - x * np.sin(orientation)
    window = np.exp(-((across / envelope[0]) ** 2 + (along / envelope[1]) ** 2) / 2)
    values: NDArray[np.float64] = window * np.cos(2 * np.pi * across / wavelength + phase)
    values -= values.mean()
    return values / np.linalg.norm(values)
