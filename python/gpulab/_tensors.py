"""CP, Tucker and the tensor train."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import numpy as np

from . import _arrays, _load
from ._arrays import Data, Device
from ._matrices import floats
from ._models import CpResult, Progress, TrainResult, TuckerResult
from ._place import Place

if TYPE_CHECKING:
    from ._dense import _Found

_Result = TypeVar("_Result", CpResult, TuckerResult, TrainResult)
_FINEST_FOR_FLOATS = 1e-5


def _result(kind: type[_Result], found: "_Found", place: Place) -> _Result:
    arrays = [place.give(array) for array in found[0]]
    result = kind(arrays if kind is TrainResult else [arrays[0], arrays[1:]])
    result.error, result.iterations, result.converged, result.device = found[1:]
    return result


def _ranks(rank: int | Sequence[int] | None) -> list[int]:
    given = [] if rank is None else rank if isinstance(rank, Iterable) else [rank]
    return [_arrays.whole(each, "rank") for each in given]


def _fraction(value: Any, name: str) -> float:
    if not isinstance(value, int | float | np.number):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not 0 <= float(value) < 1:
        raise ValueError(f"{name} must be from 0 to below 1, and is {value}")
    return float(value)


def _tensor(place: Place, x: Any, mask: Any = None, tolerance: float | None = None) -> Any:
    tensor = floats(place, x, "x", tolerance is not None and tolerance < _FINEST_FOR_FLOATS)
    if mask is None:
        return tensor
    is_beside = (
        _arrays.library_of(mask) is place.library
        and (_arrays.gpu_of(mask) is not None) == place.on_gpu
    )
    if place.library is not np and not is_beside:
        mask = place.give(_arrays.numbers(mask, "mask").copy())
    observed = place.take(mask, "mask")
    if tuple(observed.shape) != tuple(tensor.shape):
        raise ValueError(
            f"the mask's shape is {tuple(observed.shape)}, and x's {tuple(tensor.shape)}"
        )
    return place.packed(
        place.library.where(observed > 0, tensor, float("nan")), place.dtype_of(tensor)
    )


def cp(
    x: Data,
    rank: int,
    non_negative: bool = False,
    *,
    mask: Data | None = None,
    iterations: int = 2000,
    stop: float = 1e-8,
    starts: int = 1,
    init: Literal["svd", "random"] = "svd",
    seed: int = 565,
    progress: Progress = None,
    device: Device = "auto",
) -> CpResult:
    """The CP (PARAFAC) decomposition, by alternating least squares.

    Args:
        x: A tensor of 3 to 8 axes. A NaN or a masked entry is missing, and has no say. A Dask array
            is chunked along one axis, and has no missing entries.
        rank: The components, up to 1024.
        non_negative: No factor gets a negative entry.
        mask: As TensorLy's: True where an entry is there.
        iterations: The most for each start.
        stop: An iteration that gains less fit than this is the last.
        starts: The best is kept. `init` is for the first; the others are random, from `seed`.
        progress: Called with the iteration's number and the error, after each.
    """
    if init not in ("svd", "random"):
        raise ValueError(f"init must be 'svd' or 'random', not {init!r}")
    options = (
        _arrays.whole(rank, "rank", 1, 1024),
        _arrays.truth(non_negative, "non_negative"),
        _arrays.whole(iterations, "iterations"),
        _fraction(stop, "stop"),
        _arrays.whole(starts, "starts"),
        init == "svd",
        _arrays.whole(seed, "seed", 0, 2**64 - 1),
        progress,
    )
    place = Place(x, device)
    if _arrays.is_dask(x):
        from . import _dask_cp, _dask_tensor

        return _result(CpResult, _dask_cp.cp(_dask_tensor.Spread(x, mask, device), *options), place)
    with place.current():
        tensor = place.handle(_tensor(place, x, mask))
        return _result(CpResult, _load.dense().cp(tensor, *options, place.where), place)


def tucker(
    x: Data,
    rank: int | Sequence[int] | None = None,
    *,
    tolerance: float | None = None,
    mask: Data | None = None,
    iterations: int = 0,
    stop: float = 1e-8,
    progress: Progress = None,
    device: Device = "auto",
) -> TuckerResult:
    """The Tucker decomposition, by the sequentially truncated HOSVD.

    Args:
        rank: The core's sizes: one for all axes, or one each.
        tolerance: Choose ranks that keep the error within this. `rank` then limits them.
        iterations: The most sweeps of HOOI, which improve the fit. With missing entries, which need
            `rank` and no tolerance, 0 stands for 500.

    The others are as for `cp`.
    """
    options = (
        _ranks(rank),
        None if tolerance is None else _fraction(tolerance, "tolerance"),
        _arrays.whole(iterations, "iterations", 0),
        _fraction(stop, "stop"),
        progress,
    )
    place = Place(x, device)
    if _arrays.is_dask(x):
        from . import _dask_tensor, _dask_tucker

        return _result(
            TuckerResult, _dask_tucker.tucker(_dask_tensor.Spread(x, mask, device), *options), place
        )
    with place.current():
        tensor = _tensor(place, x, mask, tolerance)
        return _result(
            TuckerResult, _load.dense().tucker(place.handle(tensor), *options, place.where), place
        )


def tt(
    x: Data,
    rank: int | Sequence[int] | None = None,
    *,
    tolerance: float | None = None,
    device: Device = "auto",
) -> TrainResult:
    """The tensor train of a tensor of 3 to 32 axes, by TT-SVD.

    `rank` is one for all the gaps between axes, or one each, with or without a 1 at each end.
    `tolerance` is as for `tucker`.
    """
    ranks = _ranks(rank)
    tolerance = None if tolerance is None else _fraction(tolerance, "tolerance")
    place = Place(x, device)
    with place.current():
        tensor = _tensor(place, x, None, tolerance)
        if len(ranks) == tensor.ndim + 1 and ranks[0] == ranks[-1] == 1:
            ranks = ranks[1:-1]
        return _result(
            TrainResult,
            _load.dense().tt(place.handle(tensor), ranks, tolerance, place.where),
            place,
        )


def core_consistency(x: Data, model: tuple[Any, Sequence[Any]]) -> float:
    """Of a CP model, as a percentage: near 100 if the rank suits the tensor, and far less, or
    negative, if it is too high. It runs on the CPU, and is NaN where rank ** x.ndim passes 2 ** 24.
    """
    place = Place(None, "cpu")
    weights, factors = model
    weights = np.ones(factors[0].shape[1]) if weights is None else weights
    consistency: float = _load.dense().core_consistency(
        floats(place, x, "x", True),
        floats(place, weights, "weights", True),
        [floats(place, factor, "a factor", True) for factor in factors],
    )
    return consistency
