"""The suffix array in linear time, by induced sorting (Nong, Zhang and Chan, 2009).

A suffix rises if it is less than the next one, and is a valley if the one before does not rise.
The order of the valleys implies that of all suffixes, and follows from a text of half the length.
`codes`, (n + 2,), holds 2 + 2 symbol + rises at the places 1 to n, between a 1 and a 0. The loops
avoid branches, which no processor could predict, and unsigned indices spare them a sign test.
"""

# mypy: allow-untyped-decorators

import numba
import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.uint32]

_ONE = np.uint64(1)


def suffix_array(symbols: Indices, alphabet: int) -> Indices:
    """The starts of all suffixes in sorted order, for symbols below `alphabet`."""
    if alphabet == len(symbols):  # no two are equal
        order = np.empty_like(symbols)
        order[symbols] = np.arange(alphabet)
        return order
    codes, edges, valleys = _classified(symbols, alphabet)
    names, distinct = _names(codes, valleys, _induced(codes, edges, valleys))
    return np.asarray(_induced(codes, edges, valleys[suffix_array(names, distinct)])[1:-1] - 1)


@numba.njit("UniTuple(u4[::1], 3)(u4[::1], i8)", cache=True)
def _classified(symbols: Indices, alphabet: int) -> tuple[Indices, Indices, Indices]:
    """The codes, the first rank of each code's suffixes, and the valleys."""
    n = len(symbols)
    codes, edges = np.zeros(n + 2, np.uint32), np.zeros(2 * alphabet + 3, np.uint32)
    valleys, first, later = np.empty(n + 1, np.uint32), n, 0
    for t in range(n, 0, -1):
        code = 2 + 2 * int(np.int64(symbols[np.uint64(t - 1)]))
        code += code < later
        codes[np.uint64(t)], valleys[np.uint64(first)] = code, t + 1
        edges[np.uint64(code + 1)] += 1
        first, later = first - (later & ~code & 1), code
    codes[0] = edges[0] = 1
    for code in range(1, len(edges)):
        edges[code] += edges[code - 1]
    return codes, edges, valleys[first + 1 :]


@numba.njit("u4[::1](u4[::1], u4[::1], u4[::1])", cache=True)
def _induced(codes: Indices, edges: Indices, valleys: Indices) -> Indices:
    """Sort the suffixes that fall, then those that rise, each from the suffix after it."""
    spare = len(codes) - 1  # the rank that takes whatever a pass does not sort
    order, slots = np.ones(len(codes), np.uint32), edges[1:].copy()
    order[0] = spare  # the empty suffix
    for t in valleys[::-1]:
        slots[codes[t]] -= 1
        order[slots[codes[t]]] = t
    for code in range(len(slots)):
        slots[code] = spare if code & 1 else edges[code]
    for rank in range(spare):
        t = order[np.uint64(rank)] - _ONE
        code = codes[t]
        slot = slots[code]
        order[slot], slots[code] = t, slot + (~code & 1)
    for code in range(len(slots)):
        slots[code] = edges[code + 1] - 1 if code & 1 and code > 1 else spare
    for rank in range(spare - 1, 0, -1):
        t = order[np.uint64(rank)] - _ONE
        code = codes[t]
        slot = slots[code]
        order[slot], slots[code] = t, slot - (code & 1)
    return order


@numba.njit("Tuple((u4[::1], i8))(u4[::1], u4[::1], u4[::1])", cache=True)
def _names(codes: Indices, valleys: Indices, order: Indices) -> tuple[Indices, int]:
    """The rank of each stretch from one valley to the next, and how many of them differ."""
    count, table = len(valleys), np.zeros(len(codes) // 2 + 1, np.uint32)
    for i in range(count):  # No two valleys are neighbours, so each has an entry for its length.
        table[valleys[i] >> 1] = (valleys[i + 1] if i + 1 < count else len(codes) - 1) - valleys[i]
    kept = np.uint64(0)
    for t in order[1:-1]:
        order[kept] = t
        kept += np.uint64(codes[t] & ~codes[t - _ONE] & 1)
    distinct, last, last_length = 0, np.uint32(0), np.uint32(0)
    for t in order[:count]:
        length, k = table[t >> 1], np.uint64(0)
        if length == last_length:
            while k <= length and codes[t + k] == codes[last + k]:
                k += _ONE
        distinct += k <= length
        table[t >> 1], last, last_length = distinct - 1, t, length
    names = np.empty(count, np.uint32)
    for i in range(count):
        names[i] = table[valleys[i] >> 1]
    return names, distinct
