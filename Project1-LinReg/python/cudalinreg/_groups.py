"""A line for each group of points."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _core
from ._arrays import Data, Device

# The layout of LinReg::Fit.
_FIGURES = ("slope", "intercept", "slope_stderr", "intercept_stderr", "residual_sd", "r2")
_RECORD = np.dtype(
    [(name, "f8") for name in _FIGURES]
    + [("n", "i8"), ("dropped", "i8"), ("status", "i4"), ("device", "i4")]
)


@dataclass(frozen=True, eq=False)
class GroupFits:
    """The fields of `Fit`, as arrays with an element for each of `groups`."""

    groups: NDArray[Any]
    """The labels, sorted."""
    slope: NDArray[np.float64]
    intercept: NDArray[np.float64]
    slope_stderr: NDArray[np.float64]
    intercept_stderr: NDArray[np.float64]
    r2: NDArray[np.float64]
    residual_sd: NDArray[np.float64]
    n: NDArray[np.int64]
    dropped: NDArray[np.int64]
    error: NDArray[Any]
    """None, or why the group has no fit. Its figures are then NaN."""
    device: Literal["cpu", "gpu"]


def _distinct(groups: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    """The labels in any order, and each point's place among them."""
    if hasattr(groups, "factorize") and type(groups).__module__.startswith("pandas"):
        codes, found = groups.factorize(use_na_sentinel=False)
        return np.asarray(found), codes
    labels = _arrays.to_numpy(groups, "groups")
    # In a list of text, NumPy would turn a NaN or a number into text too.
    if labels.dtype.kind == "U" and isinstance(groups, list | tuple):
        labels = np.array(groups, object).reshape(labels.shape)
    if labels.dtype.kind in "OU":
        seen: dict[Any, int] = {}
        places = np.array([seen.setdefault(label, len(seen)) for label in labels.tolist()], int)
        return np.fromiter(seen, labels.dtype, len(seen)), places
    # Small whole numbers need no sorting.
    if labels.dtype.kind in "iu" and len(labels) and 0 <= labels.min() <= labels.max() < 2**22:
        present = np.zeros(int(labels.max()) + 1, bool)
        present[labels] = True
        return np.flatnonzero(present).astype(labels.dtype), (np.cumsum(present) - 1)[labels]
    return np.unique(labels, return_inverse=True)


def _number_labels(groups: Any) -> tuple[NDArray[Any], NDArray[np.uint32]]:
    """The sorted labels, and each point's place among them."""
    labels, codes = _distinct(groups)
    masked = isinstance(groups, np.ma.MaskedArray) and np.ma.is_masked(groups)
    if masked or any(map(_arrays.is_missing, labels.tolist())):
        raise ValueError("groups has a missing label; give those points one, or leave them out")
    try:
        order = np.argsort(labels)
    except TypeError as error:
        raise TypeError(f"the labels in groups cannot be sorted: {error}") from None
    return labels[order], np.argsort(order).astype(np.uint32)[codes]


def _fit_on_gpu(
    arrays: list[Any], codes: NDArray[np.uint32], drop_nan: bool, through_origin: bool
) -> bytes:
    for name, values in zip(
        ("y", "weights", "groups"), (*arrays[1:2], arrays[-1], codes), strict=True
    ):
        if len(values) != len(arrays[0]):
            raise ValueError(
                f"x has {len(arrays[0])} values and {name} has {len(values)}; "
                "they must be the same length"
            )
    if (codes[1:] < codes[:-1]).any():
        order = np.argsort(codes, kind="stable")
        with _arrays.on_its_gpu(arrays[0]):
            arrays = [values[order] for values in arrays]
    offsets = np.concatenate(([0], np.cumsum(np.bincount(codes)))).astype(np.uint64)
    x, y, weights, *_ = *map(_arrays.capsule, arrays), None
    return _core.fit_gpu_series(x, y, weights, drop_nan, offsets, through_origin)


def regress_groups(
    x: Data,
    y: Data,
    groups: Data,
    *,
    weights: Data | None = None,
    intercept: bool = True,
    drop_nan: bool = False,
    device: Device = "auto",
) -> GroupFits:
    """`regress` for each distinct label in `groups`, which has one for each point, in any order.

    A group that has no fit raises nothing, and says why in `error`. GPU arrays are copied, on the
    GPU, unless the labels are sorted. Dask arrays are not taken.
    """
    _arrays.check_options(intercept, drop_nan, device)
    if any(map(_arrays.is_dask, (x, y, groups, weights))):
        raise TypeError("regress_groups does not take Dask arrays; call compute() on them")
    arrays, on_gpu = _arrays.vectors(x, y, weights, device)
    labels, codes = _number_labels(groups)
    if on_gpu:
        found = _fit_on_gpu(arrays, codes, bool(drop_nan), not intercept)
    else:
        x, y, weights, *_ = *arrays, None
        found = _core.fit_host_groups(
            x, y, weights, bool(drop_nan), device, codes, len(labels), not intercept
        )
    records = np.frombuffer(found, _RECORD)
    statuses = range(1, records["status"].max(initial=0) + 1)
    errors = np.array([None, *map(_core.describe, statuses)], object)
    return GroupFits(
        groups=labels,
        error=errors[records["status"]],
        device="gpu" if on_gpu or device == "gpu" else "cpu",
        **{name: records[name].copy() for name in (*_FIGURES, "n", "dropped")},
    )
