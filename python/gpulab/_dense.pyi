"""The compiled part of Project 5. `_load.dense()` loads it."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeAlias

from numpy.typing import NDArray

from ._core import _Where

# The model's arrays, its error, its iterations, whether it converged, and the device.
_Found: TypeAlias = tuple[list[NDArray[Any]], float, int, bool, Literal["cpu", "gpu"]]
_Progress: TypeAlias = Callable[[int, float], object] | None

def factor(a: object, left: object, s: object, right: object, where: _Where, /) -> None: ...
def cp(
    x: object,
    rank: int,
    non_negative: bool,
    iterations: int,
    stop: float,
    starts: int,
    from_svd: bool,
    seed: int,
    progress: _Progress,
    where: _Where,
    /,
) -> _Found: ...
def tucker(
    x: object,
    ranks: Sequence[int],
    tolerance: float | None,
    iterations: int,
    stop: float,
    progress: _Progress,
    where: _Where,
    /,
) -> _Found: ...
def tt(x: object, ranks: Sequence[int], tolerance: float | None, where: _Where, /) -> _Found: ...
def core_consistency(x: object, weights: object, factors: Sequence[object], /) -> float: ...
