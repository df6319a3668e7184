"""The task `mutual_information`."""

from planted_information.mutual import picture
from planted_information.mutual.binning import histogram
from planted_information.mutual.covariances import gaussian, gaussian_copula
from planted_information.mutual.files import recorded_pairs, recorded_vectors
from planted_information.mutual.metrics import bias, error, value
from planted_information.mutual.neighbours import ksg
from planted_information.mutual.peers import (
    frites_gaussian,
    infomeasure_kernel,
    infomeasure_ksg,
    sklearn_histogram,
    sklearn_ksg,
)
from planted_information.mutual.references import independence, oracle
from planted_information.mutual.simulators import (
    additive_uniform,
    dense,
    normal,
    rounded,
    sparse,
    spiral,
    student,
    transformed,
)
from planted_information.mutual.smoothing import kernel
from planted_information.mutual.task import Variables, mutual_information

__all__ = [
    "Variables",
    "additive_uniform",
    "bias",
    "dense",
    "error",
    "frites_gaussian",
    "gaussian",
    "gaussian_copula",
    "histogram",
    "independence",
    "infomeasure_kernel",
    "infomeasure_ksg",
    "kernel",
    "ksg",
    "mutual_information",
    "normal",
    "oracle",
    "picture",
    "recorded_pairs",
    "recorded_vectors",
    "rounded",
    "sklearn_histogram",
    "sklearn_ksg",
    "sparse",
    "spiral",
    "student",
    "transformed",
    "value",
]
