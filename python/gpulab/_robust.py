"""Robust regressions: one for each group of rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _core, _labels
from ._arrays import Data, Device

Method: TypeAlias = Literal["auto", "trimmed-gd", "lts", "huber", "ols"]

_METHODS = ("auto", "trimmed-gd", "lts", "huber", "ols")
_FIGURES = ("coefficients", "stderr", "p_values", "r2", "scale")
# Ctrl-C and progress come between batches of groups. A GPU needs large ones.
_ROWS_AT_ONCE = 2**17
_ROWS_AT_ONCE_FOR_GPU = 2**22


@dataclass(frozen=True, eq=False)
class RobustGroupFits:
    """All but `terms` and `outliers` have a row or an element for each of `groups`."""

    groups: NDArray[Any]
    """The labels, sorted."""
    terms: list[str]
    """The names of the next three's columns. The first is the intercept, even if that is 0."""
    coefficients: NDArray[np.float64]
    stderr: NDArray[np.float64]
    """NaN, as are `p_values` and `r2`, unless the method is "auto" or "ols"."""
    p_values: NDArray[np.float64]
    r2: NDArray[np.float64]
    scale: NDArray[np.float64]
    """The standard deviation of the inliers' noise."""
    n: NDArray[np.int64]
    dropped: NDArray[np.int64]
    outlier_count: NDArray[np.int64]
    outliers: NDArray[np.int64]
    """The positions of all the groups' outliers among the rows, in rising order."""
    warning: NDArray[Any]
    """None, or why the fit may not be the one that is wanted."""
    error: NDArray[Any]
    """None, or why the group has no fit. Its figures are then NaN."""
    device: Literal["cpu", "gpu"]

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each group."""
        columns = {
            f"{term}{ending}": values[:, i]
            for ending, values in (
                ("", self.coefficients),
                ("_stderr", self.stderr),
                ("_p", self.p_values),
            )
            for i, term in enumerate(self.terms)
        }
        for name in ("r2", "scale", "n", "dropped", "outlier_count", "warning", "error"):
            columns[f"fit_{name}" if name in columns else name] = getattr(self, name)
        return _labels.frame(self.groups, columns)


def options_of(
    method: Any, degree: Any, seed: Any, intercept: Any, device: Any
) -> tuple[int, int, int, bool, int]:
    """As the compiled part takes them."""
    if method not in _METHODS:
        raise ValueError(f"method must be one of {', '.join(_METHODS)}, not {method!r}")
    return (
        _METHODS.index(method),
        _arrays.whole(degree, "degree", 0, 20),
        _arrays.whole(seed, "seed", 0, 2**64 - 1),
        not _arrays.truth(intercept, "intercept"),
        _arrays.number_of(device),
    )


def doubles(values: Any, name: str) -> Any:
    """A vector, or None for None."""
    return (
        None if values is None else np.ascontiguousarray(_arrays.on_host(values, name), np.float64)
    )


def _terms(x: Any, count: int, degree: int) -> list[str]:
    given = getattr(x, "columns", [x.name] if hasattr(x, "to_frame") and x.name else [])
    names = ["intercept_" if name == "intercept" else str(name) for name in given]
    if count > 1:
        return ["intercept", *(names or (f"x{i}" for i in range(count)))]
    name = names[0] if names else "x"
    return [
        "intercept",
        *(name if power == 1 else f"{name}^{power}" for power in range(1, degree + 1)),
    ]


def _fit_groups(
    x: Any,
    y: Any,
    groups: Any,
    weights: Any,
    drop_nan: bool,
    options: tuple[int, int, int, bool, int],
    progress: Callable[[int, int], object] | None,
) -> dict[str, Any]:
    x = _arrays.numbers(x, "x")
    if x.ndim > 2:
        raise ValueError(f"x must be a vector or a matrix, but its shape is {x.shape}")
    x, y, weights = np.atleast_2d(x.T), doubles(y, "y"), doubles(weights, "weights")
    for name, values in (("y", y), ("weights", weights)):
        if values is not None and len(values) != x.shape[1]:
            raise ValueError(
                f"x has {x.shape[1]} rows and {name} has {len(values)}; "
                "they must be the same length"
            )
    labels, codes = _labels.number(groups, len(y), drop_nan)
    has_nan = np.zeros(len(labels) + 1, bool)
    if not drop_nan:
        has_nan[
            codes[np.isnan(x).any(0) | np.isnan(y) | np.isnan(y if weights is None else weights)]
        ] = True

    order = np.argsort(codes, kind="stable")
    starts = np.searchsorted(codes[order], np.arange(len(labels) + 1))
    may_use_gpu = (
        len(y) > _ROWS_AT_ONCE
        and options[-1] != _arrays.number_of("cpu")
        and not _core.why_no_gpu()
    )
    at_once = _ROWS_AT_ONCE_FOR_GPU if may_use_gpu else _ROWS_AT_ONCE
    parts: list[dict[str, Any]] = []
    first = 0
    while first < len(labels) or not parts:
        # Even large groups go several at a time, so that each core has one.
        last = min(
            max(int(np.searchsorted(starts, starts[first] + at_once)), first + 32), len(labels)
        )
        rows = order[starts[first] : starts[last]]
        part = _core.fit_robustly(
            np.ascontiguousarray(x[:, rows], np.float64),
            y[rows],
            None if weights is None else weights[rows],
            codes[rows] - np.uint32(first),
            last - first,
            *options,
        )
        parts.append(part | {"outliers": rows[part["outliers"]]})
        first = last
        if progress is not None:
            progress(last, len(labels))

    names = (*_FIGURES, "n", "dropped", "status", "doubt", "outliers")
    found: dict[str, Any] = {name: np.concatenate([part[name] for part in parts]) for name in names}
    status = found.pop("status")
    for name in _FIGURES:
        found[name][has_nan[:-1] | (status != 0)] = np.nan
    found["error"] = _labels.sentences(status, _core.describe_robust)
    found["error"][has_nan[:-1]] = "a value is NaN"
    found["warning"] = _labels.sentences(found.pop("doubt") * ~has_nan[:-1], _core.describe_doubt)
    found["outliers"] = np.sort(found["outliers"][~has_nan[codes[found["outliers"]]]])
    found["outlier_count"] = np.bincount(codes[found["outliers"]], minlength=len(labels))
    return found | {
        "groups": labels,
        "device": "gpu" if any(part["used_gpu"] for part in parts) else "cpu",
    }


def robust_groups(
    x: Data | str | list[str],
    y: Data | str,
    groups: Data | str,
    *,
    data: Any = None,
    weights: Data | str | None = None,
    intercept: bool = True,
    degree: int = 1,
    method: Method = "auto",
    seed: int = 565,
    drop_nan: bool = False,
    progress: Callable[[int, int], object] | None = None,
    device: Device = "auto",
) -> RobustGroupFits:
    """A robust regression for each distinct label in `groups`, all at once.

    Args:
        x: A vector, or a matrix with a column for each of up to 63 predictors.
        degree: Of a polynomial in one predictor.
        method: "auto" is an MM-estimate, which bears almost half the rows being wrong.
        progress: Called now and then with the groups that are done, and their number. On Dask, use
            its dashboard instead.
        device: "auto" takes the GPU for so many groups that it is faster. GPU arrays are read by
            way of the host.

    The others are as for `regress_groups`. A group that has no fit says why in `error`.
    """
    _arrays.check_options(intercept, drop_nan, device)
    options = options_of(method, degree, seed, intercept, device)
    x, y, groups, weights = _labels.columns_of(data, x, y, groups, weights)
    if any(map(_arrays.is_dask, (x, y, groups, weights))):
        from ._dask_groups import fit_by_group

        found = fit_by_group(_fit_groups, x, y, groups, weights, bool(drop_nan), options, None)
    else:
        found = _fit_groups(x, y, groups, weights, bool(drop_nan), options, progress)
    predictors = found["coefficients"].shape[1] - 1 if degree == 1 else 1
    return RobustGroupFits(terms=_terms(x, predictors, degree), **found)
