"""NMF by Lee and Seung's multiplicative updates, with X ≈ WᵀH as in `alternating`."""

import numpy as np

import planted
from planted_basis.alternating import additive_samples, factorise
from planted_basis.task import Array, Count, Mixtures, Positive, basis
from planted_basis.vectors import unit_rows

# An entry that reached zero could never leave it, and subnormal numbers are slow.
FLOOR = 1e-12


@basis.method
def nmf_multiplicative(
    data: Mixtures, rng: np.random.Generator, *, iterations: Count = 200
) -> Array:
    """The source's NMF: multiplicative least-squares updates from a random start.

    W ← W ∘ HXᵀ / HHᵀW, then H ← H ∘ WX / WWᵀH with rows normalised (Technical Notes, A.47 and
    A.48), for exactly `iterations` steps.
    """
    x = additive_samples(data)
    w, h = (rng.random((data.rank, size), dtype=np.float32) + FLOOR for size in x.shape)
    for _ in range(iterations):
        w = np.maximum(w * (h @ x.T) / (h @ h.T @ w), FLOOR)
        h = np.maximum(h * (w @ x) / (w @ w.T @ h), FLOOR)
        lengths = np.linalg.norm(h, axis=1, keepdims=True)
        w, h = w * lengths, h / lengths
    return unit_rows(h)


@basis.method
def nmf_kl(
    data: Mixtures,
    rng: np.random.Generator,
    *,
    iterations: Count = 500,
    tolerance: Positive = 1e-4,
) -> Array:
    """NMF under the Kullback-Leibler divergence, the right loss for counts, started from `nmf`.

    Minimises D = Σ X log(X / Y) − X + Y with Y = WᵀH, by W ← W ∘ H(X / Y)ᵀ / H1 and
    H ← H ∘ W(X / Y) / W1 (Lee and Seung, 2001), until a step lowers √D by less than `tolerance`
    times the √D that one part leaves.
    """
    x = additive_samples(data)
    # Least squares comes close once each feature is divided by its Poisson deviation.
    deviation = np.sqrt(x.mean(axis=0) + 1e-6 * x.mean())
    w, h = factorise(Mixtures(x / deviation, data.rank), rng)
    h = h * deviation
    # Its zeros are lifted, as these updates move an entry in proportion to its size.
    w, h = (f + 0.03 * f.mean(axis=1, keepdims=True) + FLOOR for f in (w, h))
    w *= x.sum() / (w.sum(axis=1) @ h.sum(axis=1))
    one_part = np.outer(x.sum(axis=1), x.sum(axis=0) / x.sum())
    enough = tolerance * max(_root_divergence(x, one_part), 1e-3)
    previous, ratio = np.inf, np.empty_like(x)
    for step in range(iterations):
        np.matmul(w.T, h, out=ratio)
        if step % 10 == 0:
            current = _root_divergence(x, ratio)
            if previous - current < 10 * enough:
                break
            previous = current
        np.divide(x, ratio, out=ratio)
        w = np.maximum(w * (h @ ratio.T) / h.sum(axis=1, keepdims=True), FLOOR)
        np.divide(x, np.matmul(w.T, h, out=ratio), out=ratio)
        h = np.maximum(h * (w @ ratio) / w.sum(axis=1, keepdims=True), FLOOR)
    planted.note(steps=step + 1)
    return unit_rows(h)


def _root_divergence(x: Array, y: Array) -> float:
    terms = x * np.log((x + FLOOR) / (y + FLOOR)) - x + y
    return float(np.sqrt(max(terms.sum(), 0)))
