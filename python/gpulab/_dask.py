"""Rows in Dask's chunks: each worker sums up its own, and only the summaries travel."""

import functools
import math
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import dask
import dask.array
import numpy as np

from . import _arrays, _core

_MERGED_AT_ONCE = 16


@contextmanager
def one_thread() -> Iterator[None]:
    """Dask has a thread for each core already."""
    before = _core.set_threads(1)
    try:
        yield
    finally:
        _core.set_threads(before)


def _as_array(values: Any, name: str) -> Any:
    if not _arrays.is_dask(values):
        stays = _arrays.gpu_of(values) is not None or isinstance(values, np.ma.MaskedArray)
        return values if stays else _arrays.to_numpy(values, name)
    if hasattr(values, "to_dask_array"):
        with warnings.catch_warnings():  # Columns with gaps or text become objects, as they should.
            warnings.filterwarnings("ignore", "Dask currently has limited support")
            values = values.to_dask_array()
    if not isinstance(values, dask.array.Array):
        raise TypeError(f"{name} must be a Dask array or series, not {type(values).__name__}")
    if values.ndim not in (1, 2):
        raise ValueError(f"{name} must be a vector or a matrix, but its shape is {values.shape}")
    return values.rechunk({1: -1}) if math.prod(values.numblocks[1:]) > 1 else values


def _chunked_alike(arrays: dict[str, Any]) -> list[Any]:
    lengths = {name: array.shape[0] for name, array in arrays.items()}
    # The columns of a data frame do not know their lengths. Each chunk then checks its own.
    if any(map(math.isnan, lengths.values())):
        if len({getattr(array, "numblocks", [None])[0] for array in arrays.values()}) > 1:
            raise ValueError(
                "the arrays' chunks differ, and some have unknown sizes; "
                "use compute_chunk_sizes() on an array, or to_dask_array(lengths=True) on a series"
            )
        return list(arrays.values())
    first, size = next(iter(lengths.items()))
    for name, length in lengths.items():
        if length != size:
            raise ValueError(
                f"{first} has {size} values and {name} has {length}; they must be the same length"
            )
    rows = max((a.chunks[0] for a in arrays.values() if _arrays.is_dask(a)), key=len)
    return [
        array.rechunk({0: rows})
        if _arrays.is_dask(array)
        else dask.array.from_array(array, (rows, *array.shape[1:]))
        for array in arrays.values()
    ]


def rows_alike(given: dict[str, Any]) -> list[tuple[Any, ...]]:
    """For each chunk of rows, that of each array, delayed. None stays None."""
    arrays = {name: _as_array(values, name) for name, values in given.items() if values is not None}
    # Optimised apart, x and y would each compute again what they share, such as reading a file.
    blocks = [array.to_delayed(optimize_graph=False).ravel() for array in _chunked_alike(arrays)]
    by_name = dict(zip(arrays, blocks, strict=True))
    return list(zip(*(by_name.get(name, [None] * len(blocks[0])) for name in given), strict=True))


def _sum_up(sum_up: Callable[..., Any], index: int, *arguments: Any) -> Any:
    try:
        with one_thread():
            return sum_up(*arguments)
    except ValueError as error:
        raise ValueError(f"in chunk {index}, {error}") from None


def _merge_all(merge: Callable[[Any, Any], Any], *parts: Any) -> Any:
    with one_thread():
        return functools.reduce(merge, parts)


def reduce(
    sum_up: Callable[..., Any],
    merge: Callable[[Any, Any], Any],
    chunks: list[tuple[Any, ...]],
    *more: Any,
) -> Any:
    """sum_up(*chunk, *more) of each chunk, merged in a tree and in their order."""
    parts = [dask.delayed(_sum_up)(sum_up, i, *chunk, *more) for i, chunk in enumerate(chunks)]
    while len(parts) > 1:
        parts = [
            dask.delayed(_merge_all)(merge, *parts[start : start + _MERGED_AT_ONCE])
            for start in range(0, len(parts), _MERGED_AT_ONCE)
        ]
    return parts[0].compute()
