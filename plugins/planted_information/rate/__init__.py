"""The entropy rate of an integer signal."""

from planted_information.rate.complexity import lempel_ziv
from planted_information.rate.compressors import bzip2, flac, gzip, lzma, ppmd, zstd
from planted_information.rate.files import sound
from planted_information.rate.histograms import direct
from planted_information.rate.metrics import bias, bits, bound, error, sample_error
from planted_information.rate.peers import lzcomplexity_rate
from planted_information.rate.picture import against_truth
from planted_information.rate.prediction import predictive
from planted_information.rate.references import chance, exact
from planted_information.rate.simulators import (
    coloured_noise,
    gaussian_ar,
    laplace_ar,
    markov,
    sparse_spikes,
    switching,
    synthetic_calls,
    white_noise,
)
from planted_information.rate.spectral import gaussian_bound
from planted_information.rate.task import Truth, entropy_rate

__all__ = [
    "Truth",
    "against_truth",
    "bias",
    "bits",
    "bound",
    "bzip2",
    "chance",
    "coloured_noise",
    "direct",
    "entropy_rate",
    "error",
    "exact",
    "flac",
    "gaussian_ar",
    "gaussian_bound",
    "gzip",
    "laplace_ar",
    "lempel_ziv",
    "lzcomplexity_rate",
    "lzma",
    "markov",
    "ppmd",
    "predictive",
    "sample_error",
    "sound",
    "sparse_spikes",
    "switching",
    "synthetic_calls",
    "white_noise",
    "zstd",
]
