"""Estimators of the entropy rate, as plain functions."""

import bz2
import gzip
import lzma

import numpy as np
import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

import planted
from planted_information import rate
from planted_information.counting import tally
from planted_information.rate.compressors import byte_planes
from planted_information.rate.kernels.suffixes import suffix_array

COMPRESSORS = [rate.gzip, rate.bzip2, rate.lzma, rate.zstd, rate.ppmd, rate.flac]
MODELS = [rate.predictive, rate.direct, rate.lempel_ziv, rate.gaussian_bound]
NOISE = rate.white_noise(np.random.default_rng(0), n=5000).data
examples = settings(derandomize=True, deadline=None, max_examples=60)
integer_arrays = hnp.arrays(
    hnp.integer_dtypes() | hnp.unsigned_integer_dtypes(), st.integers(1, 80)
)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize(
    ("method", "compress"),
    [
        (rate.gzip, lambda raw: gzip.compress(raw, 9)),
        (rate.bzip2, lambda raw: bz2.compress(raw, 9)),
        (rate.lzma, lambda raw: lzma.compress(raw, preset=9 | lzma.PRESET_EXTREME)),
        (rate.zstd, lambda raw: zstandard.compress(raw, 22)),
    ],
)
def test_estimate_is_the_file_size_at_the_best_level(rng, method, compress):
    size, empty = len(compress(NOISE.tobytes())), len(compress(bytes(NOISE.nbytes)))
    assert method(NOISE, rng) == 8 * size / len(NOISE)
    assert method(NOISE, rng, baseline=True) == 8 * (size - empty) / len(NOISE)


@pytest.mark.parametrize("method", COMPRESSORS)
def test_compressors_overestimate_and_baseline_zeroes_silence(rng, method):
    assert 5.4 < method(NOISE, rng) < 8
    assert method(np.zeros(1000, np.int16), rng, baseline=True) == 0


@examples
@given(integer_arrays)
def test_byte_planes_lose_nothing(x):
    x = x.astype(x.dtype.newbyteorder("="))
    raw = byte_planes(x)
    planes = np.frombuffer(raw[x.itemsize :], np.uint8).reshape(x.itemsize, -1)
    zigzag = planes.T.copy().view(f"u{x.itemsize}").ravel()
    centred = ((zigzag >> 1) ^ -(zigzag & 1)).view(x.dtype)
    assert (centred + np.frombuffer(raw[: x.itemsize], x.dtype) == x).all()


def test_flac_takes_24_bits_at_any_offset_and_no_more(rng):
    x = rng.integers(2**23, size=20_000)
    assert 23 < rate.flac(x + 2**40, rng) < 24.1
    with pytest.raises(planted.NotApplicable, match="24 bits"):
        rate.flac(4 * x, rng)


@pytest.mark.parametrize("method", COMPRESSORS + MODELS)
def test_containers_change_nothing(rng, method):
    before, expected = NOISE.copy(), method(NOISE, rng)
    for same in (NOISE.astype(float), NOISE.astype(">i2"), NOISE / 2**15, NOISE.repeat(2)[::2]):
        assert method(same, rng) == expected
    assert (before == NOISE).all()


@pytest.mark.parametrize("method", MODELS)
def test_models_ignore_offset_and_the_scale_of_floats(rng, method):
    for same in (NOISE.astype(np.int64) - 2**62, 0.1 * NOISE + 7, 1e-9 * NOISE):
        assert method(same, rng) == pytest.approx(method(NOISE, rng))


@pytest.mark.parametrize("method", COMPRESSORS + MODELS)
@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ([], "at least one sample"),
        ([[1, 2]], "1-D"),
        ([1.0, np.nan], "NaN"),
        (["a"], "real numbers"),
        (np.random.default_rng(0).normal(size=100), "no even grid"),
    ],
)
def test_bad_signals_are_refused(rng, method, data, cause):
    with pytest.raises(ValueError, match=cause):
        method(data, rng)


@examples
@given(integer_arrays)
def test_any_integers_give_a_finite_rate(x):
    for method in (rate.predictive, rate.direct, rate.lempel_ziv, rate.gaussian_bound):
        assert 0 <= method(np.resize(x, 64 + len(x)), None) < 80
    assert 0 <= rate.predictive(x, None) < 200


@examples
@given(st.text("ab", min_size=1, max_size=300) | st.text("abcdefg", min_size=1, max_size=60))
def test_lempel_ziv_counts_the_phrases_of_the_definition(text):
    phrases = start = 0
    while start < len(text):
        stop = start + 1
        while stop < len(text) and text[start:stop] in text[: stop - 1]:
            stop += 1
        phrases, start = phrases + 1, stop
    estimate = rate.lempel_ziv(np.frombuffer(text.encode(), np.uint8), None)
    assert estimate == pytest.approx(phrases * np.log2(len(text)) / len(text))


@examples
@given(st.lists(st.integers(0, 3), min_size=1, max_size=30), st.integers(1, 8))
def test_suffix_array_sorts_the_suffixes(motif, copies):
    text = motif * copies + motif[:2]
    expected = sorted(range(len(text)), key=lambda start: text[start:])
    ranks, counts = tally(np.array(text))
    assert suffix_array(ranks.astype(np.uint32), len(counts)).tolist() == expected


@pytest.mark.parametrize("simulator", [rate.white_noise, rate.markov, rate.sparse_spikes])
def test_lempel_ziv_counts_lzcomplexitys_phrases_and_an_unfinished_one(rng, simulator):
    pytest.importorskip("lzcomplexity")
    x = simulator(rng, n=2**16).data
    assert (rate.lempel_ziv(x, rng) - rate.lzcomplexity_rate(x, rng)) * 2**12 in (0, 1)


def test_lempel_ziv_on_a_long_period(rng):
    assert rate.lempel_ziv(np.arange(2**14) % 3, rng) == 4 * 14 / 2**14


def test_extrapolation_removes_the_bias_of_short_words(rng):
    problem = rate.markov(rng, n=200_000)
    assert rate.direct(problem.data, rng) == pytest.approx(problem.truth.rate, abs=0.02)
    pairs = rate.direct(problem.data, rng, longest=2, extrapolate=False)
    assert pairs == pytest.approx((4 + problem.truth.rate) / 2, abs=0.01)


@pytest.mark.parametrize("simulator", [rate.white_noise, rate.coloured_noise, rate.gaussian_ar])
def test_gaussian_bound_is_tight_for_gaussian_noise(rng, simulator):
    problem = simulator(rng, n=200_000)
    assert rate.gaussian_bound(problem.data, rng) == pytest.approx(problem.truth.rate, abs=0.015)


def test_gaussian_bound_is_unbiased_on_short_signals(rng):
    estimates = [rate.gaussian_bound(rate.white_noise(rng, n=256).data, rng) for _ in range(400)]
    assert np.mean(estimates) == pytest.approx(5.3696, abs=0.012)


def test_gaussian_bound_holds_for_small_signals(rng):
    problem = rate.white_noise(rng, sigma=0.2)
    assert rate.gaussian_bound(problem.data, rng) > problem.truth.rate
