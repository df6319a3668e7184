"""The `coding` task: linear codes for images in populations of noisy units."""

from planted_coding.closed_form import robust
from planted_coding.descent import gradient
from planted_coding.files import images, matrix
from planted_coding.local import robust_local
from planted_coding.metrics import (
    above_formula,
    error,
    excess,
    field_size,
    formula,
    kurtosis,
    training_excess,
)
from planted_coding.picture import reconstruction
from planted_coding.references import chance, optimum
from planted_coding.simulators import dead_leaves, gaussian, photographs
from planted_coding.sparse import robust_sparse
from planted_coding.task import Channel, Code, Truth, coding
from planted_coding.traditional import ica, pca, pixels, repeated_pixels, wavelet

__all__ = [
    "Channel",
    "Code",
    "Truth",
    "above_formula",
    "chance",
    "coding",
    "dead_leaves",
    "error",
    "excess",
    "field_size",
    "formula",
    "gaussian",
    "gradient",
    "ica",
    "images",
    "kurtosis",
    "matrix",
    "optimum",
    "pca",
    "photographs",
    "pixels",
    "reconstruction",
    "repeated_pixels",
    "robust",
    "robust_local",
    "robust_sparse",
    "training_excess",
    "wavelet",
]
