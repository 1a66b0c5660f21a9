"""Dask arrays: each worker measures its own chunks, and only their moments travel."""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING, Any

import dask
import dask.array

from . import _arrays, _core
from ._measure import EMPTY, measure

if TYPE_CHECKING:
    from ._core import _State

_MERGED_AT_ONCE = 32


def _measure_chunk(x: Any, y: Any, weights: Any, drop_nan: bool, device: str, index: int) -> _State:
    try:
        # Dask has a thread for each core already.
        return measure(x, y, weights, drop_nan, device, one_thread=True)
    except ValueError as error:
        raise ValueError(f"in chunk {index}, {error}") from None


def _merge(*states: _State) -> _State:
    return functools.reduce(_core.merge, states, EMPTY)


def _as_vector(values: Any, name: str) -> Any:
    if not _arrays.is_dask(values):
        on_host = _arrays.gpu_of(values) is None
        return _arrays.on_host(values, name) if on_host else _arrays.flatten(values, name)
    if hasattr(values, "to_dask_array"):
        values = values.to_dask_array()
    if not isinstance(values, dask.array.Array):
        raise TypeError(f"{name} must be a Dask array or series, not {type(values).__name__}")
    return _arrays.flatten(values, name)


def _chunked_alike(vectors: dict[str, Any]) -> list[Any]:
    lengths = {name: vector.shape[0] for name, vector in vectors.items()}
    # The columns of a data frame do not know their lengths. Each chunk then checks its own.
    if any(map(math.isnan, lengths.values())):
        if len({getattr(vector, "numblocks", None) for vector in vectors.values()}) > 1:
            raise ValueError(
                "the arrays' chunks differ, and some have unknown sizes; "
                "use compute_chunk_sizes() on an array, or to_dask_array(lengths=True) on a series"
            )
        return list(vectors.values())
    for name, length in lengths.items():
        if length != lengths["x"]:
            raise ValueError(
                f"x has {lengths['x']} values and {name} has {length}; they must be the same length"
            )
    chunks = max(
        (v.chunks for v in vectors.values() if _arrays.is_dask(v)), key=lambda c: len(c[0])
    )
    return [
        vector.rechunk(chunks) if _arrays.is_dask(vector) else dask.array.from_array(vector, chunks)
        for vector in vectors.values()
    ]


def measure_chunks(x: Any, y: Any, weights: Any, drop_nan: bool, device: str) -> _State:
    given = {"x": x, "y": y} | ({} if weights is None else {"weights": weights})
    vectors = _chunked_alike({name: _as_vector(values, name) for name, values in given.items()})
    # Optimised apart, x and y would each compute again what they share, such as reading a file.
    blocks = [vector.to_delayed(optimize_graph=False) for vector in vectors]
    if weights is None:
        blocks.append([None] * len(blocks[0]))
    parts = [
        dask.delayed(_measure_chunk)(*chunk, drop_nan, device, index)
        for index, chunk in enumerate(zip(*blocks, strict=True))
    ]
    while len(parts) > 1:
        parts = [
            dask.delayed(_merge)(*parts[start : start + _MERGED_AT_ONCE])
            for start in range(0, len(parts), _MERGED_AT_ONCE)
        ]
    state: _State = parts[0].compute()
    return state
