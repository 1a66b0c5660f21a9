"""Groups whose rows lie in Dask's chunks. Dask's shuffle brings each group's rows to one worker."""

import numbers
import zlib
from collections.abc import Callable
from typing import Any

import dask
import dask.dataframe
import numpy as np
import pandas as pd

from . import _arrays, _dask, _labels

_ROW_BITS = 40  # A row's place is its chunk's number, and then its own within that.


def _key(label: Any) -> int:
    """The same on every worker for labels that are equal, whatever type each chunk gives them."""
    if isinstance(label, np.datetime64 | pd.Timestamp):
        return int(pd.Timestamp(label).timestamp())
    if isinstance(label, np.timedelta64 | pd.Timedelta):
        return int(pd.Timedelta(label).total_seconds())
    if isinstance(label, numbers.Number | np.bool_):
        return hash(label)
    return zlib.crc32(str(label).encode(errors="replace"))


def _frame(x: Any, y: Any, groups: Any, weights: Any, index: int) -> Any:
    x = _arrays.numbers(x, "x")
    labels, codes = _labels.distinct(groups)
    given = {"y": y} | ({} if weights is None else {"weights": weights})
    columns = {f"x{i}": column for i, column in enumerate(np.atleast_2d(x.T))}
    columns |= {name: _arrays.on_host(values, name) for name, values in given.items()}
    if {len(column) for column in columns.values()} != {len(codes)}:
        raise ValueError(f"in chunk {index}, the arrays must be the same length")
    frame = pd.DataFrame({name: column.astype(np.float64) for name, column in columns.items()})
    is_plain = labels.dtype.kind in "biuf" and codes.min(initial=0) == 0
    known = labels if is_plain else np.fromiter((*labels, None), object)
    frame["group"] = pd.Series(known[codes], dtype=known.dtype)
    frame["key"] = np.array([*map(_key, labels), 0], np.int64)[codes]
    frame["place"] = (index << _ROW_BITS) + np.arange(len(codes))
    return frame


def _fit_part(fit: Callable[..., dict[str, Any]], frame: Any, *options: Any) -> dict[str, Any]:
    frame = frame.sort_values("place")  # As one machine would have the rows.
    with _dask.one_thread():
        found = fit(
            frame.filter(regex="^x"), frame["y"], frame["group"], frame.get("weights"), *options
        )
    if "outliers" in found:
        found["outliers"] = frame["place"].to_numpy()[found["outliers"]]
    return found


def fit_by_group(
    fit: Callable[..., dict[str, Any]], x: Any, y: Any, groups: Any, weights: Any, *options: Any
) -> dict[str, Any]:
    """What fit(x, y, groups, weights, *options) would give for all the rows at once."""
    # NumPy has no type for text beside numbers, an integer's gap or a time zone.
    if isinstance(groups, list | tuple) or hasattr(getattr(groups, "dtype", None), "na_value"):
        groups = groups.astype(object) if hasattr(groups, "dtype") else np.array(groups, object)
    chunks = _dask.rows_alike({"x": x, "y": y, "groups": groups, "weights": weights})
    frames = [dask.delayed(_frame)(*chunk, index) for index, chunk in enumerate(chunks)]
    with dask.config.set({"dataframe.convert-string": False}):
        rows = dask.dataframe.from_delayed(frames, verify_meta=False)
        shuffled = rows.shuffle("key", ignore_index=True, shuffle_method="tasks").to_delayed()
    parts, lengths = dask.compute(
        [dask.delayed(_fit_part)(fit, frame, *options) for frame in shuffled],
        [dask.delayed(len)(chunk[2]) for chunk in chunks],
    )

    devices = {part.pop("device") for part in parts}
    parts = [part for part in parts if len(part["groups"])] or parts[:1]
    found: dict[str, Any] = {
        name: np.concatenate([part[name] for part in parts]) for name in parts[0]
    }
    if found["groups"].dtype == object:
        found["groups"] = np.asarray(pd.Index(list(found["groups"]), tupleize_cols=False))
    order = np.argsort(found["groups"])
    for name, values in found.items():
        if name == "outliers":
            starts = np.cumsum([0, *lengths])
            found[name] = np.sort(starts[values >> _ROW_BITS] + values % 2**_ROW_BITS)
        else:
            found[name] = values[order]
    return found | {"device": "gpu" if "gpu" in devices else "cpu"}
