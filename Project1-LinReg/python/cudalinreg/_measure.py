"""The moments of points, which is all that a fit needs of them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from . import _arrays, _core

if TYPE_CHECKING:
    from ._core import _State

EMPTY: _State = (0, 0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, False)


def measure(
    x: Any, y: Any, weights: Any, drop_nan: bool, device: str, one_thread: bool = False
) -> _State:
    if type(x) is np.ndarray and type(y) is np.ndarray and weights is None:
        x, y = _arrays.on_host(x, "x"), _arrays.on_host(y, "y")
        return _core.measure(x, y, None, drop_nan, device, one_thread)
    if any(map(_arrays.is_dask, (x, y, weights))):
        from ._dask import measure_chunks

        return measure_chunks(x, y, weights, drop_nan, device)
    arrays, on_gpu = _arrays.vectors(x, y, weights, device)
    if on_gpu:
        arrays = [_arrays.capsule(values) for values in arrays]
    x, y, weights, *_ = *arrays, None
    return _core.measure(x, y, weights, drop_nan, device, one_thread)
