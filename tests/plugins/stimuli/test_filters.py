import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from planted_stimuli.filters import gabor


@settings(derandomize=True, deadline=None, max_examples=30)
@given(side=st.integers(3, 40), phase=st.floats(0, 7), orientation=st.floats(0, 7))
def test_a_gabor_has_zero_mean_and_unit_norm(side, phase, orientation):
    values = gabor(side, phase=phase, orientation=orientation)
    assert values.shape == (side, side)
    assert values.mean() == pytest.approx(0, abs=1e-12)
    assert np.linalg.norm(values) == pytest.approx(1)


def test_a_quadrature_pair_is_orthogonal():
    assert np.sum(gabor(16) * gabor(16, phase=np.pi / 2)) == pytest.approx(0, abs=1e-12)


def test_the_spectrum_peaks_at_the_wavelength_and_orientation():
    spectrum = np.abs(np.fft.rfft2(gabor(20), (400, 400)))
    row, column = np.unravel_index(spectrum.argmax(), spectrum.shape)
    assert 400 / np.hypot(row, column) == pytest.approx(20 / 2.5, rel=0.03)
    assert np.arctan2(row, column) == pytest.approx(np.pi / 6, abs=0.03)


def test_too_small_a_side_is_refused():
    with pytest.raises(ValueError, match="at least 3"):
        gabor(1)
