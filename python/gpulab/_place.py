"""Where a call works, and with which library's arrays."""

import sys
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _arrays

_DEFAULT_STREAM = 1  # DLPack's number for it.
_NO_CHANGE = nullcontext()


@cache
def _from_torch(dtype: object) -> np.dtype[Any]:
    return np.dtype(str(dtype).removeprefix("torch."))


@cache
def _to_torch(dtype: np.dtype[Any]) -> Any:
    return getattr(sys.modules["torch"], dtype.name)


def _plain(tensor: Any) -> Any:
    """With no gradient, and no sign that is yet to be applied."""
    return tensor.detach().resolve_neg() if tensor.requires_grad or tensor.is_neg() else tensor


class Place:
    """That of one of the caller's arrays. CuPy's and PyTorch's stay as they are, unless the CPU is
    asked for and they are on a GPU. All else becomes NumPy's.

    With `reads_only`, any library's GPU arrays stay, since no others have to be made.
    """

    def __init__(self, like: Any, device: str, reads_only: bool = False) -> None:
        self._like = like
        self.library: Any = np
        self.on_gpu = self._is_torch = False
        self.where = (_arrays.number_of(device), -1, 0)
        if type(like) is np.ndarray:
            return
        gpu, own = _arrays.gpu_of(like), _arrays.library_of(like)
        is_torch = own is sys.modules.get("torch")
        if gpu is not None and device != "cpu" and (own is not np or reads_only):
            self.library, self.on_gpu, self._is_torch = own, True, is_torch
            self.where = (self.where[0], gpu, self._current_stream(gpu))
        elif is_torch and like.device.type == "cpu" and not reads_only:
            self.library, self._is_torch = own, True

    def _current_stream(self, gpu: int) -> int:
        if self.library is np:
            return 0
        if self._is_torch:  # As Triton asks for it. Making a Stream takes as long as a launch.
            return int(self.library._C._cuda_getCurrentRawStream(gpu))
        return int(self.library.cuda.get_current_stream(gpu).ptr)

    def current(self) -> AbstractContextManager[object]:
        """Makes the GPU CuPy's current one. The methods below need that."""
        if self.library is np or self._is_torch:
            return _NO_CHANGE
        context: AbstractContextManager[object] = self._like.device
        return context

    def take(self, values: Any, name: str) -> Any:
        """Real numbers of any shape, as an array of this place."""
        if self.library is np:
            return _arrays.numbers(values, name)
        if self._is_torch:
            values = _plain(values)
            values = values.float() if values.dtype == self.library.bfloat16 else values
        if self.dtype_of(values).kind not in "fiub":
            raise TypeError(f"{name} must hold real numbers, not {values.dtype}")
        return values

    def dtype_of(self, array: Any) -> np.dtype[Any]:
        dtype: np.dtype[Any] = _from_torch(array.dtype) if self._is_torch else array.dtype
        return dtype

    def packed(self, array: Any, dtype: DTypeLike) -> Any:
        """In C order and of that type. It is copied only if it must be."""
        if self._is_torch:
            own = _to_torch(np.dtype(dtype))
            return (array if array.dtype is own else array.to(own)).contiguous()
        return self.library.asarray(array, dtype, order="C")

    def _options(self, dtype: DTypeLike) -> dict[str, Any]:
        if self._is_torch:
            return {"dtype": _to_torch(np.dtype(dtype)), "device": self._like.device}
        return {"dtype": dtype}

    def empty(self, shape: tuple[int, ...], dtype: DTypeLike) -> Any:
        return self.library.empty(shape, **self._options(dtype))

    def arange(self, size: int, dtype: DTypeLike) -> Any:
        return self.library.arange(size, **self._options(dtype))

    def handle(self, array: Any) -> object:
        """For the compiled part. Any work that is queued on the array comes before the stream's."""
        if array is None or type(array) is np.ndarray:
            return array
        if _arrays.is_torch(array):
            array = _plain(array)
            if self._is_torch:  # The call is on its stream, and __dlpack__ takes long to see that.
                return self.library.to_dlpack(array)
        return array.__dlpack__(stream=(self.where[2] or _DEFAULT_STREAM) if self.on_gpu else None)

    def give(self, result: Any) -> Any:
        """A result as an array of the caller's kind, on the caller's device."""
        if type(result) is not np.ndarray or (own := _arrays.library_of(self._like)) is np:
            return result
        if _arrays.is_torch(self._like):
            return own.from_numpy(result).to(self._like.device)
        with self._like.device:
            return own.asarray(result)


def vectors(x: Any, y: Any, weights: Any, device: str) -> tuple[list[Any], Place]:
    """x, y and the weights or None, each at its own stride and of its own type."""
    given = {"x": x, "y": y} | ({} if weights is None else {"weights": weights})
    gpus = {name: _arrays.gpu_of(values) for name, values in given.items()}
    if device != "cpu" and len(set(gpus.values())) > 1:
        where = ", ".join(
            f"{name} is on {'the host' if gpu is None else f'GPU {gpu}'}"
            for name, gpu in gpus.items()
        )
        raise ValueError(f"the arrays must be in one place, but {where}")
    place = Place(x, device, reads_only=True)
    prepare = _arrays.flatten if place.on_gpu else _arrays.on_host
    return [*(prepare(values, name) for name, values in given.items()), None][:3], place
