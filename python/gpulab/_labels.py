"""What the calls that fit groups share."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays


def _factorize(groups: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    if hasattr(groups, "factorize") and type(groups).__module__.startswith("pandas"):
        codes, found = groups.factorize()
        return np.asarray(found), codes
    labels = _arrays.flatten(_arrays.to_numpy(groups, "groups"), "groups")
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


def distinct(groups: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    """The labels in any order, and each point's place among them, or -1 for a missing one."""
    labels, codes = _factorize(groups)
    is_known = np.array([not _arrays.is_missing(label) for label in labels.tolist()], bool)
    if isinstance(groups, np.ma.MaskedArray):
        codes = np.where(np.ma.getmaskarray(groups).ravel(), -1, codes)
        is_known &= np.isin(np.arange(len(labels)), codes)
    if is_known.all():
        return labels, codes
    return labels[is_known], np.append(np.where(is_known, np.cumsum(is_known) - 1, -1), -1)[codes]


def number(groups: Any, size: int, drop_nan: bool) -> tuple[NDArray[Any], NDArray[np.uint32]]:
    """The sorted labels, and each point's place among them. A missing label's is past their end."""
    labels, codes = distinct(groups)
    if len(codes) != size:
        raise ValueError(
            f"x has {size} values and groups has {len(codes)}; they must be the same length"
        )
    if not drop_nan and codes.min(initial=0) < 0:
        raise ValueError("groups has a missing label; give those points one, or pass drop_nan=True")
    try:
        order = np.argsort(labels)
    except TypeError as error:
        raise TypeError(f"the labels in groups cannot be sorted: {error}") from None
    return labels[order], np.append(np.argsort(order), len(labels)).astype(np.uint32)[codes]


def columns_of(data: Any, *given: Any) -> list[Any]:
    """With a data frame, the arguments are names of its columns."""
    try:
        return [names if data is None or names is None else data[names] for names in given]
    except LookupError as error:
        raise ValueError(f"data has no such column: {error}") from None


def sentences(codes: NDArray[Any], describe: Callable[[int], str]) -> NDArray[Any]:
    """None for code 0."""
    known = np.array([None, *map(describe, range(1, codes.max(initial=0) + 1))], object)
    found: NDArray[Any] = known[codes]
    return found


def frame(groups: NDArray[Any], columns: dict[str, Any]) -> Any:
    import pandas as pd

    return pd.DataFrame(columns, pd.Index(groups, name="group"))
