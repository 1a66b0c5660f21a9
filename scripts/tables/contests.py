"""Tables of the runs that Python scripts make."""

from .writing import Json, digits, load, markdown, size


def python_calls(run: Json) -> str:
    """A run of cudalinreg.benchmark."""
    sizes = sorted({row["n"] for row in run["rows"]})
    found = {(row["call"], row["n"]): row for row in run["rows"]}
    table = []
    for call in dict.fromkeys(row["call"] for row in run["rows"]):
        last = found[call, sizes[-1]]
        times = [digits(found[call, n]["ms"]) for n in sizes]
        table.append([call, *times, f"{digits(last['speedup'])}x", f"{last['intercept']:.8f}"])
    largest = size(sizes[-1])
    return markdown(["ms", *map(size, sizes), f"Speed-up at {largest}", "Intercept there"], table)


def python_contests(run: Json) -> str:
    """A run of gpulab.benchmark."""
    return markdown(
        ["Work", "Ours, ms", "Peer", "Its ms", "Ratio", "Our result", "Its result"],
        [
            [
                row["work"],
                digits(row["ms"]),
                row["peer"],
                digits(row["peer_ms"]),
                f"{digits(row['peer_ms'] / row['ms'])}x",
                *(f"{row[key]:.7g}" for key in ("result", "peer_result")),
            ]
            for row in run["results"]
        ],
    )


def tensor_peers(run: Json) -> str:
    """A run of Project 5's compare.py, beside the same work in the benchmark."""
    # A headline can have the same ladder and size, with other matrices.
    sweeps = [row for row in load("tensor_kernels")["rows"] if row["case"] == "size"]
    ours = {(row["ladder"], row["n"], row["rung"]): row for row in sweeps}
    table = []
    for row in run["rows"]:
        cpu, gpu = (
            ours[row["ladder"], row["n"], rung]["ms"] for rung in ("CPU library", "library")
        )
        peers = [digits(ms) for ms in row["ms"].values()]
        table.append([row["work"], *peers, digits(cpu), digits(gpu)])
    return markdown(["ms", *run["rows"][0]["ms"], "Ours, CPU", "Ours, GPU"], table)


def tensorly(run: Json) -> str:
    """A run of Project 5's compare_tensorly.py."""
    return markdown(
        ["ms", f"TensorLy {run['tensorly']}", "Ours, CPU", "Ours, GPU", "Its fit", "Our fit"],
        [
            [
                row["work"],
                *(digits(row[side]["ms"]) for side in ("tensorly", "cpu", "gpu")),
                *(f"{row[side]['fit']:.7f}" for side in ("tensorly", "cpu")),
            ]
            for row in run["rows"]
        ],
    )


def reading(run: Json) -> str:
    """A run of bench_files.py."""
    table: dict[str, list[str]] = {}
    for row in run["rows"]:
        cells = table.setdefault(row["work"], [row["work"], f"{row['bytes'] / 1e6:.0f}"])
        cells += [digits(row["seconds"]), digits(row["peer_seconds"])]
    counts = {row["cores"]: row["runs"] for row in run["rows"]}
    runs = " and ".join(f"{tries} on {count} cores" for count, tries in counts.items())
    sides = [side for count in counts for side in (f"{count} cores, s", "pyarrow, s")]
    return (
        f"{markdown(['Work', 'MB', *sides], list(table.values()))}\n"
        f"{run['cpu']}, pyarrow {run['pyarrow']}, NumPy {run['numpy']}, {run['date']}. "
        f"Each time is the best of its runs: {runs}.\n"
    )
