"""The libraries' own versions of the methods that are written here."""

import numpy as np
from numpy.random import Generator

from planted_statistics.functions.calibration import Passes, cascade, linear_stage
from planted_statistics.functions.design import linear_model, with_variances
from planted_statistics.functions.scaling import scaled
from planted_statistics.functions.task import Model, Pairs, fit_regressor, regression
from planted_statistics.samples import Fraction, centred, require_samples

_LINEAR = {"sklearn.linear_model": "scikit-learn"}


@regression.method(requires=_LINEAR)
def sklearn_least_squares(data: Pairs, rng: Generator) -> Model:
    """scikit-learn's LinearRegression, which gives no variances."""
    from sklearn.linear_model import LinearRegression

    return fit_regressor(LinearRegression(), data)


@regression.method(requires=_LINEAR)
def sklearn_ridge(data: Pairs, rng: Generator) -> Model:
    """scikit-learn's RidgeCV on standardised inputs: leave-one-out over 41 penalties."""
    from sklearn.linear_model import RidgeCV

    require_samples(data.inputs, 2)
    standard = scaled(data)
    search = RidgeCV(alphas=len(data.inputs) * np.geomspace(1e-6, 1e2, 41))
    return standard.linear(search.fit(standard.inputs, standard.outputs).coef_)


@regression.method(requires=["statsmodels.regression.linear_model", "scipy.special"])
def statsmodels_least_squares(data: Pairs, rng: Generator) -> Model:
    """statsmodels' least squares with its variances, weighted if the noise variances are given."""
    from statsmodels.regression.linear_model import WLS

    require_samples(data.inputs, data.inputs.shape[1] + 2)
    inputs, centre = centred(data.inputs)
    design = np.column_stack([np.ones(len(inputs)), inputs])
    weights = 1.0 if data.variances is None else 1 / data.variances
    fit = WLS(data.outputs, design, weights, hasconst=True).fit()
    model = linear_model(fit.params[1:], centre, fit.params[0])
    return with_variances(model, fit.bse[1:] ** 2, fit.df_resid)


@regression.method(requires=["statsmodels.nonparametric.smoothers_lowess"])
def statsmodels_lowess(
    data: Pairs, rng: Generator, *, span: Fraction = 0.2, passes: Passes = 2
) -> Model:
    """Ridge regression, then statsmodels' LOWESS with its shortcut at 1% of the range."""
    from statsmodels.nonparametric.smoothers_lowess import lowess

    linear, drive = linear_stage(data)
    curve = lowess(data.outputs, drive, frac=span, it=passes, delta=0.01 * np.ptp(drive))
    return cascade(linear, drive, *curve.T)
