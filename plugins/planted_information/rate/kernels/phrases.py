"""The Lempel-Ziv parsing of a sequence, from its suffix array."""

# mypy: allow-untyped-decorators

import numba
import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]


@numba.njit("i8(i8[::1], i8[::1])", cache=True)
def count_phrases(symbols: Integers, suffixes: Integers) -> int:
    """The number of phrases, each the longest copy of earlier text and one more symbol.

    Of the suffixes that start earlier, the two nearest in sorted order share the longest prefix
    (Kärkkäinen, Kempa and Puglisi, 2013).
    """
    n = len(symbols)
    nearest = np.zeros((n, 2), np.int64)
    top = -1  # of a stack that is linked through nearest[:, 0]
    for rank in range(n + 1):
        start = suffixes[rank] if rank < n else -1
        while top > start:
            nearest[top, 1] = start
            top = nearest[top, 0]
        if rank < n:
            nearest[start, 0], top = top, start
    phrases = t = 0
    while t < n:
        longest = 0
        for side in range(2):
            source, length = nearest[t, side], 0
            while (
                source >= 0 and t + length < n and symbols[source + length] == symbols[t + length]
            ):
                length += 1
            longest = max(longest, length)
        phrases, t = phrases + 1, t + longest + 1
    return phrases
