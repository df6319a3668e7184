"""Time, peak memory and accuracy of every method in the headline scenarios."""

from pathlib import Path

import planted

globals().update(planted.asv_suite(Path(__file__).parents[2] / "scenarios/headline", replicates=1))
