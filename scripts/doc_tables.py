"""Rewrites the docs' tables from the benchmark runs in docs/results. With --check, only compares.

A table stands between `<!-- table EXECUTABLE KIND [ARGUMENTS] -->` and `<!-- end -->`. The
README's is `<!-- table all -->`.
"""

import json
import math
import re
import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r"(<!-- table ([^>]+?) -->\n).*?(<!-- end -->)", re.DOTALL)

Json = dict[str, Any]

EXECUTABLES = ["linreg", "stream_compaction", "robust_gd", "tasks", "tensor_kernels"]

# Each headline's work, in words.
WORK = {
    "resident": "Line fit, 10^8 float64 points",
    "host": "Line fit on the GPU, from pageable host memory",
    "scan": "Scan, 2^28 int32",
    "scan-small": "Scan, 2^20 int32",
    "compact": "Compaction, 2^28 int32",
    "sort": "Sort, 2^28 keys of 32 bits",
    "sort-narrow": "Sort, 2^28 keys of 15 bits",
    "scan-64": "Scan, 2^28 int64",
    "sort-small": "Sort, 2^16 keys",
    "sort-unknown-range": "Sort, 2^28 keys below 64, not told so",
    "sort-pairs": "Sort, 2^28 pairs of 32 bits each",
    "sort-pairs-few": "Sort, 2^20 pairs with keys below 64, not told so",
    "partition-paths": "Stable partition, 2^22 paths of 44 bytes",
    "train-1000": "1000 robust regressions of 10,000 steps",
    "sum": "Sum, 2^28 int32",
    "add": "Addition, 2^28 float32",
    "components-uniform": "Components, 2^27 random edges",
    "components-rmat": "Components, 2^27 R-MAT edges",
    "components-grid": "Components, 4096 x 4096 grid",
    "components-road": "Components, that grid with 60% of its edges",
    "components-islands": "Components, 2^20 islands of 16 vertices",
    "components-edges": "Components from a list, 2^27 random edges",
    "components-edges-rmat": "Components from a list, 2^27 R-MAT edges",
    "components-edges-grid": "Components from a list, the grid",
    "components-edges-road": "Components from a list, 60% of the grid",
    "components-edges-islands": "Components from a list, the islands",
    "dice": "2^30 trials of three dice",
    "matmul-own": "Our own matrix product, 8192^3 float32",
    "matmul-own-f64": "Our own matrix product, 8192^3 float64",
    "fft-own": "Our own FFT, 2^22 complex128 in lines of 1024",
    "fft-own-3d": "Our own FFT, 128^3 complex128",
    "qr-tall": "QR, 2^20 x 64 float64",
    "qr-tall-512": "QR, 2^16 x 512 float64",
    "qr-batched": "QR, 10^4 of 32 x 32 float64",
    "qr-tiny": "QR, 10^6 of 4 x 4 float32",
    "qr-batched-tall": "QR, 1000 of 1024 x 16 float64",
    "svd-square": "SVD, 4096 x 4096 float64",
    "svd-tall": "SVD, 2^20 x 64 float64",
    "svd-batched": "SVD, 1000 of 64 x 64 float64",
    "svd-batched-128": "SVD, 256 of 128 x 128 float64",
    "svd-batched-256": "SVD, 64 of 256 x 256 float64",
    "svd-batched-tall": "SVD, 1000 of 1024 x 16 float64",
    "svd-tiny": "SVD, 10^6 of 3 x 3 float32",
    "cp-sweep": "CP sweep, 512^3 float64 at rank 16",
    "cp-rank-256": "CP sweep, 512^3 float64 at rank 256",
    "cp-float": "CP sweep, 512^3 float32 at rank 16",
    "cp-missing": "CP sweep, 512^3 float64 at rank 16, 30% missing",
    "tucker": "Tucker, 512^3 float64 to 32^3",
    "tucker-noise": "Tucker, 512^3 float64 of pure noise to 32^3",
}

