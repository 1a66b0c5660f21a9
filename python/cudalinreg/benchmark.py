"""Times `fit` against NumPy's lstsq, and SciPy and CuPy where they are installed.

Run it as `python -m cudalinreg.benchmark`. The points are x = 0, 1, 2... and y = 2x + 5 + noise.
"""

import argparse
import json
import math
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

import cudalinreg

__all__ = ["main"]

_Vector = NDArray[np.float64]
_Call = Callable[[], tuple[float, float]]

_OURS = "cudalinreg"
_LSTSQ = "numpy lstsq"
_BUDGET_SECONDS = 0.3
_BYTES_PER_POINT = 80  # x, y, the matrix of lstsq, and its copies.


def _contenders(x: _Vector, y: _Vector) -> Iterator[tuple[str, _Call]]:
    """What a peer needs made or moved first is outside its time."""
    yield _OURS, lambda: cudalinreg.fit(x, y)
    matrix = np.column_stack((x, np.ones_like(x)))
    yield _LSTSQ, lambda: tuple(np.linalg.lstsq(matrix, y, rcond=None)[0])
    try:
        from scipy.stats import linregress
    except ImportError:
        pass
    else:
        yield "scipy linregress", lambda: linregress(x, y)[:2]
    if not cudalinreg.gpu_available():
        return
    yield "cudalinreg, device='gpu'", lambda: cudalinreg.fit(x, y, device="gpu")
    try:
        import cupy
    except ImportError:
        return
    gpu_x, gpu_y = cupy.asarray(x), cupy.asarray(y)

    def centred() -> tuple[float, float]:
        mean_x, mean_y = gpu_x.mean(), gpu_y.mean()
        along = gpu_x - mean_x
        slope = (along @ (gpu_y - mean_y)) / (along @ along)
        return float(slope), float(mean_y - slope * mean_x)

    yield "cudalinreg, cupy arrays", lambda: cudalinreg.fit(gpu_x, gpu_y)
    yield "cupy centred fit", centred


def _time(call: _Call) -> tuple[float, tuple[float, float]]:
    """The median in ms after a warm-up, and the line. A call of over two seconds runs once."""
    times: list[float] = []
    while len(times) < 4 or (sum(times[1:]) < _BUDGET_SECONDS and len(times) < 2000):
        start = time.perf_counter()
        line = call()
        times.append(time.perf_counter() - start)
        if times[0] > 2:
            return 1000 * times[0], line
    return 1000 * statistics.median(times[1:]), line


def _rows_at(size: int) -> list[dict[str, Any]]:
    x = np.arange(size, dtype=np.float64)
    y = 2 * x + 5 + np.random.default_rng(565).standard_normal(size)
    timed = {name: _time(call) for name, call in _contenders(x, y)}
    return [
        {
            "n": size,
            "call": name,
            "ms": ms,
            "speedup": timed[_LSTSQ][0] / ms,
            "slope": float(slope),
            "intercept": float(intercept),
        }
        for name, (ms, (slope, intercept)) in timed.items()
    ]


def _size(text: str) -> int:
    base, _, power = text.partition("^")
    size = float(base) ** int(power or 1)
    if not math.isfinite(size) or size < 2 or size != int(size):
        raise argparse.ArgumentTypeError("must be a whole number from 2, such as 1e6 or 2^20")
    return int(size)


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m cudalinreg.benchmark", description=__doc__)
    parser.add_argument(
        "-N",
        "--size",
        type=_size,
        default=10**8,
        help=f"the largest size, which needs {_BYTES_PER_POINT} bytes a point (default: 1e8)",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    arguments = parser.parse_args(argv)

    rows: list[dict[str, Any]] = []
    if not arguments.json:
        print(f"{'n':>11}  {'call':<26}{'ms':>10}{'vs lstsq':>11}{'slope':>17}{'intercept':>15}")
    for size in [*(10**k for k in range(2, 19) if 10**k < arguments.size), arguments.size]:
        try:
            found = _rows_at(size)
        except MemoryError:
            print(f"out of memory at n = {size}; pass a smaller -N", file=sys.stderr)
            return 3
        rows += found
        for row in () if arguments.json else found:
            print(
                f"{size:>11,}  {row['call']:<26}{row['ms']:>10.4g}{row['speedup']:>10.3g}x"
                f"{row['slope']:>17.12f}{row['intercept']:>15.9f}",
                end="\n\n" if row is found[-1] else "\n",
                flush=True,
            )
    if arguments.json:
        print(json.dumps({"numpy": np.__version__, "rows": rows}, indent=1))
    return 0


if __name__ == "__main__":
    sys.exit(main())
