"""Basis recovery: PCA, ICA and NMF."""

from planted_basis.fixed_point import fastica
from planted_basis.simulators import blobs, lines, sources
from planted_basis.task import Mixtures, Truth, basis

__all__ = ["Mixtures", "Truth", "basis", "blobs", "fastica", "lines", "sources"]