# How a peer that does less falls short, by the headline's first word.
SHORTFALLS = {
    "resident": "only sums the bytes",
    "host": "only copies the points",
    "sum": "sums into 32 bits",
    "add": "only moves the bytes",
    "qr": "forms no Q",
    "tucker": "measures no error",
}

SPELLINGS = {"cub": "CUB", "thrust": "Thrust", "cublas": "cuBLAS", "cufft": "cuFFT"}

# These take one matrix, so on a batch they are a loop.
UNBATCHED = {"geqrf and orgqr", "gesvdj", "gesvdp"}

OPERATIONS = {"qr": "QR", "svd": "SVD", "cp": "CP sweep", "tucker": "Tucker"}


class Peer(NamedTuple):
    label: str
    kind: str
    ms: float


def load(executable: str) -> Json:
    run: Json = json.loads((ROOT / "docs" / "results" / f"{executable}.json").read_text())
    if run.get("failed"):
        sys.exit(f"the saved run of {executable} has failed checks")
    return run


def digits(value: float) -> str:
    """Three significant digits, without an exponent."""
    return f"{value:.{max(0, 2 - math.floor(math.log10(value * 1.0005)))}f}" if value else "0"


def ratio(value: float) -> str:
    return f"{value:.2f}" if value < 10 else digits(value)


def size(count: int) -> str:
    if count < 1024:
        return str(count)
    if str(count).rstrip("0") == "1":
        return f"10^{len(str(count)) - 1}"
    return f"2^{count.bit_length() - 1}" if count.bit_count() == 1 else str(count)


def markdown(header: list[str], rows: list[list[str]], words: tuple[int, ...] = ()) -> str:
    """The first column and those in `words` are set to the left."""
    rule = ["---" if column in (0, *words) else "---:" for column in range(len(header))]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [header, rule, *rows])


def rows_of(run: Json, ladder: str, case: str) -> list[Json]:
    return [row for row in run["rows"] if row["ladder"] == ladder and row["case"] == case]


def machine(run: Json) -> str:
    return (
        f"{run['device']}, CUDA {run['toolkit']}, {run['cpu_threads']} CPU threads, {run['date']}. "
        f"A copy moves {digits(run['gpu_copy_gb_per_s'])} GB/s on the GPU and "
        f"{digits(run['cpu_copy_gb_per_s'])} GB/s on the CPU.\n"
    )


def peer_of(key: str, name: str, kind: str, ms: float, share_timed: float = 1) -> Peer:
    label = " ".join(SPELLINGS.get(word, word) for word in name.split())
    if name in UNBATCHED and share_timed < 1:
        label = f"loop of {label}"
    note = SHORTFALLS.get(key.split("-")[0], kind) if kind == "does less" else kind
    return Peer(label if kind == "exact" else f"{label} ({note})", kind, ms)


def peers_of(key: str, row: Json) -> list[Peer]:
    """The fastest first."""
    apart = load("apart")
    if key in apart["ms"]:
        return [peer_of(key, apart["peer"], "measured apart", apart["ms"][key])]
    return [
        peer_of(key, peer["name"], peer["kind"], peer["ms"], peer.get("share_timed", 1))
        for peer in row["peers"]
    ]


def is_loss(value: float) -> bool:
    return round(value, 2) < 1


def standing(value: float) -> str:
    return f"{ratio(value)}x" + (", a loss" if is_loss(value) else "")


