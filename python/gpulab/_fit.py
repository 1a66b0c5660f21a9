"""One line: all at once, or from chunks."""

import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from . import _arrays, _core
from ._arrays import Data, Device, check_options
from ._place import vectors

if TYPE_CHECKING:
    from ._core import _State

_EMPTY: "_State" = (0, 0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, False)


def _merge(first: "_State", second: "_State") -> "_State":
    """A compiled function cannot be pickled for a worker."""
    return _core.merge(first, second)


def _measure(x: Any, y: Any, weights: Any, drop_nan: bool, device: str) -> "_State":
    """The moments of points, which is all that a fit needs of them."""
    if type(x) is np.ndarray and type(y) is np.ndarray and weights is None:
        x, y = _arrays.on_host(x, "x"), _arrays.on_host(y, "y")
        return _core.measure(x, y, None, drop_nan, (_arrays.number_of(device), -1, 0))
    if any(map(_arrays.is_dask, (x, y, weights))):
        from . import _dask

        chunks = _dask.rows_alike({"x": x, "y": y, "weights": weights})
        state: _State = _dask.reduce(_measure, _merge, chunks, drop_nan, device)
        return state
    (x, y, weights), place = vectors(x, y, weights, device)
    with place.current():
        x, y, weights = map(place.handle, (x, y, weights))
    return _core.measure(x, y, weights, drop_nan, place.where)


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
    return _core.solve(_measure(x, y, weights, bool(drop_nan), device), not intercept)[:2]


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
    return Fit(*_core.solve(_measure(x, y, weights, bool(drop_nan), device), not intercept))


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
        self._state = _EMPTY
        self._lock = threading.Lock()

    def add(self, x: Data, y: Data, *, weights: Data | None = None) -> None:
        """Adds a chunk. If this raises, nothing is added."""
        state = _measure(x, y, weights, self._drop_nan, self._device)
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
            raise ValueError(f"this Accumulator has format {stored[0]}; upgrade gpulab")
        _, self._intercept, self._drop_nan, self._device, self._state = stored
        self._lock = threading.Lock()
