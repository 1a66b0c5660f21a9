"""Times gpulab beside what Python users run today. Run it as `python -m gpulab.benchmark`.

Each row shows a figure of both results, which should agree. A peer that is not installed is named
and left out. Both sides get the threads that OMP_NUM_THREADS allows.
"""

import argparse
import importlib.util
import json
import os
import statistics
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

import gpulab

_RANK = 16


@dataclass
class _Contest:
    work: str
    peer: str
    ours: Callable[[], Any]
    theirs: Callable[[], Any]
    figure: Callable[[Any], Any]
    wait: Callable[[], object] = lambda: None


def _decompositions(scale: float, on_gpu: bool = False) -> Iterator[_Contest]:
    """The figure is the fit. The tensor is of a non-negative model, with 1% noise."""
    import tensorly
    from tensorly import decomposition

    size = max(2 * _RANK, round((512 if on_gpu else 200) * scale ** (1 / 3)))
    random = np.random.default_rng(565)
    factors = np.maximum(random.standard_normal((3, size, _RANK)), 0)
    x = np.einsum("ir,jr,kr->ijk", *factors, optimize=True)
    x += 0.01 * np.sqrt(np.mean(x**2)) * random.standard_normal(x.shape)
    tensorly.set_backend("pytorch" if on_gpu else "numpy")
    x = tensorly.tensor(x, device="cuda") if on_gpu else x
    device: gpulab.Device = "auto" if on_gpu else "cpu"

    def fit_by(rebuild: Callable[[Any], Any]) -> Callable[[Any], Any]:
        return lambda model: 1 - tensorly.norm(rebuild(model) - x) / tensorly.norm(x)

    of_cp, of_tucker = fit_by(tensorly.cp_to_tensor), fit_by(tensorly.tucker_to_tensor)
    for name, ours, theirs, fit in (
        ("CP", gpulab.cp, decomposition.parafac, of_cp),
        (
            "non-negative CP",
            partial(gpulab.cp, non_negative=True),
            decomposition.non_negative_parafac_hals,
            of_cp,
        ),
        (
            "Tucker",
            partial(gpulab.tucker, iterations=100),
            lambda x, rank: decomposition.tucker(x, [rank] * 3),
            of_tucker,
        ),
    ):
        peer = "TensorLy on PyTorch" if on_gpu else "TensorLy"
        call: Any = ours
        yield _Contest(
            f"{name}, {size}^3 at rank {_RANK}",
            peer,
            partial(call, x, _RANK, device=device),
            partial(theirs, x, _RANK),
            fit,
            sys.modules["torch"].cuda.synchronize if on_gpu else lambda: None,
        )


def _robust(scale: float) -> Iterator[_Contest]:
    """The figure is the median slope, which is 2. A tenth of the rows are wrong."""
    from statsmodels.api import RLM, add_constant, robust

    count, rows = max(1, round(1000 * scale)), 1024
    random = np.random.default_rng(565)
    x = random.uniform(-1, 1, (count, rows))
    y = 1 + 2 * x + 0.1 * random.standard_normal(x.shape) + 5 * (random.random(x.shape) < 0.1)
    groups = np.repeat(np.arange(count), rows)
    loss = robust.norms.TukeyBiweight()
    yield _Contest(
        f"{count} robust lines of {rows} rows",
        "statsmodels' RLM",
        lambda: gpulab.robust_groups(x.ravel(), y.ravel(), groups).coefficients[:, 1],
        lambda: [RLM(b, add_constant(a), loss).fit().params[1] for a, b in zip(x, y, strict=True)],
        np.median,
    )


