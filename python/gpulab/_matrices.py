"""Thin QR and SVD, of a matrix or a stack of them."""

from typing import Any, NamedTuple

import numpy as np

from . import _load
from ._arrays import Data, Device
from ._place import Place


class QrResult(NamedTuple):
    Q: Any
    R: Any


class SvdResult(NamedTuple):
    U: Any
    S: Any
    Vh: Any


def floats(place: Place, values: Any, name: str, needs_doubles: bool = False) -> Any:
    """In C order. Integers become float64, as in NumPy."""
    array = place.take(values, name)
    dtype = place.dtype_of(array)
    is_single = dtype.kind == "f" and dtype.itemsize <= 4 and not needs_doubles
    return place.packed(array, np.float32 if is_single else np.float64)


def _factor(a: Data, device: str, is_svd: bool) -> list[Any]:
    place = Place(a, device)
    with place.current():
        stack = floats(place, a, "a")
        if stack.ndim < 2:
            raise ValueError(
                f"a must be a matrix or a stack of them, but its shape is {tuple(stack.shape)}"
            )
        *count, rows, columns = stack.shape
        k, dtype = min(rows, columns), place.dtype_of(stack)
        left, right = (
            place.empty((*count, rows, k), dtype),
            place.empty((*count, k, columns), dtype),
        )
        s = place.empty((*count, k), dtype) if is_svd else None
        _load.dense().factor(
            place.handle(stack),
            place.handle(left),
            place.handle(s),
            place.handle(right),
            place.where,
        )
        return [place.give(result) for result in (left, s, right) if result is not None]


def qr(a: Data, *, device: Device = "auto") -> QrResult:
    """`numpy.linalg.qr(a)`, with no negative entry on R's diagonal. A NaN raises ValueError."""
    return QrResult(*_factor(a, device, is_svd=False))


def svd(a: Data, *, device: Device = "auto") -> SvdResult:
    """`numpy.linalg.svd(a, full_matrices=False)`. A NaN raises ValueError."""
    return SvdResult(*_factor(a, device, is_svd=True))
