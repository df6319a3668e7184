"""The task: how many bits does each sample of an integer signal carry?"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

import planted

Signal = NDArray[Any]  # (samples,) integers; their type is the width that a compressor sees


@dataclass(frozen=True)
class Truth:
    """What is known of a signal, in bits per sample. Of a recording, nothing is.

    `code_length` is −log₂ P(this very sample) / n under the true model. It scatters around
    `rate` with the sample, so comparing with it cancels the sampling noise.
    """

    rate: float | None = None
    code_length: float | None = None


Problem = planted.Problem[Signal, Truth]

entropy_rate = planted.Task[Signal, Truth, float](
    "entropy_rate", "Estimate the entropy of an integer signal, in bits per sample."
)


@entropy_rate.check
def is_number(estimate: float, data: Signal) -> None:
    """The estimate is one finite number."""
    value = np.asarray(estimate)
    if value.ndim or value.dtype.kind not in "iuf" or not np.isfinite(value):
        raise ValueError(f"expected one finite number, in bits per sample, not {estimate!r:.60}")
