"""Robust coding, solved exactly."""

import numpy as np

from planted_coding.task import Channel, Code, coding
from planted_coding.theory import optimal_code


@coding.method
def robust(data: Channel, rng: np.random.Generator) -> Code:
    """Robust coding in closed form: the least error of any linear code on these patches.

    For eigenvalues λ and eigenvectors E of the covariance Σ, and sensory noise s²,

        W = Q diag(√(pᵢ/(λᵢ + s²))) Eᵀ        A = ΣWᵀ(I + W(Σ + s²I)Wᵀ)⁻¹

    The powers p go as √λᵢ less a threshold, and the orthonormal columns of Q share them equally
    among the units. `planted_coding.theory` derives both, with blur too.
    """
    return Code(*optimal_code(data.source(), data.units, data.snr, rng))
