"""Basis recovery: find the vectors that samples are mixtures of, by PCA, ICA or NMF."""

from planted_basis.alternating import nmf
from planted_basis.files import data_matrix
from planted_basis.fixed_point import fastica, fastica_kurtosis
from planted_basis.glyphs import composed_kanji, kanji
from planted_basis.metrics import (
    additive_error,
    amari,
    dependence,
    error,
    match,
    recovered,
    sparseness,
    spread,
)
from planted_basis.multiplicative import nmf_kl, nmf_multiplicative
from planted_basis.natural_gradient import infomax
from planted_basis.peers import pca, picard, sklearn_fastica, sklearn_nmf
from planted_basis.penalised import nmf_smooth, nmf_sparse
from planted_basis.picture import basis_vectors
from planted_basis.references import chance, oracle
from planted_basis.simulators import blobs, lines, sources
from planted_basis.task import Mixtures, Truth, basis
from planted_basis.volume import nmf_minimum_volume

__all__ = [
    "Mixtures",
    "Truth",
    "additive_error",
    "amari",
    "basis",
    "basis_vectors",
    "blobs",
    "chance",
    "composed_kanji",
    "data_matrix",
    "dependence",
    "error",
    "fastica",
    "fastica_kurtosis",
    "infomax",
    "kanji",
    "lines",
    "match",
    "nmf",
    "nmf_kl",
    "nmf_minimum_volume",
    "nmf_multiplicative",
    "nmf_smooth",
    "nmf_sparse",
    "oracle",
    "pca",
    "picard",
    "recovered",
    "sklearn_fastica",
    "sklearn_nmf",
    "sources",
    "sparseness",
    "spread",
]
