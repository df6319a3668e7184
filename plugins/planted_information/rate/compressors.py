"""Entropy by file compression: Ĥ = compressed bits / samples.

Each compressor runs at its best level by default, on the samples at the width of their type.
With `planes`, it gets them centred, folded to small positive numbers and split into byte planes.
With `baseline`, the size of as many zeros is subtracted, and Ĥ is no longer an upper bound.
"""

import io
from collections.abc import Callable
from functools import partial
from typing import Annotated

import numpy as np
from annotated_types import Interval, MinLen

import planted
from planted_information.rate.signals import above_least, as_signal
from planted_information.rate.task import Signal, entropy_rate

Level = Annotated[int, Interval(ge=1, le=9)]


@entropy_rate.method(requires=["gzip"])
def gzip(
    data: Signal,
    rng: np.random.Generator,
    *,
    level: Level = 9,
    planes: bool = False,
    baseline: bool = False,
) -> float:
    """Size under gzip: Lempel-Ziv matches and Huffman codes."""
    from gzip import compress

    return _file_rate(partial(compress, compresslevel=level), data, planes, baseline)


@entropy_rate.method(requires=["bz2"])
def bzip2(
    data: Signal,
    rng: np.random.Generator,
    *,
    level: Level = 9,
    planes: bool = False,
    baseline: bool = False,
) -> float:
    """Size under bzip2: the Burrows-Wheeler transform and Huffman codes."""
    from bz2 import compress

    return _file_rate(partial(compress, compresslevel=level), data, planes, baseline)


@entropy_rate.method(requires=["lzma"])
def lzma(
    data: Signal,
    rng: np.random.Generator,
    *,
    level: Level = 9,
    extreme: bool = True,
    planes: bool = False,
    baseline: bool = False,
) -> float:
    """Size under LZMA (xz): Lempel-Ziv matches and a range coder."""
    from lzma import FILTER_LZMA2, PRESET_EXTREME, compress

    def xz(raw: bytes) -> bytes:
        options = {"id": FILTER_LZMA2, "preset": level | (PRESET_EXTREME if extreme else 0)}
        if len(raw) < 2**20:  # every level's dictionary is larger, and slow to clear
            options["dict_size"] = 2**20
        return compress(raw, filters=[options])

    return _file_rate(xz, data, planes, baseline)


@entropy_rate.method(requires=["zstandard"])
def zstd(
    data: Signal,
    rng: np.random.Generator,
    *,
    level: Annotated[int, Interval(ge=1, le=22)] = 22,
    planes: bool = False,
    baseline: bool = False,
) -> float:
    """Size under Zstandard: Lempel-Ziv matches, Huffman and finite-state codes."""
    from zstandard import compress

    return _file_rate(partial(compress, level=level), data, planes, baseline)


@entropy_rate.method(requires=["pyppmd"])
def ppmd(
    data: Signal,
    rng: np.random.Generator,
    *,
    orders: Annotated[tuple[Annotated[int, Interval(ge=2, le=16)], ...], MinLen(1)] = (3, 6),
    planes: bool = False,
    baseline: bool = False,
) -> float:
    """Size under PPMd: prediction by partial matching, at the best of these `orders`, in bytes."""
    from pyppmd import compress

    def shortest(raw: bytes) -> bytes:
        files: list[bytes] = [compress(raw, max_order=k, mem_size=2**28) for k in orders]
        return min(files, key=len)

    return _file_rate(shortest, data, planes, baseline)


@entropy_rate.method(requires=["soundfile"])
def flac(data: Signal, rng: np.random.Generator, *, baseline: bool = False) -> float:
    """Size under FLAC: linear prediction in blocks and Rice codes, for up to 24 bits."""
    import soundfile

    x = as_signal(data)
    if x.min() < -(2**23) or x.max() >= 2**23:
        steps = above_least(x)
        if steps.max() >= 2**24:
            raise planted.NotApplicable("FLAC holds at most 24 bits, and the signal spans more")
        x = steps.astype(np.int32) - (int(steps.max()) + 1) // 2
    depth = 16 if x.min() >= -(2**15) and x.max() < 2**15 else 24

    def size(samples: Signal) -> int:
        file = io.BytesIO()
        full_scale = samples.astype(np.int32) << (32 - depth)
        soundfile.write(
            file, full_scale, 48_000, f"PCM_{depth}", format="FLAC", compression_level=1.0
        )
        return file.getbuffer().nbytes

    return _rate(size, x, baseline)


def byte_planes(x: Signal) -> bytes:
    """The median, then all lowest bytes, all second bytes, ... of the zigzag-coded rest.

    Zigzag maps 0, −1, 1, −2, ... to 0, 1, 2, 3, ..., so that the high planes are mostly zero.
    """
    median = np.partition(x, len(x) // 2)[[len(x) // 2]]
    centred = (x - median).view(f"i{x.itemsize}")  # wraps around, which loses nothing
    zigzag = (centred << 1) ^ (centred >> (8 * x.itemsize - 1))
    return b"".join(part.tobytes() for part in (median, zigzag[:, None].view(np.uint8).T))


def _file_rate(
    compress: Callable[[bytes], bytes], data: Signal, planes: bool, baseline: bool
) -> float:
    def size(x: Signal) -> int:
        return len(compress(byte_planes(x) if planes else x.tobytes()))

    return _rate(size, as_signal(data), baseline)


def _rate(size: Callable[[Signal], int], x: Signal, baseline: bool) -> float:
    overhead = size(np.zeros_like(x)) if baseline else 0
    return 8 * max(size(x) - overhead, 0) / len(x)
