"""A tensor that stays on Dask's workers, in slabs along one axis."""

import importlib.util
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Literal

import dask
import dask.array
import numpy as np
from numpy.typing import NDArray

from . import _arrays, _core


def _settle(slab: Any, device: str) -> Any:
    """As floats, and on the worker's GPU if it has one and CuPy. Half of that stays free."""
    if _arrays.gpu_of(slab) is None or device == "cpu":
        slab = _arrays.numbers(slab, "x")
    slab = slab.astype(
        np.float32 if slab.dtype == np.float32 else np.float64, order="C", copy=False
    )
    if device == "cpu":
        return slab
    why_not = _core.why_no_gpu() if importlib.util.find_spec("cupy") else "the worker has no CuPy"
    if why_not and device == "gpu":
        raise RuntimeError(f"device='gpu' needs a GPU: {why_not}")
    if not why_not:
        import cupy

        free, total = cupy.cuda.runtime.memGetInfo()
        if device == "gpu" or free - slab.nbytes > max(total / 2, 8 * slab.nbytes):
            return cupy.asarray(slab)
    return slab


def _on_slab(work: Callable[..., Any], slab: Any, factors: list[Any], *more: Any) -> Any:
    beside = [
        None if f is None else _arrays.library_of(slab).asarray(f, slab.dtype) for f in factors
    ]
    result = work(slab, beside, *more)
    return np.asarray(result.get() if hasattr(result, "get") else result, np.float64)


def _survey(slab: Any, _: list[Any]) -> Any:
    squares = np.square(slab, dtype=np.float64).sum()
    return [float(squares), bool(slab.any()), _arrays.gpu_of(slab) is not None]


class Spread:
    """On a cluster the slabs are kept between passes, in memory or on the workers' disks. Dask
    makes those of a lost worker again."""

    def __init__(self, x: Any, mask: Any, device: str) -> None:
        if not isinstance(x, dask.array.Array):
            raise TypeError(f"x must be a Dask array, not {type(x).__name__}")
        if not 3 <= x.ndim <= 8 or not x.size > 0:
            raise ValueError(
                f"a tensor has 3 to 8 axes of known sizes above 0, but x's shape is {x.shape}"
            )
        cut = [axis for axis, count in enumerate(x.numblocks) if count > 1]
        if len(cut) > 1:
            raise ValueError(f"x is chunked along the axes {cut}; rechunk it along just one")
        self.shape: tuple[int, ...] = x.shape
        self.axis = cut[0] if cut else 0
        self.dtype = np.float32 if x.dtype == np.float32 else np.float64
        ends = np.cumsum(x.chunks[self.axis])
        pieces = zip(x.to_delayed().ravel(), x.chunks[self.axis], ends, strict=True)
        kept = [(piece, slice(end - size, end)) for piece, size, end in pieces if size > 0]
        self._rows = [rows for _, rows in kept]
        self._slabs = [dask.delayed(_settle)(piece, device) for piece, _ in kept]
        with suppress(ImportError, ValueError):  # Without a cluster, each pass makes them anew.
            from distributed import default_client

            self._slabs = default_client().persist(self._slabs)

        squares, has_entries, on_gpu = self.total(_survey, [None] * x.ndim)
        if mask is not None or np.isnan(squares):
            raise ValueError("a Dask array may have no mask, and no NaN")
        if has_entries and not (
            1e-30 < squares < 1e30 if self.dtype is np.float32 else 1e-150 < squares < 1e150
        ):
            raise ValueError(f"x's squares add up to {squares:.3g}; scale it nearer to 1")
        self.squares = float(squares)
        self.device: Literal["cpu", "gpu"] = "gpu" if on_gpu else "cpu"

    def _each(self, work: Callable[..., Any], factors: Sequence[Any], *more: Any) -> list[Any]:
        """work(slab, factors, *more), where a slab gets just its own rows of its axis' factor."""
        tasks = []
        for slab, rows in zip(self._slabs, self._rows, strict=True):
            own = [
                f[rows] if mode == self.axis and f is not None else f
                for mode, f in enumerate(factors)
            ]
            tasks.append(dask.delayed(_on_slab)(work, slab, own, *more))
        return tasks

    def total(
        self, work: Callable[..., Any], factors: Sequence[Any], *more: Any
    ) -> NDArray[np.float64]:
        parts = self._each(work, factors, *more)
        while len(parts) > 1:
            parts = [dask.delayed(sum)(parts[i : i + 8]) for i in range(0, len(parts), 8)]
        return np.asarray(parts[0].compute())

    def stacked(
        self, work: Callable[..., Any], factors: Sequence[Any], *more: Any
    ) -> NDArray[np.float64]:
        """For work that gives a row for each of the slab's own."""
        return np.concatenate(dask.compute(*self._each(work, factors, *more)))

    def error_for(self, squares: float) -> float:
        return float(np.sqrt(max(squares, 0) / self.squares)) if self.squares else 0.0
