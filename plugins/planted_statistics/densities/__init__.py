"""The `density` task."""

from planted_statistics.densities.counting import histogram
from planted_statistics.densities.files import recorded_points
from planted_statistics.densities.metrics import distance, kl, log_loss, total_variation
from planted_statistics.densities.neighbours import nearest_neighbours
from planted_statistics.densities.parametric import (
    gaussian_bayes,
    gaussian_map,
    gaussian_mixture,
    gaussian_ml,
)
from planted_statistics.densities.peers import (
    boost_histogram,
    kdepy_kernel,
    numpy_histogram,
    scipy_kernel,
    sklearn_kernel,
    sklearn_neighbours,
)
from planted_statistics.densities.picture import profile
from planted_statistics.densities.references import best_gaussian, chance
from planted_statistics.densities.simulators import bounded, gaussian, heavy_tailed, mixture
from planted_statistics.densities.smoothing import kernel
from planted_statistics.densities.task import (
    Density,
    Evaluation,
    Source,
    density,
    evaluate,
    fit_density,
    well_formed,
)

__all__ = [
    "Density",
    "Evaluation",
    "Source",
    "best_gaussian",
    "boost_histogram",
    "bounded",
    "chance",
    "density",
    "distance",
    "evaluate",
    "fit_density",
    "gaussian",
    "gaussian_bayes",
    "gaussian_map",
    "gaussian_mixture",
    "gaussian_ml",
    "heavy_tailed",
    "histogram",
    "kdepy_kernel",
    "kernel",
    "kl",
    "log_loss",
    "mixture",
    "nearest_neighbours",
    "numpy_histogram",
    "profile",
    "recorded_points",
    "scipy_kernel",
    "sklearn_kernel",
    "sklearn_neighbours",
    "total_variation",
    "well_formed",
]
