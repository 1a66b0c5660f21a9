"""From what a caller passes to arrays that the compiled part can read, copying only if it must."""

import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any, Literal, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray


class _HasDLPack(Protocol):
    def __dlpack_device__(self) -> Any: ...


Data: TypeAlias = ArrayLike | Sequence[float | None] | _HasDLPack
Device: TypeAlias = Literal["auto", "cpu", "gpu"]

_NAMES = ("x", "y", "weights")
_READABLE = frozenset(np.dtype(code) for code in "fd?bhilqBHILQ")
_BOOLS = (bool, np.bool_)
_PLAIN_OBJECTS = frozenset((float, int, bool, type(None), np.float64, np.float32, np.int64))
_DLPACK_CUDA = (2, 13)  # Device memory, and managed memory.
_DEFAULT_STREAM = 1  # DLPack's number for it.


def check_options(intercept: object, drop_nan: object, device: object) -> None:
    if not isinstance(intercept, _BOOLS) or not isinstance(drop_nan, _BOOLS):
        raise TypeError("intercept and drop_nan must be True or False")
    if not isinstance(device, str) or device not in ("auto", "cpu", "gpu"):
        raise ValueError(f"device must be 'auto', 'cpu' or 'gpu', not {device!r}")


def is_dask(values: object) -> bool:
    return type(values).__module__.startswith("dask") and hasattr(values, "__dask_graph__")


def _is_torch(values: object) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(values, torch.Tensor)


def gpu_of(values: Any) -> int | None:
    """The number of the GPU that holds the array, if one does."""
    if type(values) is np.ndarray or not hasattr(type(values), "__dlpack_device__"):
        return None
    try:
        kind, number = values.__dlpack_device__()
    except (TypeError, BufferError):  # PyArrow's answer for an array with gaps.
        return None
    return int(number) if kind in _DLPACK_CUDA else None


def flatten(values: Any, name: str) -> Any:
    """An n x 1 column as a vector. Works on any library's array."""
    shape = tuple(values.shape)
    if len(shape) == 1:
        return values
    if len(shape) == 2 and shape[1] == 1:
        return values[:, 0]
    raise ValueError(f"{name} must be a vector or an n x 1 column, but its shape is {shape}")


def to_numpy(values: Any, name: str) -> NDArray[Any]:
    """A vector of any element type, in host memory."""
    if _is_torch(values):
        values = values.detach().cpu().resolve_neg()
    elif gpu_of(values) is not None and hasattr(values, "get"):
        values = values.get()
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} must be a vector of numbers: {error}") from None
    if array.ndim == 0:
        raise TypeError(f"{name} must be an array or a list, not {type(values).__name__}")
    vector: NDArray[Any] = flatten(array, name)
    return vector


def is_missing(value: Any) -> bool:
    """None, NaN, or pandas' NA, which has no truth value."""
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def _from_objects(array: NDArray[Any], name: str) -> NDArray[Any]:
    def number(value: Any) -> float:
        if isinstance(value, str | bytes) or np.ndim(value) != 0 or np.iscomplexobj(value):
            raise TypeError
        return np.nan if is_missing(value) else float(value)

    if _PLAIN_OBJECTS.issuperset(map(type, array)):
        with suppress(OverflowError):
            return array.astype(np.float64)
    numbers = np.empty(len(array))
    for index, value in enumerate(array):
        try:
            numbers[index] = number(value)
        except TypeError:
            raise TypeError(f"{name}[{index}] is {value!r}, not a real number") from None
        except OverflowError:
            raise ValueError(f"{name}[{index}] is too large for a 64-bit float") from None
    return numbers


def on_host(values: Any, name: str) -> NDArray[Any]:
    plain = type(values) is np.ndarray and values.ndim == 1
    array: NDArray[Any] = values if plain else to_numpy(values, name)
    if array.dtype not in _READABLE or not array.flags.aligned:
        if array.dtype.kind == "O":
            array = _from_objects(array, name)
        elif array.dtype.kind in "fiub":
            array = array.astype(np.float64)
        else:
            hint = "; divide a time span by its unit" if array.dtype.kind in "mM" else ""
            raise TypeError(f"{name} must hold real numbers, not {array.dtype}{hint}")
    if not plain and isinstance(values, np.ma.MaskedArray):
        array = np.where(np.ma.getmaskarray(values).reshape(array.shape), np.nan, array)
    return array


def on_its_gpu(values: Any) -> AbstractContextManager[object]:
    """Makes the array's GPU the current one of its library, and so that GPU's stream too."""
    if _is_torch(values):
        context: AbstractContextManager[object] = sys.modules["torch"].cuda.device(values.device)
        return context
    device = getattr(values, "device", None)
    return device if isinstance(device, AbstractContextManager) else nullcontext()


def capsule(values: Any) -> object:
    """The array's library makes the default stream wait for its own current one."""
    with on_its_gpu(values):
        plain = values.detach().resolve_neg() if _is_torch(values) else values
        return plain.__dlpack__(stream=_DEFAULT_STREAM)


def vectors(x: Any, y: Any, weights: Any, device: str) -> tuple[list[Any], bool]:
    """x, y and any weights, and whether they are on a GPU. If not, they are NumPy arrays."""
    given = (x, y) if weights is None else (x, y, weights)
    places = [gpu_of(values) for values in given]
    if device == "cpu" or places.count(None) == len(places):
        return [on_host(values, name) for values, name in zip(given, _NAMES, strict=False)], False
    if places.count(places[0]) != len(places):
        where = ", ".join(
            f"{name} is on {'the host' if place is None else f'GPU {place}'}"
            for name, place in zip(_NAMES, places, strict=False)
        )
        raise ValueError(f"the arrays must be in one place, but {where}")
    return [flatten(values, name) for values, name in zip(given, _NAMES, strict=False)], True
