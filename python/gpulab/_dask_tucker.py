"""Tucker on Dask. Each factor comes from a Gram matrix, which the workers sum over their slabs."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._dask_tensor import Spread
from ._models import Progress

if TYPE_CHECKING:
    from ._dense import _Found


def _shrunk(slab: Any, factors: list[Any]) -> Any:
    """Along each mode that has a factor."""
    for mode, factor in enumerate(factors):
        if factor is not None:
            slab = np.moveaxis(np.tensordot(slab, factor, (mode, 0)), -1, mode)
    return slab


def _unfolded(slab: Any, factors: list[Any], mode: int, right: Any = None) -> Any:
    rows = np.moveaxis(_shrunk(slab, factors), mode, 0)
    rows = rows.reshape(len(rows), -1).astype(np.float64)
    return rows if right is None else rows @ np.asarray(right, like=rows)


def _gram(slab: Any, factors: list[Any], mode: int, of_columns: bool) -> Any:
    rows = _unfolded(slab, factors, mode)
    return rows.T @ rows if of_columns else rows @ rows.T


def _misfit(slab: Any, factors: list[Any], core: Any) -> Any:
    model = _shrunk(
        np.asarray(core.astype(slab.dtype), like=slab), [factor.T for factor in factors]
    )
    return np.square(slab - model, dtype=np.float64).sum()


def _leading(
    x: Spread, factors: list[Any], mode: int, most: int, allowance: float | None
) -> tuple[NDArray[Any], float]:
    """The leading vectors of the mode, as the other factors shrink it, and the squares left out."""
    others = [None if m == mode else factor for m, factor in enumerate(factors)]
    sizes = [size if f is None else f.shape[1] for size, f in zip(x.shape, others, strict=True)]
    width = math.prod(sizes) // sizes[mode]
    # The slabs' axis may be very long. Its vectors then follow from those of the other side.
    is_tall = mode == x.axis and width < sizes[mode]
    if is_tall or (mode != x.axis and others[x.axis] is None):
        squares, vectors = np.linalg.eigh(x.total(_gram, others, mode, is_tall))
        squares, vectors = np.maximum(squares[::-1], 0), vectors[:, ::-1]
    else:
        unfolding = (x.stacked if mode == x.axis else x.total)(_unfolded, others, mode)
        vectors, values, _ = np.linalg.svd(unfolding, full_matrices=False)
        squares = values**2
    left_out = np.append(np.cumsum(squares[::-1])[::-1], 0)
    rank = min(most, len(squares), width)
    if allowance is not None:
        rank = max(1, min(rank, int(np.argmax(left_out <= allowance))))
    vectors = vectors[:, :rank]
    if is_tall:
        vectors = np.linalg.qr(x.stacked(_unfolded, others, mode, vectors))[0]
    signs = np.sign(vectors[np.abs(vectors).argmax(0), np.arange(rank)])
    return vectors * signs, float(left_out[rank])


def compress(x: Spread, ranks: list[int], tolerance: float | None) -> list[Any]:
    """The factors of the sequentially truncated HOSVD, which takes the slabs' axis last."""
    factors: list[Any] = [None] * len(x.shape)
    order = sorted(range(len(x.shape)), key=lambda mode: (mode == x.axis, x.shape[mode]))
    budget = (tolerance or 0) ** 2 * x.squares
    for done, mode in enumerate(order):
        allowance = None if tolerance is None else max(budget, 0) / (len(order) - done)
        factors[mode], left_out = _leading(x, factors, mode, ranks[mode], allowance)
        budget -= left_out
    return factors


def core_of(x: Spread, factors: list[Any]) -> NDArray[Any]:
    return x.total(_shrunk, factors)


def tucker(
    x: Spread,
    ranks: list[int],
    tolerance: float | None,
    iterations: int,
    stop: float,
    progress: Progress,
) -> "_Found":
    modes = len(x.shape)
    if len(ranks) not in (0, 1, modes) or not (ranks or tolerance is not None):
        raise ValueError(
            f"this tensor takes a tolerance, 1 rank or {modes}, and was given {len(ranks)}"
        )
    finest = 1e-5 if x.dtype is np.float32 else 1e-6  # A Gram matrix squares the singular values.
    if tolerance is not None and tolerance < finest:
        raise ValueError(f"for this Dask array, the tolerance must be at least {finest}")
    ranks = list(map(min, ranks * (modes // len(ranks)) if ranks else x.shape, x.shape))
    # A rank above the product of the others could add nothing.
    factors = compress(x, [min(rank, math.prod(ranks) // rank) for rank in ranks], tolerance)
    done, error = 0, math.inf
    while True:
        core = core_of(x, factors)
        before, error = error, x.error_for(float(x.total(_misfit, factors, core)))
        if done > 0 and progress is not None:
            progress(done, error)
        converged = iterations == 0 or before - error <= stop
        if converged or done == iterations:
            arrays = [np.ascontiguousarray(array, x.dtype) for array in (core, *factors)]
            return arrays, error, done, converged, x.device
        for mode in range(modes):
            factors[mode], _ = _leading(x, factors, mode, factors[mode].shape[1], None)
        done += 1
