"""Reading a saved run, and writing its numbers."""

import json
import math
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent.parent

Json = dict[str, Any]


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


def is_loss(value: float) -> bool:
    return round(value, 2) < 1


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


def machine(run: Json) -> str:
    libraries = f"{run['libraries']}, " if run.get("libraries", "").startswith("CUB") else ""
    return (
        f"{run['device']}, CUDA {run['toolkit']}, {libraries}"
        f"{run['cpu_threads']} CPU threads, {run['date']}. "
        f"A copy moves {digits(run['gpu_copy_gb_per_s'])} GB/s on the GPU and "
        f"{digits(run['cpu_copy_gb_per_s'])} GB/s on the CPU.\n"
    )
