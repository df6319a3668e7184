"""The histogram estimator."""

import math
from typing import Annotated

import numpy as np
from annotated_types import Ge

import planted
from planted_information.columns import Array, independent
from planted_information.counting import Integers, tally, tally_words
from planted_information.discrete.frequencies import miller_madow_entropy, plug_in_entropy
from planted_information.mutual.task import (
    Variables,
    entropy_by_margins,
    estimate,
    mutual_information,
)
from planted_information.mutual.ties import dequantised, normal_scores

_PER_CELL = 20  # Enough samples for the first-order correction of the bias to hold.


@mutual_information.method
def histogram(
    data: Variables,
    rng: np.random.Generator,
    *,
    bins: Annotated[int, Ge(2)] | None = None,
    corrected: bool = True,
) -> float:
    """The information of the variables once each column is cut into equally full bins.

    By default there are about 20 samples to a cell. `corrected` is Miller and Madow's term. An
    entropy's marginal terms are H(x_Δ) + ln Δ ("Technical Notes", A.82), on bins whose width Δ
    is Freedman and Diaconis's.
    """
    discrete = miller_madow_entropy if corrected else plug_in_entropy

    def information(parts: list[Array]) -> float:
        parts = [_without_copies(part) for part in parts]
        n, d = len(parts[0]), sum(part.shape[1] for part in parts)
        count = bins or default_bins(n, d)
        if bins is None and count**d > n:
            raise planted.NotApplicable(f"{d} columns make more cells than the {n} samples fill")
        cells = [tally_words(map(tally, _binned(part, count))) for part in parts]
        return sum(discrete(counts) for _, counts in cells) - discrete(tally_words(cells)[1])

    def marginal(x: Array) -> float:
        column = dequantised(x, rng)[:, 0]
        lower, upper = np.quantile(column, [0.25, 0.75])
        width = 2 * (upper - lower) / len(column) ** (1 / 3)
        return discrete(tally(np.floor((column - column.min()) / width))[1]) + math.log(width)

    def entropy(x: Array) -> float:
        if _without_copies(x).shape != x.shape:
            raise planted.NotApplicable("a column is a function of others, so the entropy is −∞")
        return entropy_by_margins(x, marginal, information)

    return estimate(data, information, entropy)


def default_bins(n: int, columns: int) -> int:
    """How many bins each column gets, so that the cells are well filled."""
    return max(2, int((n / _PER_CELL) ** (1 / columns)))


def _without_copies(x: Array) -> Array:
    """Columns with the ranks of `x`, less any that repeats another's ranks and only adds cells."""
    return independent(normal_scores(x)) if x.shape[1] > 1 else x


def _binned(x: Array, bins: int) -> list[Integers]:
    """Each column's bin numbers. A column of few values keeps them apart, however rare."""
    columns = []
    for column in x.T:
        index, counts = tally(column)
        if len(counts) > bins:
            index = ((counts.cumsum() - counts / 2) * bins / len(x)).astype(np.intp)[index]
        columns.append(index)
    return columns
