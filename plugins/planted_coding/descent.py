"""Robust coding by its published learning rule."""

from typing import Annotated

import numpy as np
from annotated_types import Ge, Gt

import planted
from planted_coding.model import Array, Source, at_capacity, wiener
from planted_coding.task import Channel, Code, code_along, coding


@coding.method
def gradient(
    data: Channel,
    rng: np.random.Generator,
    *,
    penalty: Annotated[float, Gt(0)] = 0.7,
    steps: Annotated[int, Ge(1)] = 1000,
) -> Code:
    """Robust coding by the published rule: gradient descent, with a penalty on capacity.

    From random vectors, descend on error + λ·mean(ln²(d/γ)), where d = diag(WΣWᵀ):

        ΔW ∝ 2Aᵀ(I − AW)Σ − λ(4/M) diag(ln(d/γ)/d) WΣ        A = ΣWᵀ(I + WΣWᵀ)⁻¹

    λ is `penalty` times the starting error, so that one setting suits all channels. The rate tunes
    itself: it grows after a step that lowers the cost, and a step that does not is taken back.
    A penalty lets the units drift past their capacity; `drifted_snr` notes where they ended.
    """
    source = data.source()
    start = rng.standard_normal((data.units, data.pixels))
    encoder, _ = at_capacity(start, start.T, source, data.snr)
    weight = penalty * _cost(encoder, source, data.snr, 0.0)[0]
    cost, descent = _cost(encoder, source, data.snr, weight)
    rate = np.vdot(encoder, encoder) / source.variance
    for _ in range(steps):
        trial = encoder + rate * descent
        trial_cost, trial_descent = _cost(trial, source, data.snr, weight)
        if trial_cost < cost:
            encoder, cost, descent, rate = trial, trial_cost, trial_descent, rate * 1.1
        else:
            rate /= 2
    planted.note(drifted_snr=float(np.vdot(encoder @ source.sensed, encoder)) / data.units)
    return code_along(encoder, source, data)


def _cost(encoder: Array, source: Source, snr: float, weight: float) -> tuple[float, Array]:
    """The penalised squared error under the best decoder, and minus its gradient."""
    decoder = wiener(encoder, source)
    response = encoder @ source.sensed  # WΣ
    variances = np.vecdot(response, encoder)
    drift = np.log(variances / snr)
    pull = decoder.T @ source.cross
    cost = source.variance - np.vdot(pull, encoder) + weight * np.mean(drift**2)
    fit = 2 * (pull - decoder.T @ (decoder @ response))
    return float(cost), fit - (4 * weight / len(encoder) * drift / variances)[:, None] * response
