"""One line: all at once, or from chunks."""

import threading
from dataclasses import dataclass
from typing import Any, Literal

from . import _core
from ._arrays import Data, Device, check_options
from ._measure import EMPTY, measure


@dataclass(frozen=True)
class Fit:
    """y = slope * x + intercept. A figure that is undefined is NaN."""

    slope: float
    intercept: float
    slope_stderr: float
    intercept_stderr: float
    r2: float
    residual_sd: float
    n: int
    """The points used."""
    dropped: int
    """The points left out for a NaN."""
    device: Literal["cpu", "gpu"]


def fit(
    x: Data,
    y: Data,
    *,
    weights: Data | None = None,
    intercept: bool = True,
    drop_nan: bool = False,
    device: Device = "auto",
) -> tuple[float, float]:
    """The slope and the intercept of the least-squares line. See `regress` for the arguments."""
    check_options(intercept, drop_nan, device)
    return _core.solve(measure(x, y, weights, bool(drop_nan), device), not intercept)[:2]


def regress(
    x: Data,
    y: Data,
    *,
    weights: Data | None = None,
    intercept: bool = True,
    drop_nan: bool = False,
    device: Device = "auto",
) -> Fit:
    """The least-squares line with its statistics. It takes no longer than `fit`.

    Args:
        x, y: Vectors or n x 1 columns: lists, or NumPy, pandas, CuPy, PyTorch or Dask arrays.
        weights: Inverse variances. A point of weight 0 is left out.
        intercept: False fits y = slope * x.
        drop_nan: Leave out a point with a NaN, None or masked value, instead of raising.
        device: "auto" fits GPU arrays where they are, and host arrays on the faster device.

    Raises:
        ValueError: Unequal lengths, fewer than two points, constant x, a NaN, an infinity or a
            negative weight.
        TypeError: Values that are not real numbers.
        RuntimeError: The GPU is needed and is missing, or fails.
    """
    check_options(intercept, drop_nan, device)
    return Fit(*_core.solve(measure(x, y, weights, bool(drop_nan), device), not intercept))


def gpu_available() -> bool:
    """Whether this build can use this machine's GPU. The first call starts CUDA."""
    return not _core.why_no_gpu()


class Accumulator:
    """A fit of points that come in chunks, as accurate as of all at once. It can be pickled.

    The arguments are those of `regress`.
    """

    _FORMAT = 1

    def __init__(
        self, *, intercept: bool = True, drop_nan: bool = False, device: Device = "auto"
    ) -> None:
        check_options(intercept, drop_nan, device)
        self._intercept = bool(intercept)
        self._drop_nan = bool(drop_nan)
        self._device = device
        self._state = EMPTY
        self._lock = threading.Lock()

    def add(self, x: Data, y: Data, *, weights: Data | None = None) -> None:
        """Adds a chunk. If this raises, nothing is added."""
        state = measure(x, y, weights, self._drop_nan, self._device)
        with self._lock:
            self._state = _core.merge(self._state, state)

    def merge(self, other: "Accumulator") -> None:
        """Adds the other's points. This one's options stay."""
        if not isinstance(other, Accumulator):
            raise TypeError(f"can only merge an Accumulator, not {type(other).__name__}")
        with self._lock:
            self._state = _core.merge(self._state, other._state)

    def result(self) -> Fit:
        """The fit so far."""
        return Fit(*_core.solve(self._state, not self._intercept))

    def __getstate__(self) -> tuple[Any, ...]:
        return self._FORMAT, self._intercept, self._drop_nan, self._device, self._state

    def __setstate__(self, stored: tuple[Any, ...]) -> None:
        if stored[0] != self._FORMAT:
            raise ValueError(f"this Accumulator has format {stored[0]}; upgrade cudalinreg")
        _, self._intercept, self._drop_nan, self._device, self._state = stored
        self._lock = threading.Lock()
