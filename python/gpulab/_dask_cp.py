"""CP on Dask. The workers find each MTTKRP, which is a factor's size, and this process solves for
the factor."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _dask_tucker, _load
from ._dask_tensor import Spread
from ._models import Progress

if TYPE_CHECKING:
    from ._dense import _Found

_LARGEST_CORE = 2**22


def _mttkrp(slab: Any, factors: list[Any], mode: int) -> Any:
    # One matrix product takes the whole slab, along an axis that needs no copy of it.
    last = slab.ndim - 1
    far = max({0, last} - {mode}, key=lambda end: slab.shape[end])
    matrix = slab.reshape(len(slab), -1).T if far == 0 else slab.reshape(-1, slab.shape[last])
    axes = [axis for axis in range(slab.ndim) if axis != far]
    part = (matrix @ factors[far]).reshape(*(slab.shape[axis] for axis in axes), -1)
    for axis in [axis for axis in axes if axis != mode]:
        left = [other for other in axes if other != axis]
        part = np.einsum(part, [*axes, far], factors[axis], [axis, far], [*left, far])
        axes = left
    return part


def _misfit(slab: Any, factors: list[Any]) -> Any:
    rows = factors[0]
    for factor in factors[1:-1]:
        rows = (rows[:, None] * factor).reshape(-1, factor.shape[1])
    return np.square(slab.reshape(len(rows), -1) - rows @ factors[-1].T, dtype=np.float64).sum()


def _solve(factor: NDArray[Any], m: NDArray[Any], h: NDArray[Any], floor: float | None) -> Any:
    """Of factor @ h = m. With a floor, by coordinate descent, as the library does."""
    if floor is None:
        return factor + np.linalg.solve(h + 2.0**-39 * np.eye(len(h)), (m - factor @ h).T).T
    factor = factor.copy()
    for column in list(np.flatnonzero(np.diag(h) > 0)) * 20:
        step = (m[:, column] - factor @ h[:, column]) / h[column, column]
        factor[:, column] = np.maximum(factor[:, column] + step, floor)
    return factor


def _start(x: Spread, rank: int, from_svd: bool, seed: int, start: int) -> list[Any]:
    """As the library's: the components of the Tucker core, if that is small."""
    ranks = [min(rank, size) for size in x.shape]
    if not from_svd or start > 0 or math.prod(ranks) > _LARGEST_CORE:
        random = np.random.default_rng((seed, start))
        return [random.uniform(-1, 1, (size, rank)) for size in x.shape]
    bases = _dask_tucker.compress(x, ranks, None)
    core = np.ascontiguousarray(_dask_tucker.core_of(x, bases))
    _, *small = _load.dense().cp(core, rank, False, 2000, 1e-8, 4, True, seed, None, (1, -1, 0))[0]
    return [basis @ factor for basis, factor in zip(bases, small, strict=True)]


def _unit(factor: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    lengths = np.linalg.norm(factor, axis=0)
    return factor / np.where(lengths > 0, lengths, 1), lengths


def _iterate(
    x: Spread,
    start: list[Any],
    non_negative: bool,
    iterations: int,
    stop: float,
    progress: Progress,
) -> "_Found":
    floor = 1e-30 * math.sqrt(x.squares) if non_negative else None
    factors = [_unit(np.abs(factor) if non_negative else factor)[0] for factor in start]
    weights = np.zeros(factors[0].shape[1])

    def measure() -> float:
        return x.error_for(float(x.total(_misfit, [factors[0] * weights, *factors[1:]])))

    done, error, converged = 0, math.inf, False
    while not converged and done < iterations:
        for mode in range(len(factors)):
            h = math.prod(f.T @ f for other, f in enumerate(factors) if other != mode)
            m = (x.stacked if mode == x.axis else x.total)(_mttkrp, factors, mode)
            solved = _solve(factors[mode] * weights, m, np.asarray(h), floor)
            factors[mode], weights = _unit(solved)
        # The sweep gives the error as a difference of squares, which fails once the fit is close.
        before, error = error, x.error_for(x.squares - np.sum(solved * (2 * m - solved @ h)))
        is_measured = error < 1e-3 or x.dtype is np.float32
        if is_measured:
            error = measure()
        done, converged = done + 1, error == 0 or before - error <= stop
        if progress is not None:
            progress(done, error)

    # In the library's form: falling weights, and signs in the first factor.
    error, order = (error if is_measured else measure()), np.argsort(-weights, kind="stable")
    for factor in factors[1:]:
        signs = np.where(factor.sum(0) < 0, -1, 1)
        factor *= signs
        factors[0] *= signs
    arrays = [np.where(np.abs(f) < 1e-25, 0, f)[:, order] for f in factors]
    return (
        [np.ascontiguousarray(a, x.dtype) for a in (weights[order], *arrays)],
        error,
        done,
        converged,
        x.device,
    )


def cp(
    x: Spread,
    rank: int,
    non_negative: bool,
    iterations: int,
    stop: float,
    starts: int,
    from_svd: bool,
    seed: int,
    progress: Progress,
) -> "_Found":
    tries = (
        _iterate(
            x, _start(x, rank, from_svd, seed, start), non_negative, iterations, stop, progress
        )
        for start in range(starts)
    )
    return min(tries, key=lambda found: found[1])
