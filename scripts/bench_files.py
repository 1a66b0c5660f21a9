"""Times the commands that read large text files, beside pyarrow's read_csv and NumPy.

    python3 scripts/bench_files.py build/bin > docs/results/files.json

It needs Linux, and 1.3 GB in the temporary folder, which TMPDIR chooses. Each side runs on two
cores and on all. Their sums, slopes and counts must agree.
"""

import argparse
import datetime
import json
import math
import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa  # type: ignore[import-not-found, import-untyped, unused-ignore]
from numpy.typing import NDArray
from pyarrow import csv

ROWS = 10_000_000
VERTICES = 1_000_000
MOST_ROUNDS = 3
SECONDS = (
    30  # Of the whole script. A round that would end later is left out, unless it is the first.
)

Columns = list[NDArray[Any]]
Random = np.random.Generator


def integers(random: Random) -> list[Any]:
    return [random.integers(0, 10**9, ROWS)]


def floats(random: Random) -> list[Any]:
    return [random.random(ROWS // 2)]


def points(random: Random) -> list[Any]:
    x = random.uniform(0, 100, ROWS)
    return [x.round(5), (3 * x + random.normal(size=ROWS)).round(5)]


def edges(random: Random, ids: Any = None, count: int = ROWS) -> list[Any]:
    ends = [random.integers(0, VERTICES, count) for _ in range(2)]
    return ends if ids is None else [pa.array(ids).take(end) for end in ends]


def large_ids(random: Random) -> list[Any]:
    return edges(random, 10**11 + random.choice(9 * 10**11, VERTICES, replace=False))


def names(random: Random, length: int, count: int) -> list[Any]:
    letters = random.integers(ord("a"), ord("z") + 1, (VERTICES, length), dtype=np.uint8)
    return edges(random, pa.array(letters.view(f"S{length}").ravel()).cast(pa.string()), count)


INPUTS: dict[str, Callable[[Random], list[Any]]] = {
    "long-names": partial(names, length=24, count=ROWS // 2),
    "names": partial(names, length=10, count=ROWS),
    "large-ids": large_ids,
    "points": points,
    "edges": edges,
    "floats": floats,
    "integers": integers,
}


class Work(NamedTuple):
    title: str
    command: str
    input: str


WORKS = [
    Work("`tasks sum`, 10 million integers", "tasks sum", "integers"),
    Work("`tasks sum`, 5 million floats of 17 digits", "tasks sum", "floats"),
    Work("`linreg fit`, 10 million rows", "linreg fit", "points"),
    Work("`stream_compaction sort`, 10 million integers", "stream_compaction sort", "integers"),
    Work("Loading 10 million edges among a million vertices", "tasks components", "edges"),
    Work("The same with ids of 12 digits", "tasks components", "large-ids"),
    Work("The same with names of 10 bytes", "tasks components", "names"),
    Work("5 million edges with names of 24 bytes", "tasks components", "long-names"),
]


def write_input(folder: Path, name: str) -> None:
    columns = INPUTS[name](np.random.default_rng(565))
    header = ["x", "y"] if name == "points" else ["source", "target"] if columns[1:] else ["x"]
    options = csv.WriteOptions(quoting_style="none", include_header=False)
    with (folder / name).open("wb") as file:
        file.write(f"{','.join(header)}\n".encode())
        csv.write_csv(pa.table(columns, header), file, options)


def run_ours(programs: Path, command: str, path: Path) -> float | None:
    program, verb = command.split()
    call = [str(programs / program), verb, str(path), "--json", "--device", "cpu"]
    if verb == "components":  # A vertex that is not there ends the command once it has loaded.
        done = subprocess.run([*call, "--vertex", "?"], capture_output=True, text=True)
        loaded = re.search(r"its (\d+) vertices", done.stderr)
        if not loaded or not 0.99 * VERTICES < int(loaded[1]) <= VERTICES:
            sys.exit(f"{command} did not load {path.name}: {done.stderr}")
        return None
    result = json.loads(subprocess.run(call, capture_output=True, check=True).stdout)
    return float(result[{"sum": "sum", "fit": "slope", "sort": "count"}[verb]])


def run_peer(command: str, path: Path) -> float | None:
    table = csv.read_csv(path)
    if table.schema.types[0] == pa.string():  # NumPy would need a Python object for each name.
        return None
    columns: Columns = [column.to_numpy() for column in table.columns]
    match command.split()[1]:
        case "sum":
            return float(columns[0].sum())
        case "sort":
            return len(np.sort(columns[0]))
        case "fit":
            x = columns[0] - columns[0].mean()
            return float(x @ columns[1] / (x @ x))
    return None


def timed(run: Callable[[], float | None]) -> tuple[float, float]:
    """The seconds, and the answer."""
    start = time.perf_counter()
    answer = run()
    return round(time.perf_counter() - start, 4), answer or 0


def measure(programs: Path, folder: Path, deadline: float) -> list[dict[str, Any]]:
    run_peer("tasks sum", folder / "floats")  # Starts pyarrow's threads.
    times: dict[Work, list[tuple[float, float]]] = {work: [] for work in WORKS}
    for _ in range(MOST_ROUNDS):
        start = time.monotonic()
        for work, runs in times.items():
            path = folder / work.input
            seconds, answer = timed(partial(run_ours, programs, work.command, path))
            peer_seconds, peer_answer = timed(partial(run_peer, work.command, path))
            if not math.isclose(answer, peer_answer):
                sys.exit(f"{work.title}: we get {answer}, and the peer {peer_answer}")
            runs.append((seconds, peer_seconds))
        if time.monotonic() - start > deadline - time.monotonic():
            break
    return [
        {
            "work": work.title,
            "bytes": (folder / work.input).stat().st_size,
            "cores": len(os.sched_getaffinity(0)),
            "runs": len(runs),
            "seconds": min(ours for ours, _ in runs),
            "peer_seconds": min(peer for _, peer in runs),
        }
        for work, runs in times.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description="Times the reading of large text files.")
    parser.add_argument("bin", type=Path, help="the folder of linreg, stream_compaction and tasks")
    programs = parser.parse_args().bin.resolve()
    cores = sorted(os.sched_getaffinity(0))
    deadline = time.monotonic() + SECONDS
    rows: list[dict[str, Any]] = []
    with tempfile.TemporaryDirectory() as folder:
        with ThreadPoolExecutor(len(cores)) as writers:
            list(writers.map(partial(write_input, Path(folder)), INPUTS))
        # Libraries count the cores when they load, so each count gets a new process.
        for count in sorted({min(2, len(cores)), len(cores)}, reverse=True):
            os.sched_setaffinity(0, cores[:count])
            os.environ["OMP_NUM_THREADS"] = str(count)
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                rows = process.submit(measure, programs, Path(folder), deadline).result() + rows
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    run = {
        "cpu": model[1] if model else os.uname().machine,
        "date": datetime.date.today().isoformat(),
        "pyarrow": pa.__version__,
        "numpy": np.__version__,
        "rows": rows,
    }
    print(json.dumps(run, indent=1))


if __name__ == "__main__":
    main()