def headline_table(rows: Json, with_keys: bool) -> str:
    table = []
    for key, row in rows.items():
        cells = [WORK.get(key, key) + (f" (`{key}`)" if with_keys else ""), digits(row["ms"])]
        peers = peers_of(key, row)
        if not peers:
            table.append([*cells, "None", "", "", ""])
            continue
        fastest = peers[0]
        exact = next((peer for peer in peers if peer.kind == "exact"), fastest)
        cells += [fastest.label, digits(fastest.ms), f"**{standing(fastest.ms / row['ms'])}**"]
        if exact is fastest:
            cells.append("")
        elif exact.label.startswith("loop"):
            cells.append("None but a loop")
        else:
            cells.append(f"{exact.label}: {standing(exact.ms / row['ms'])}")
        table.append(cells)
    header = ["Work", "Ours, ms", "Fastest peer", "Its ms", "Ratio", "Fastest exact peer, if other"]
    columns = len(header) if any(cells[-1] for cells in table) else -1
    return markdown(header[:columns], [cells[:columns] for cells in table], (2, 5))


def headlines(run: Json) -> str:
    return headline_table(run["headlines"], with_keys=True)


def all_headlines() -> str:
    runs = [load(executable) for executable in EXECUTABLES]
    rows = {key: row for run in runs for key, row in run["headlines"].items()}
    ratios = [peer.ms / row["ms"] for key, row in rows.items() for peer in peers_of(key, row)[:1]]
    cards = dict.fromkeys(f"{run['device']} with CUDA {run['toolkit']}" for run in runs)
    return (
        f"{headline_table(rows, with_keys=False)}\n"
        f"Measured on an {', and an '.join(cards)}. Of the {len(ratios)} rows with a peer, "
        f"{sum(map(is_loss, ratios))} are losses.\n"
    ) + "".join(worst_cell(run) for run in runs if "grid" in run)


def every_peer(run: Json) -> str:
    table = []
    for key, row in run["headlines"].items():
        peers = "; ".join(f"{peer.label} {digits(peer.ms)}" for peer in peers_of(key, row))
        table.append([f"`{key}`", digits(row["ms"]), peers or "None"])
    return markdown(["Headline", "Ours, ms", "Every peer, ms"], table, (2,))


def textbook(run: Json) -> str:
    table = []
    for key, row in run["headlines"].items():
        if ms := row.get("textbook_ms"):
            gain = f"{ratio(ms / row['ms'])}x"
            table.append([f"`{key}`", digits(row["ms"]), row["textbook"], digits(ms), gain])
    header = ["Headline", "Tuned, ms", "Our textbook rung", "Its ms", "Gain over it"]
    return markdown(header, table, (2,)) if table else ""


def measured_apart(apart: Json) -> str:
    return (
        f"{apart['peer']} is not part of `bench`. Its times were measured apart, on an "
        f"{apart['device']} on {apart['date']}, on other graphs of the same kinds and sizes.\n"
    )


def rated_cells(run: Json, operation: str = "") -> list[Json]:
    """The worst first."""
    cells = run["grid"]["cells"].items()
    chosen = [cell for key, cell in cells if key.startswith(f"grid/{operation}") and cell["ratio"]]
    return sorted(chosen, key=lambda cell: cell["ratio"])


def worst_cell(run: Json) -> str:
    cells = rated_cells(run)
    operation = OPERATIONS[run["grid"]["worst"].split("/")[1]]
    return (
        f"On a grid of {len(cells)} other shapes of QR, SVD, CP and Tucker, we lose to an exact "
        f"peer on {sum(is_loss(cell['ratio']) for cell in cells)}. The worst is {operation}, "
        f"{cells[0]['work']}, at {ratio(cells[0]['ratio'])}x.\n"
    )


def grid(run: Json, picture: str) -> str:
    table = []
    for key, operation in OPERATIONS.items():
        cells = rated_cells(run, key)
        if not cells:
            continue
        ratios = [cell["ratio"] for cell in cells]
        counts = [len(cells), sum(map(is_loss, ratios)), sum(value < 0.95 for value in ratios)]
        worst = f"{ratio(ratios[0])}x: {cells[0]['work']}, against {cells[0]['peer']}"
        table.append([operation, *map(str, counts), f"{ratio(statistics.median(ratios))}x", worst])
    header = ["Operation", "Cells", "Losses", "Under 0.95x", "Median", "Worst"]
    return f"![The ratio in each cell of the grid]({picture})\n\n{markdown(header, table, (5,))}"


