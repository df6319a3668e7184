"""The task `discrete_entropy`."""

from planted_information.discrete import picture
from planted_information.discrete.bayesian import nsb
from planted_information.discrete.files import resampled
from planted_information.discrete.frequencies import chao_shen, miller_madow, plug_in
from planted_information.discrete.metrics import (
    bias,
    dependence_error,
    error,
    nonuniformity_error,
    redundancy_error,
)
from planted_information.discrete.peers import infomeasure_entropy
from planted_information.discrete.references import capacity, oracle
from planted_information.discrete.simulators import chain, dirichlet, uniform, zipf
from planted_information.discrete.task import Entropies, Symbols, discrete_entropy

__all__ = [
    "Entropies",
    "Symbols",
    "bias",
    "capacity",
    "chain",
    "chao_shen",
    "dependence_error",
    "dirichlet",
    "discrete_entropy",
    "error",
    "infomeasure_entropy",
    "miller_madow",
    "nonuniformity_error",
    "nsb",
    "oracle",
    "picture",
    "plug_in",
    "redundancy_error",
    "resampled",
    "uniform",
    "zipf",
]
