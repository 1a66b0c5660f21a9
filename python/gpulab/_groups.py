"""A line for each group of points."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _core, _labels
from ._arrays import Data, Device
from ._place import vectors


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

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each group."""
        columns = {name: v for name, v in vars(self).items() if name not in ("groups", "device")}
        return _labels.frame(self.groups, columns)


def _fit_groups(
    x: Any, y: Any, groups: Any, weights: Any, intercept: bool, drop_nan: bool, device: str
) -> dict[str, Any]:
    arrays, place = vectors(x, y, weights, device)
    for name, values in zip(("y", "weights"), arrays[1:], strict=True):
        if values is not None and len(values) != len(arrays[0]):
            raise ValueError(
                f"x has {len(arrays[0])} values and {name} has {len(values)}; "
                "they must be the same length"
            )
    labels, codes = _labels.number(groups, len(arrays[0]), drop_nan)
    with place.current():
        if place.on_gpu and (codes[1:] < codes[:-1]).any():
            order = np.argsort(codes, kind="stable")
            arrays = [None if values is None else values[order] for values in arrays]
        x, y, weights = map(place.handle, arrays)
    found = _core.fit_lines(
        x, y, weights, codes, len(labels) + 1, drop_nan, not intercept, place.where
    )
    found = {name: column[:-1] for name, column in found.items()}
    found["error"] = _labels.sentences(found.pop("status"), _core.describe_line)
    return found | {"groups": labels, "device": "gpu" if place.on_gpu or device == "gpu" else "cpu"}


def regress_groups(
    x: Data | str,
    y: Data | str,
    groups: Data | str,
    *,
    data: Any = None,
    weights: Data | str | None = None,
    intercept: bool = True,
    drop_nan: bool = False,
    device: Device = "auto",
) -> GroupFits:
    """`regress` for each distinct label in `groups`, which has one for each point, in any order.

    With `data`, a pandas or Dask DataFrame, the other four are names of its columns. `drop_nan`
    leaves out points with a missing label too. A group that has no fit raises nothing, and says why
    in `error`. GPU arrays are copied, on the GPU, unless the labels are sorted.
    """
    _arrays.check_options(intercept, drop_nan, device)
    x, y, groups, weights = _labels.columns_of(data, x, y, groups, weights)
    options = (bool(intercept), bool(drop_nan), device)
    if any(map(_arrays.is_dask, (x, y, groups, weights))):
        from ._dask_groups import fit_by_group

        return GroupFits(**fit_by_group(_fit_groups, x, y, groups, weights, *options))
    return GroupFits(**_fit_groups(x, y, groups, weights, *options))
