"""Scan, compaction and sort, by NumPy's conventions."""

from typing import Any

import numpy as np

from . import _core
from ._arrays import Data, Device, truth
from ._place import Place


def _wide(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """The library has numbers of 32 and 64 bits."""
    return dtype if dtype.itemsize >= 4 else np.dtype("f4" if dtype.kind == "f" else "i4")


def _widened(place: Place, array: Any) -> Any:
    return place.packed(array, _wide(place.dtype_of(array)))


def _flat(place: Place, x: Data) -> Any:
    values = place.take(x, "x")
    return values if values.ndim == 1 else values.reshape(-1)


def _keys(place: Place, x: Data) -> Any:
    keys = place.take(x, "x")
    if keys.ndim != 1:
        raise ValueError(f"x must be a vector, but its shape is {tuple(keys.shape)}")
    return keys


def scan(x: Data, *, inclusive: bool = True, device: Device = "auto") -> Any:
    """The running sums, as `numpy.cumsum` gives them: flat, and of integers in 64 bits.

    With `inclusive=False` they start with 0, and each leaves out its own element.
    """
    place = Place(x, device)
    with place.current():
        terms = _flat(place, x)
        given = dtype = place.dtype_of(terms)
        if dtype.kind != "f":
            is_unsigned = dtype.kind == "u" and place.library.__name__ != "torch"
            dtype = np.dtype(np.uint64 if is_unsigned else np.int64)
        summed = _wide(dtype)
        wide = place.packed(terms, summed)
        sums = place.empty(wide.shape, summed) if summed == given else wide
        _core.scan(
            place.handle(wide), place.handle(sums), truth(inclusive, "inclusive"), place.where
        )
        return place.give(sums if summed == dtype else place.packed(sums, dtype))


def compact(x: Data, *, device: Device = "auto") -> Any:
    """`x[x != 0]`."""
    place = Place(x, device)
    with place.current():
        values = _flat(place, x)
        wide = _widened(place, values)
        kept, count = place.empty(wide.shape, place.dtype_of(wide)), place.empty((1,), np.int64)
        _core.compact(place.handle(wide), place.handle(kept), place.handle(count), place.where)
        return place.give(place.packed(kept[: int(count[0])], place.dtype_of(values)))


def sort(x: Data, *, device: Device = "auto") -> Any:
    """A sorted copy of a vector, with NaNs last."""
    place = Place(x, device)
    with place.current():
        keys = _keys(place, x)
        wide = _widened(place, keys)
        out = place.empty(wide.shape, place.dtype_of(wide))
        _core.sort(place.handle(wide), place.handle(out), None, place.where)
        return place.give(place.packed(out, place.dtype_of(keys)))


def argsort(x: Data, *, device: Device = "auto") -> Any:
    """The indices that sort a vector. Equal elements keep their order."""
    place = Place(x, device)
    with place.current():
        keys = _widened(place, _keys(place, x))
        if place.dtype_of(keys).kind == "f":
            # The library orders by bits, and for NumPy both zeros are equal, as are all NaNs.
            keys = out = place.library.where(keys != keys, float("nan"), keys + 0.0)
        else:
            out = place.empty(keys.shape, place.dtype_of(keys))
        indices = place.arange(len(keys), np.int64)
        _core.sort(place.handle(keys), place.handle(out), place.handle(indices), place.where)
        return place.give(indices)
