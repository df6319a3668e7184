"""Fitting a linear-nonlinear model, y ~ noise(f(Vs + b)), by Gauss-Newton.

With f free this is MID, and with f the identity it is a generalised linear model.
"""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from planted_receptive_fields.ensemble import Ensemble, definite, rounding
from planted_receptive_fields.noise import Noise
from planted_receptive_fields.priors import Posterior, Prior, posterior
from planted_receptive_fields.recording import Array
from planted_receptive_fields.sampling import Sample, chances_for, draw
from planted_receptive_fields.splines import Spline, fit_spline

_PILOT_ROWS = 28  # per feature
_HESSIAN_ROWS = 11  # per weight
_ABSURD = 100  # a predicted count, over the greatest one seen


@dataclass(frozen=True)
class Model:
    """A model and the state of its fit."""

    filters: Array  # V, (k, features)
    offsets: Array  # b, (k,)
    noise: Noise
    shape: tuple[int, ...]
    prior: Prior
    free: bool  # whether f is a spline
    spline: Spline | None = None
    theta: Array | None = None  # the prior's parameters
    freedom: float = 0.0  # how many weights the prior has left to the data
    curvature: Array | None = None  # the Hessian for (V, b), while it is still accurate
    iterations: int = 0

    def project(self, stimuli: Ensemble) -> Array:
        """z = Vs + b, (k, trials)."""
        return np.asarray(stimuli.project(self.filters) + self.offsets[:, None].astype(np.float32))

    def drive(self, projections: Array) -> tuple[Array, Array]:
        """η = f(z), (trials,), and ∇f, (k, trials)."""
        if self.spline is None:
            return projections[0], np.ones_like(projections)
        return self.spline(projections)


def fit(model: Model, whole: Sample, rng: np.random.Generator, pilot_rows: int = 0) -> Model:
    """Fit roughly to a pilot, make one pass over the whole, and finish on the trials that matter.

    A trial matters if it is uncertain or surprising.
    """
    pilot = whole.case_control(max(pilot_rows, _PILOT_ROWS * whole.stimuli.features, 4000), rng)
    if pilot is not whole:
        initial = model
        if model.free:  # f absorbs the bias of a sample chosen by its counts, so all count alike.
            pilot = replace(pilot, weights=np.ones_like(pilot.weights))
        model = _converge(model, pilot, rng, tolerance=3.0)
        model, projections = _refit_nonlinearity(model, model.project(whole.stimuli), whole)
        mean = model.noise.mean(model.drive(projections)[0])
        if model.free or mean.max() < _ABSURD * whole.spikes.max():
            mean = np.minimum(mean, whole.spikes.max())  # or one trial would dwarf the others
            errors = np.sqrt((whole.spikes - mean) ** 2 + model.noise.variance(mean))
            whole = whole.informative(errors + 1e-9, rng)
        else:  # The pilot lacked a trial that decides the fit, so it is no guide.
            model = initial
    # MID's last steps shrink tenfold in square. A GLM's filter is still growing, and needs longer.
    return _converge(model, whole, rng, tolerance=0.2 if model.free else 0.02)


def _converge(model: Model, sample: Sample, rng: np.random.Generator, tolerance: float) -> Model:
    """Iterate until a step's square is `tolerance` times that of the estimate's own error."""
    projections = model.project(sample.stimuli)
    model = replace(model, curvature=None)
    longest, previous = 1.0, np.zeros_like(sample.spikes)
    for _ in range(30):
        model, projections = _refit_nonlinearity(model, projections, sample)
        model, projections, effect, progress = _step(model, projections, sample, rng, longest)
        if progress > 3 or not model.free:
            model = replace(model, curvature=None)
        if progress < tolerance:
            break
        # V, f and the prior each chase the others, and with few spikes they swing to and fro.
        if effect @ previous < -0.5 * np.linalg.norm(effect) * np.linalg.norm(previous):
            longest /= 2
        previous = effect
    return _refit_nonlinearity(model, projections, sample)[0]


