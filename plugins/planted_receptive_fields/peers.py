"""Other libraries' methods, for comparison."""

from dataclasses import replace

import numpy as np

import planted
from planted_receptive_fields.ensemble import Ensemble, definite
from planted_receptive_fields.moments import Moments
from planted_receptive_fields.recording import Array, Filters, Recording, unit
from planted_receptive_fields.spike_triggered import changed_directions
from planted_receptive_fields.task import receptive_field, require_at_most


@receptive_field.method(requires=["pyret.filtertools"])
def pyret_sta(data: Recording, rng: np.random.Generator) -> Filters:
    """pyret's spike-triggered average, less the mean stimulus."""
    from pyret.filtertools import sta

    require_at_most(1, data, "the STA")
    average, _ = sta(*_timed(data), nsamples_before=1)
    return unit(average - data.stimuli.mean(axis=0, dtype=np.float64))


@receptive_field.method(requires=["pyret.filtertools"])
def pyret_stc(data: Recording, rng: np.random.Generator) -> Filters:
    """pyret's spike-triggered covariance, compared with that of all stimuli as in `stc`."""
    from pyret.filtertools import stc

    if data.spikes.max() > 1:
        raise planted.NotApplicable("pyret's STC squares spike counts, so it suits binary spikes")
    # pyret subtracts the mean's square last, and so would lose its digits to an offset.
    data = replace(data, stimuli=Ensemble.of(data.stimuli).rows)
    given_spike = stc(*_timed(data), nsamples_before=1)
    covariance = np.cov(data.stimuli, rowvar=False, bias=True)
    ridge = definite(covariance) - covariance
    moments = Moments(np.zeros(len(ridge)), covariance + ridge, given_spike + ridge)
    return unit(changed_directions(moments)[: data.dimensions or 1])


def _timed(data: Recording) -> tuple[Array, Array, Array]:
    """Bin edges, stimuli and spike times, for pyret, which pairs a spike with the frame before.

    It cannot use the spikes of the first trial or the last two, so it is not given them.
    """
    trials = np.arange(len(data.spikes) + 1)
    return trials, data.stimuli, np.repeat(trials[1:-3] + 1.5, data.spikes[1:-2])