def scratch(run: Json) -> str:
    return markdown(
        ["Headline", "Our scratch, MB", "Peer's scratch, MB"],
        [
            [
                f"`{key}`",
                digits(row["scratch_bytes"] / 1e6),
                digits(row["peer_scratch_bytes"] / 1e6),
            ]
            for key, row in run["headlines"].items()
        ],
    )


def by_size(run: Json, ladder: str) -> str:
    """Times at every second size, and more about the largest."""
    rows = rows_of(run, ladder, "size")
    sizes = sorted({row["n"] for row in rows})[::-2][::-1]
    found = {(row["rung"], row["n"]): row for row in rows}
    table = []
    for rung in dict.fromkeys(row["rung"] for row in rows):
        cells = [digits(found[rung, n]["ms"]) if (rung, n) in found else "" for n in sizes]
        last = found.get((rung, sizes[-1]))
        share = f"{100 * last['share_of_limit']:.1f}%" if last else ""
        total = digits(last["ms_with_transfers"]) if last and last["ms_with_transfers"] else ""
        table.append([rung, *cells, share, total])
    largest = size(sizes[-1])
    header = ["ms", *map(size, sizes), f"Share of a copy's speed at {largest}", "With transfers"]
    if all(row["share_of_limit"] < 0.01 for row in rows):  # Memory is not this ladder's limit.
        for cells in (header, *table):
            del cells[-2]
    return markdown(header, table)


def times(run: Json, ladder: str, *shape: str) -> str:
    """Just the times, at every size. A column is headed by `shape`, with the size for each n."""
    rows = rows_of(run, ladder, "size")
    sizes = sorted({row["n"] for row in rows})
    found = {(row["rung"], row["n"]): digits(row["ms"]) for row in rows}
    labels = [
        " ".join((str(n) if n < 10_000 else size(n)) if word == "n" else word for word in shape)
        for n in sizes
    ]
    return markdown(
        ["ms", *labels],
        [
            [rung, *(found.get((rung, n), "") for n in sizes)]
            for rung in dict.fromkeys(row["rung"] for row in rows)
        ],
    )


def by_block_size(run: Json) -> str:
    rows = [row for row in run["rows"] if row["case"] == "block size"]
    return markdown(
        [f"ms at {size(rows[0]['n'])}", *dict.fromkeys(str(row["block_size"]) for row in rows)],
        [
            [rung, *(digits(row["ms"]) for row in rows if row["rung"] == rung)]
            for rung in dict.fromkeys(row["rung"] for row in rows)
        ],
    )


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
        f"Each time is the best of {runs}.\n"
    )


KINDS: dict[str, Callable[..., str]] = {
    "machine": machine,
    "headlines": headlines,
    "every-peer": every_peer,
    "textbook": textbook,
    "note": measured_apart,
    "grid": grid,
    "scratch": scratch,
    "sizes": by_size,
    "times": times,
    "block-sizes": by_block_size,
    "calls": python_calls,
    "contests": python_contests,
    "peers": tensor_peers,
    "tensorly": tensorly,
    "reading": reading,
}


def render(block: re.Match[str]) -> str:
    if block[2] == "all":
        return block[1] + all_headlines() + block[3]
    executable, kind, *arguments = block[2].split()
    return block[1] + KINDS[kind](load(executable), *arguments) + block[3]


def main() -> int:
    stale = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("Project*/README.md")]:
        text = page.read_text(encoding="utf-8")
        current = BLOCK.sub(render, text)
        if current != text and "--check" in sys.argv:
            stale.append(page)
            print(f"{page.relative_to(ROOT)}: a table differs from docs/results; run `make docs`")
        elif current != text:
            page.write_text(current, encoding="utf-8")
    return 1 if stale else 0


if __name__ == "__main__":
    sys.exit(main())
