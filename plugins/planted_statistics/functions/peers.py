"""The libraries' own versions of the methods that are written here."""

import numpy as np
from numpy.random import Generator

from planted_statistics.functions.calibration import Passes, cascade, linear_stage
from planted_statistics.functions.design import linear_model, with_variances
from planted_statistics.functions.history import Order, fed_back, longest_history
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


@regression.method(requires=_LINEAR | {"scipy.special": "scipy"})
def sklearn_bayesian_linear(data: Pairs, rng: Generator) -> Model:
    """scikit-learn's BayesianRidge on standardised inputs, with its posterior variances."""
    from sklearn.linear_model import BayesianRidge

    require_samples(data.inputs, 2)
    standard = scaled(data)
    fit = BayesianRidge().fit(standard.inputs, standard.outputs)
    model = standard.linear(fit.coef_)
    variances = np.diag(fit.sigma_) * (standard.spread / standard.units.scale) ** 2
    variances[np.isinf(standard.units.scale)] = np.inf
    return with_variances(model, variances)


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


@regression.method(requires=["fastlowess"])
def fastlowess_lowess(
    data: Pairs, rng: Generator, *, span: Fraction = 0.2, passes: Passes = 2
) -> Model:
    """Ridge regression, then fastlowess's LOWESS, unpadded and with the same shortcut."""
    from fastlowess import Lowess

    linear, drive = linear_stage(data)
    smoother = Lowess(
        fraction=span,
        iterations=passes,
        delta=0.01 * np.ptp(drive),
        boundary_policy="noboundary",
        parallel=False,
    )
    order = np.argsort(drive)
    return cascade(linear, drive, drive[order], smoother.fit(drive[order], data.outputs[order]).y)


@regression.method(requires=["statsmodels.tsa.ar_model", "scipy.signal", "scipy.special"])
def statsmodels_autoregressive(data: Pairs, rng: Generator, *, order: Order | None = None) -> Model:
    """statsmodels' AutoReg, whose order BIC chooses among those of `autoregressive` if unset."""
    from statsmodels.tsa.ar_model import AutoReg, ar_select_order

    require_samples(data.inputs, data.inputs.shape[1] + 2 * (order or 0) + 2)
    (inputs, centre), (outputs, level) = centred(data.inputs), centred(data.outputs)
    if order is None:
        order = len(ar_select_order(outputs, longest_history(data), exog=inputs).ar_lags or [])
    fit = AutoReg(outputs, order, exog=inputs).fit()
    # Its parameters are the intercept, the history, and then the inputs' weights.
    history, weights = np.split(fit.params[1:], [order])
    drive = linear_model(weights, centre, level + fit.params[0])
    return fed_back(with_variances(drive, fit.bse[1 + order :] ** 2), history, float(level))
