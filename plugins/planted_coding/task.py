"""The coding task: send patches through a few noisy units, and lose as little as possible."""

from dataclasses import KW_ONLY, dataclass
from inspect import signature
from math import inf, isqrt, prod
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

import planted
from planted_coding.model import Array, Source, at_capacity, covariance_of, source_of, wiener

Decoder = Literal["wiener", "inverse"]


@dataclass(frozen=True)
class Channel:
    """Patches, (count, pixels), and the units that must carry them.

    `snr` is each unit's power ratio, so that it carries ½ log₂(1 + snr) bits. The units see each
    patch after the matrix `blur`, (pixels, pixels), and with white noise of the variance
    `sensory_noise`. `shape` is that of one patch.
    """

    patches: NDArray[Any]
    units: int
    snr: float
    sensory_noise: float = 0.0
    _: KW_ONLY
    blur: Array | None = None
    shape: tuple[int, ...] | None = None

    def __post_init__(self) -> None:
        size = np.shape(self.patches)
        if len(size) != 2 or size[0] < 2 or size[1] < 1:
            raise ValueError(f"patches must be (count, pixels), two or more of them, not {size}")
        if not isinstance(self.units, int | np.integer) or self.units < 1:
            raise ValueError(f"units must be a whole number from 1, not {self.units}")
        if not 0 < self.snr < inf:
            raise ValueError(f"snr must be positive and finite, not {self.snr}")
        if not 0 <= self.sensory_noise < inf:
            raise ValueError(f"sensory_noise must be a variance, not {self.sensory_noise}")
        if self.blur is not None and np.shape(self.blur) != (size[1], size[1]):
            raise ValueError(f"blur must be a {size[1]}×{size[1]} matrix")
        if self.shape is not None and prod(self.shape) != size[1]:
            raise ValueError(f"a patch of {size[1]} pixels cannot have the shape {self.shape}")

    @property
    def pixels(self) -> int:
        """The size of one patch."""
        return int(np.shape(self.patches)[1])

    @property
    def layout(self) -> tuple[int, ...]:
        """The shape of one patch. If none was given: a square if it can be, or else a line."""
        side = isqrt(self.pixels)
        return self.shape or ((side, side) if side**2 == self.pixels else (self.pixels,))

    def source(self) -> Source:
        """The second moments of these patches."""
        return source_of(covariance_of(self.patches), self.sensory_noise, self.blur)

    def blurred(self) -> NDArray[Any]:
        """The patches as the units see them, but for the sensory noise."""
        return np.asarray(self.patches if self.blur is None else self.patches @ self.blur.T)


@dataclass(frozen=True)
class Code:
    """`encoder` (units, pixels) and `decoder` (pixels, units), for channel noise of variance 1.

    Both act on patches less the mean patch.
    """

    encoder: Array
    decoder: Array

    def at_capacity(self, source: Source, snr: float) -> "Code":
        """The same code with each unit scaled to the variance `snr`, as it is scored."""
        encoder, decoder = np.asarray(self.encoder, float), np.asarray(self.decoder, float)
        return Code(*at_capacity(encoder, decoder, source, snr))


@dataclass(frozen=True)
class Truth:
    """What a code is scored on: patches that no method saw."""

    channel: Channel  # with the held-out patches
    source: Source  # theirs, or the planted one where that is known
    least_error: float
    training: Source
    least_training_error: float
    scene: NDArray[np.float32] | None = None  # an image for the picture


coding = planted.Task[Channel, Truth, Code](
    "coding", "Encode patches in a few noisy units, and decode them with the least error."
)


def code_along(vectors: Array, source: Source, data: Channel, decoder: Decoder = "wiener") -> Code:
    """The code whose units lie along the rows of `vectors`, at capacity; any others are idle.

    "wiener" is the best linear decoder. "inverse" undoes the encoder and ignores the noise.
    """
    if decoder not in ("wiener", "inverse"):
        raise ValueError(f"decoder must be 'wiener' or 'inverse', not {decoder!r}")
    encoder = np.pad(np.asarray(vectors, float), ((0, data.units - len(vectors)), (0, 0)))
    if decoder == "inverse":
        return Code(encoder, np.linalg.pinv(encoder)).at_capacity(source, data.snr)
    encoder, _ = at_capacity(encoder, encoder.T, source, data.snr)
    return Code(encoder, wiener(encoder, source))


@coding.check
def well_formed(estimate: Code, data: Channel) -> None:
    """A code has one finite, real encoding and decoding vector for each unit."""
    if not isinstance(estimate, Code):
        raise TypeError(f"expected a Code(encoder, decoder), not {type(estimate).__name__}")
    for name, shape in (
        ("encoder", (data.units, data.pixels)),
        ("decoder", (data.pixels, data.units)),
    ):
        matrix = np.asarray(getattr(estimate, name))
        if matrix.shape != shape:
            raise ValueError(f"the {name} must have the shape {shape}, not {matrix.shape}")
        if matrix.dtype.kind not in "biuf" or not np.isfinite(matrix).all():
            raise ValueError(f"the {name} must hold finite, real numbers")


@coding.estimator
def transformer(estimator: Any, data: Channel) -> Code:
    """A linear transformer's `components_` as the encoder, with the best linear decoder."""
    size = signature(type(estimator)).parameters.get("n_components")
    # A class's own default, such as TruncatedSVD's 2, would leave most units idle.
    if size and estimator.n_components in (None, "auto", size.default):
        estimator.set_params(n_components=min(data.units, data.pixels))
    vectors = estimator.fit(data.blurred()).components_
    if len(vectors) > data.units:
        raise planted.NotApplicable(f"{len(vectors)} components do not fit in {data.units} units")
    return code_along(vectors, data.source(), data)