def _components(scale: float) -> Iterator[_Contest]:
    """The figure is their number."""
    from scipy.sparse import csgraph, csr_array

    edges = max(100, round(1e7 * scale))
    ends = np.random.default_rng(565).integers(0, edges // 4, (2, edges), np.int32)
    graph = csr_array((np.ones(edges), tuple(ends)), (edges // 4,) * 2)
    yield _Contest(
        f"components, {edges} edges",
        "SciPy",
        partial(gpulab.connected_components, graph),
        partial(csgraph.connected_components, graph, directed=False),
        lambda found: found[0],
    )


def _calls(scale: float, name: str = "numpy") -> Iterator[_Contest]:
    """With nothing to compute, the ms of 1000 calls are the microseconds that one call costs."""
    library = importlib.import_module(name)
    count = max(1, round(1000 * scale))
    values = library.arange(8, device="cuda") if name == "torch" else library.arange(8)
    yield _Contest(
        f"{count} scans of 8 values",
        name,
        lambda: [gpulab.scan(values) for _ in range(count)],
        lambda: [library.cumsum(values, 0) for _ in range(count)],
        lambda found: found[-1][-1],
        lambda: int(values[0]),  # Waits for the stream.
    )


def _gpu_arrays(scale: float, name: str) -> Iterator[_Contest]:
    """The figure is the result's last entry, in size."""
    library = importlib.import_module(name)
    is_torch = name == "torch"
    place = partial(library.asarray, device="cuda") if is_torch else library.asarray
    wait = library.cuda.synchronize if is_torch else library.cuda.runtime.deviceSynchronize
    random = np.random.default_rng(565)
    keys = place(random.integers(0, 2**31, max(1, round(2**26 * scale))))
    narrow = keys.int() if is_torch else keys.astype("i4")
    tall = place(random.standard_normal((max(64, round(2**20 * scale)), 64)))
    batch = place(random.standard_normal((max(1, round(1000 * scale)), 32, 32)))
    svd = partial(library.linalg.svd, full_matrices=False)

    def last(found: Any) -> Any:
        return abs((found[1] if isinstance(found, tuple) else found).reshape(-1)[-1])

    for work, ours, theirs, array in (
        ("scan", gpulab.scan, lambda x: library.cumsum(x, 0), keys),
        (
            "sort",
            gpulab.sort,
            lambda x: library.sort(x)[0] if is_torch else library.sort(x),
            narrow,
        ),
        ("QR", gpulab.qr, library.linalg.qr, tall),
        ("QR", gpulab.qr, library.linalg.qr, batch),
        ("SVD", gpulab.svd, svd, tall),
        ("SVD", gpulab.svd, svd, batch),
    ):
        title = f"{work}, {' x '.join(map(str, array.shape))}"
        yield _Contest(title, name, partial(ours, array), partial(theirs, array), last, wait)
    yield from _calls(scale, name)


def _time(call: Callable[[], Any], contest: _Contest) -> tuple[float, float]:
    """The median ms of up to five calls after a first, within about 2 s; and the figure."""
    times: list[float] = []
    while len(times) < 6 and sum(times) < 2000:
        start = time.perf_counter()
        result = call()
        contest.wait()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:] or times), float(contest.figure(result))


# The packages that each needs, and whether it needs a GPU.
_SECTIONS: dict[str, tuple[Callable[[float], Iterator[_Contest]], list[str], bool]] = {
    "decompositions": (_decompositions, ["tensorly"], False),
    "robust": (_robust, ["statsmodels"], False),
    "components": (_components, ["scipy"], False),
    "calls": (_calls, [], False),
    "decompositions-gpu": (partial(_decompositions, on_gpu=True), ["tensorly", "torch"], True),
    "cupy": (partial(_gpu_arrays, name="cupy"), ["cupy"], True),
    "torch": (partial(_gpu_arrays, name="torch"), ["torch"], True),
}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m gpulab.benchmark", description=__doc__)
    parser.add_argument("--only", choices=list(_SECTIONS), help="run just this section")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the inputs' sizes")
    parser.add_argument("--json", action="store_true", help="print JSON in place of a table")
    options = parser.parse_args(arguments)

    rows = []
    for name in [options.only] if options.only else _SECTIONS:
        contests, packages, needs_gpu = _SECTIONS[name]
        lacking = [package for package in packages if not importlib.util.find_spec(package)]
        lacking += ["a GPU"] if needs_gpu and not gpulab.gpu_available() else []
        if lacking:
            print(f"skipped {name}, which needs {' and '.join(lacking)}", file=sys.stderr)
            continue
        for contest in contests(options.scale):
            (ms, result), (peer_ms, peer_result) = (
                _time(contest.ours, contest),
                _time(contest.theirs, contest),
            )
            rows.append(
                {
                    "work": contest.work,
                    "ms": ms,
                    "result": result,
                    "peer": contest.peer,
                    "peer_ms": peer_ms,
                    "peer_result": peer_result,
                }
            )
            if not options.json:
                print(
                    f"{contest.work:<36}{ms:>10.4g} ms  {contest.peer:<20}"
                    f"{peer_ms:>10.5g} ms{peer_ms / ms:>8.1f}x   "
                    f"{result:.7g} and {peer_result:.7g}",
                    flush=True,
                )
    if options.json:
        threads = int(os.environ.get("OMP_NUM_THREADS", os.cpu_count() or 1))
        print(json.dumps({"threads": threads, "results": rows}, indent=1))


if __name__ == "__main__":
    main()