def _refit_nonlinearity(model: Model, projections: Array, sample: Sample) -> tuple[Model, Array]:
    """Whiten z, which f can undo, so that both spikes and silences fall on the grid. Then fit f."""
    if not model.free:
        return model, projections
    evoked = sample.weights * sample.spikes
    shares = (sample.weights / sample.weights.sum() + evoked / evoked.sum()) / 2
    mean = projections @ shares
    centred = projections - mean[:, None]
    variances, axes = np.linalg.eigh(definite((centred * shares @ centred.T).astype(np.float64)))
    whitener = axes / np.sqrt(variances) @ axes.T
    projections = whitener.astype(np.float32) @ centred
    spline = fit_spline(projections, sample, model.noise, model.spline, model.freedom)
    filters, offsets = whitener @ model.filters, whitener @ (model.offsets - mean)
    theta = model.theta
    if theta is not None:  # The prior's strength follows the filters' scale.
        theta = np.append(theta[0] + np.log(variances).mean(), theta[1:])
    return replace(model, filters=filters, offsets=offsets, spline=spline, theta=theta), projections


def _step(
    model: Model, projections: Array, sample: Sample, rng: np.random.Generator, longest: float
) -> tuple[Model, Array, Array, float]:
    """A Gauss-Newton step for V and b.

    It also gives its effect on each trial, and its square over that of the estimate's error.
    """
    drive, slopes = model.drive(projections)
    mean = model.noise.mean(drive)
    errors = sample.weights * (sample.spikes - mean) * slopes
    gains = np.sqrt(sample.weights * model.noise.variance(mean)) * slopes
    if (curvature := model.curvature) is None:
        curvature = _curvature(model, gains, sample.stimuli, rng)
    belief, shift = _newton(model, errors, curvature, sample.stimuli)
    change = belief.filters - model.filters
    movement = sample.stimuli.project(change) + shift[:, None].astype(np.float32)

    def objective(size: float, drive: Array) -> float:
        terms = sample.weights * model.noise.log_likelihood(sample.spikes, drive)
        return float(terms.sum(dtype=np.float64)) - belief.penalty(model.filters + size * change)

    before = objective(0, drive)
    sizes = (longest / 2**halvings for halvings in range(12))
    size = next(
        (t for t in sizes if objective(t, model.drive(projections + t * movement)[0]) > before), 0.0
    )
    model = replace(
        model,
        filters=model.filters + size * change,
        offsets=model.offsets + size * shift,
        theta=belief.theta,
        curvature=curvature,
        freedom=0.0 if model.prior == "none" else max(belief.freedom, 1),
        iterations=model.iterations + 1,
    )
    effect = size * (gains * movement).sum(axis=0)
    if model.free:  # A change of basis within the subspace has no effect once f is refitted.
        gauge = np.vstack([gains, *(gains * z for z in projections)])
        effect -= np.linalg.lstsq(gauge @ gauge.T, gauge @ effect)[0] @ gauge
    square = effect @ effect + 2 * belief.penalty(size * change)
    return model, projections + size * movement, effect, square / max(belief.freedom, 1)


def _curvature(model: Model, gains: Array, stimuli: Ensemble, rng: np.random.Generator) -> Array:
    """The Hessian for (V, b), from a sample of the trials."""
    chances = chances_for((gains**2).sum(axis=0), max(_HESSIAN_ROWS * model.filters.size, 2000))
    index = draw(chances, rng)
    sampled = np.zeros_like(gains)
    sampled[:, index] = gains[:, index] / np.sqrt(chances[index])
    return stimuli.scatter(sampled)


def _newton(
    model: Model, errors: Array, curvature: Array, stimuli: Ensemble
) -> tuple[Posterior, Array]:
    """The filters that maximise the quadratic approximation, and the step in b that they need."""
    dimensions, features = model.filters.shape
    joint = curvature.reshape(dimensions, features + 1, dimensions, features + 1)

    # b has no prior, so it is eliminated first.
    cross = joint[:, -1, :, :-1].reshape(dimensions, -1)
    inverse = scipy.linalg.inv(definite(joint[:, -1, :, -1]))
    explained = cross.T @ inverse @ cross
    # Where a few trials carry all the weight, this cancels nearly all but the rounding error.
    hessian = joint[:, :-1, :, :-1].reshape(model.filters.size, -1) - explained
    hessian += np.diag(rounding(explained))
    offset_gradient = errors.sum(axis=1, dtype=np.float64)
    gradient = stimuli.sum(errors).ravel() - offset_gradient @ inverse @ cross

    target = (gradient + hessian @ model.filters.ravel()).reshape(dimensions, features)
    updates = 3 if model.theta is None else 1
    belief = posterior(hessian, target, model.shape, model.prior, model.theta, updates)
    return belief, inverse @ (offset_gradient - cross @ (belief.filters - model.filters).ravel())
