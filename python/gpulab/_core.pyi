"""The compiled part. An array is NumPy's, or else a DLPack capsule; `Place.handle` makes either."""

from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

# The points used, the points dropped, nine moments, and whether the GPU found any of them.
_State: TypeAlias = tuple[
    int, int, float, float, float, float, float, float, float, float, float, bool
]
# The device for host arrays; the arrays' GPU, or -1; and the stream there.
_Where: TypeAlias = tuple[int, int, int]

COLLINEAR: int

def why_no_gpu() -> str: ...
def set_threads(count: int, /) -> int: ...
def measure(x: object, y: object, weights: object, drop_nan: bool, where: _Where, /) -> _State: ...
def merge(a: _State, b: _State, /) -> _State: ...
def solve(
    state: _State, through_origin: bool, /
) -> tuple[float, float, float, float, float, float, int, int, Literal["cpu", "gpu"]]: ...
def fit_lines(
    x: object,
    y: object,
    weights: object,
    groups: NDArray[np.uint32],
    count: int,
    drop_nan: bool,
    through_origin: bool,
    where: _Where,
    /,
) -> dict[str, Any]: ...
def describe_line(status: int, /) -> str: ...
def scan(values: object, sums: object, inclusive: bool, where: _Where, /) -> None: ...
def compact(values: object, kept: object, count: object, where: _Where, /) -> None: ...
def sort(keys: object, out: object, indices: object, where: _Where, /) -> None: ...
def components(
    ends: object, offsets: object, labels: object, result: object, where: _Where, /
) -> None: ...
def fit_robustly(
    x: object,
    y: object,
    weights: object,
    groups: NDArray[np.uint32],
    count: int,
    method: int,
    degree: int,
    seed: int,
    through_origin: bool,
    device: int,
    /,
) -> dict[str, Any]: ...
def describe_robust(status: int, /) -> str: ...
def describe_doubt(doubt: int, /) -> str: ...
