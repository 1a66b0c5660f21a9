"""What points are given for."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

import tomllib

OPERATIONS = {
    "linreg": ("fit",),
    "stream_compaction": ("scan", "compact", "sort", "partition"),
    "robust_gd": ("train",),
    "tasks": ("sum", "add", "components", "dice"),
    "tensor_kernels": ("matmul", "fft", "qr", "svd", "cp", "tucker", "tt"),
}
COURSE_RUNGS = (
    "my CPU::scan",
    "my CPU::compactWithoutScan",
    "my CPU::compactWithScan",
    "my Naive::scan",
    "my Efficient::scan",
    "my Efficient::compact",
    "my Thrust::scan",
)


@dataclass(frozen=True)
class Item:
    """Points for a rung that passes every case, or with `against` also keeps up with that one."""

    driver: str
    rung: str | list[str]
    points: float
    against: str = ""
    within: float = 1.0
    flags: str = ""

    @property
    def rungs(self) -> list[str]:
        """The alternatives. A course function's further bool may be right either way."""
        named = [self.rung] if isinstance(self.rung, str) else self.rung
        return named + [f"{name} (true)" for name in named if name in COURSE_RUNGS]

    @property
    def title(self) -> str:
        speed = f" within {self.within:g}x of {self.against}" if self.against else ""
        return self.rungs[0] + speed


def flaw_of(item: Item) -> str:
    """What is wrong with it that shows without running a driver, or nothing."""
    if not all(isinstance(each, str) for each in (item.driver, item.against, item.flags)):
        return "`driver`, `against` and `flags` must be text"
    if not all(isinstance(each, int | float) for each in (item.points, item.within)):
        return "`points` and `within` must be numbers"
    if not item.rung or not isinstance(item.rung, str | list):
        return "`rung` must be a name, or a list of names"
    if item.driver not in OPERATIONS:
        return f"there is no driver {item.driver}; they are {', '.join(OPERATIONS)}"
    known = [f"my {where} {what}" for what in OPERATIONS[item.driver] for where in ("cpu", "gpu")]
    known += COURSE_RUNGS if item.driver == "stream_compaction" else ()
    for rung in item.rungs + ([item.against] if item.against.startswith("my ") else []):
        if re.sub(r" \(\w+\)$", "", str(rung)) not in known:
            return f'{item.driver} has no rung "{rung}"; a hand-in may have: {", ".join(known)}'
    return ""


def read_rubric(path: Path) -> list[Item]:
    try:
        items = [Item(**fields) for fields in tomllib.loads(path.read_text("utf-8-sig"))["item"]]
    except (OSError, ValueError, KeyError, TypeError) as error:
        sys.exit(f"grade: {path} is no rubric of [[item]] tables: {error}")
    for number, item in enumerate(items, 1):
        if flaw := flaw_of(item):
            sys.exit(f"grade: {path}, item {number}: {flaw}")
    return items
