"""The compiled part. x, y and weights are one-dimensional NumPy arrays, or all DLPack capsules of
one GPU whose data the default stream may read."""

from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

# The points used, the points dropped, nine moments, and whether the GPU found any of them.
_State: TypeAlias = tuple[
    int, int, float, float, float, float, float, float, float, float, float, bool
]

def measure(
    x: object, y: object, weights: object, drop_nan: bool, device: str, one_thread: bool
) -> _State: ...
def merge(a: _State, b: _State, /) -> _State: ...
def solve(
    state: _State, through_origin: bool, /
) -> tuple[float, float, float, float, float, float, int, int, Literal["cpu", "gpu"]]: ...
def fit_host_groups(
    x: object,
    y: object,
    weights: object,
    drop_nan: bool,
    device: str,
    groups: NDArray[np.uint32],
    count: int,
    through_origin: bool,
) -> bytes: ...
def fit_gpu_series(
    x: object,
    y: object,
    weights: object,
    drop_nan: bool,
    offsets: NDArray[np.uint64],
    through_origin: bool,
) -> bytes: ...
def describe(status: int, /) -> str: ...
def why_no_gpu() -> str: ...
