"""Histograms of spikes, of pairs and of intervals."""

from collections.abc import Callable

import numpy as np

from planted_spikes.arrays import Floats, Integers, bin_of
from planted_spikes.trains.task import Description, Trains

Smoother = Callable[[Floats], Floats]


def describe(data: Trains, smooth: Smoother, smooth_rate: Smoother | None = None) -> Description:
    """The three histograms, each smoothed and then normalised, and the two sample statistics."""
    rate = (smooth_rate or smooth)(spike_counts(data)) / (len(data.trials) * data.width)
    totals = np.array([len(times) for times in data.trials])
    fano = float(totals.var(ddof=1) / totals.mean()) if len(totals) > 1 and totals.any() else None
    times, trial = np.concatenate(data.trials), np.repeat(np.arange(len(totals)), totals)
    # Only a spike with the whole range of lags ahead of it starts a pair, so none is cut short.
    first = np.flatnonzero(times < (data.bins - data.lags) * data.width)
    if not (exposure := len(first) * data.width):
        return Description(rate, fano=fano)
    orders: list[Floats] = []
    while len(first):
        first = first[first + len(orders) + 1 < len(times)]
        second = first + len(orders) + 1
        lag = bin_of(times[second] - times[first], data.width)
        near = (lag < data.lags) & (trial[first] == trial[second])
        orders.append(np.bincount(lag[near], minlength=data.lags).astype(float))
        first = first[near]
    pairs, intervals = smooth(np.sum(orders, axis=0)) / exposure, smooth(orders[0]) / exposure
    return Description(rate, pairs, intervals, fano, _interval_correlation(times, trial, data))


def spike_counts(data: Trains) -> Floats:
    """The spikes in each bin, over all trials."""
    index = bin_of(np.concatenate(data.trials), data.width).clip(max=data.bins - 1)
    return np.bincount(index, minlength=data.bins).astype(float)


def _interval_correlation(times: Floats, trial: Integers, data: Trains) -> float | None:
    """Capped intervals are all seen whole, so the trial's ends add no correlation of their own."""
    cap = data.lags * data.width
    gaps = np.r_[cap, np.where(np.diff(trial), cap, np.diff(times).clip(max=cap)), cap]
    inner = (cap <= times) & (times < data.duration - cap)
    before, after = gaps[:-1][inner], gaps[1:][inner]
    if len(before) < 3 or min(before.std(), after.std()) < 1e-9 * cap:
        return None
    return float(np.corrcoef(before, after)[0, 1])
