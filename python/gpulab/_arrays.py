"""Checks of what a caller passes, and from that to NumPy's arrays, copying only if it must."""

import operator
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray


class _HasDLPack(Protocol):
    def __dlpack_device__(self) -> Any: ...


Data: TypeAlias = ArrayLike | Sequence[float | None] | _HasDLPack
Device: TypeAlias = Literal["auto", "cpu", "gpu"]

_DEVICES = ("auto", "cpu", "gpu")
_READABLE = frozenset(np.dtype(code) for code in "fd?bhilqBHILQ")
_BOOLS = (bool, np.bool_)
_PLAIN_OBJECTS = frozenset((float, int, bool, type(None), np.float64, np.float32, np.int64))
_DLPACK_CUDA = (2, 13)  # Device memory, and managed memory.


def check_options(intercept: object, drop_nan: object, device: object) -> None:
    truth(intercept, "intercept")
    truth(drop_nan, "drop_nan")
    number_of(device)


def truth(value: object, name: str) -> bool:
    if not isinstance(value, _BOOLS):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def number_of(device: object) -> int:
    """As a GpuLab::Device."""
    if not isinstance(device, str) or device not in _DEVICES:
        raise ValueError(f"device must be 'auto', 'cpu' or 'gpu', not {device!r}")
    return _DEVICES.index(device)


def whole(value: Any, name: str, least: int = 1, most: int = 2**32 - 1) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}, and is {number}")
    return number


def is_dask(values: object) -> bool:
    return type(values).__module__.startswith("dask") and hasattr(values, "__dask_graph__")


def is_torch(values: object) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(values, torch.Tensor)


def library_of(values: object) -> Any:
    """PyTorch or CuPy for their arrays, and NumPy for all else."""
    cupy = sys.modules.get("cupy")
    if cupy is not None and isinstance(values, cupy.ndarray):
        return cupy
    return sys.modules["torch"] if is_torch(values) else np


def gpu_of(values: Any) -> int | None:
    """The number of the GPU that holds the array, if one does."""
    if type(values) is np.ndarray or not hasattr(type(values), "__dlpack_device__"):
        return None
    if is_torch(values):  # Its __dlpack_device__ is slow.
        return int(values.get_device()) if values.is_cuda else None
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
    """Of any element type, in host memory."""
    if is_dask(values):
        raise TypeError(f"{name} is Dask's, which this call does not take; call compute() on it")
    if is_torch(values):
        values = values.detach().cpu().resolve_neg()
        values = values.float() if values.dtype == sys.modules["torch"].bfloat16 else values
    elif gpu_of(values) is not None and hasattr(values, "get"):
        values = values.get()
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} must be a vector of numbers, or an array: {error}") from None
    if array.ndim == 0:
        raise TypeError(f"{name} must be an array or a list, not {type(values).__name__}")
    return array


def is_missing(value: Any) -> bool:
    """None, NaN, or pandas' NA, which has no truth value."""
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def _from_objects(array: NDArray[Any], name: str) -> NDArray[Any]:
    def number(value: Any) -> float:
        if isinstance(value, str | bytes) or np.ndim(value) != 0 or np.iscomplexobj(value):
            raise TypeError
        return np.nan if is_missing(value) else float(value)

    types = set(map(type, array))
    if types <= {int, np.int64}:
        with suppress(OverflowError):
            return array.astype(np.int64)
    if types <= _PLAIN_OBJECTS:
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


def numbers(values: Any, name: str) -> NDArray[Any]:
    """Real numbers of any shape, in host memory. What is missing or masked becomes NaN."""
    array: NDArray[Any] = values if type(values) is np.ndarray else to_numpy(values, name)
    if array.dtype not in _READABLE or not array.flags.aligned:
        if array.dtype.kind == "O":
            array = _from_objects(array.ravel(), name).reshape(array.shape)
        elif array.dtype.kind in "fiub":
            native = array.dtype.newbyteorder("=")
            array = array.astype(native if native.itemsize <= 8 else np.float64)
        else:
            hint = "; divide a time span by its unit" if array.dtype.kind in "mM" else ""
            raise TypeError(f"{name} must hold real numbers, not {array.dtype}{hint}")
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        array = np.where(np.ma.getmaskarray(values), np.nan, array)
    return array


def on_host(values: Any, name: str) -> NDArray[Any]:
    """A vector of them, of a type that the line fits read."""
    vector: NDArray[Any] = flatten(numbers(values, name), name)
    return vector.astype(np.float64) if vector.dtype.char == "e" else vector
