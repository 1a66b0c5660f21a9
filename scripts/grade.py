"""Grades a folder of hand-ins against a rubric. docs/grading.md gives the formats."""

import argparse
import csv
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomllib

ROOT = Path(__file__).resolve().parent.parent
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
# How the reasons begin for which a driver skips a case through no fault of the hand-in.
NOT_POSED = ("it is given sizes up to", "its signature does not cover")
NOT_RUN = ("no GPU", "not emulated", "--device")
NO_SUCH_RUNG = "no rung's name holds"

Report = dict[str, Any]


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


@dataclass(frozen=True)
class Mark:
    score: float | None  # None if this machine cannot judge it.
    comment: str


UNDEFINED = Mark(0, "not defined")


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


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    environment = os.environ | {"GPULAB_STOP_AT_TIMEOUT": "1"}
    return subprocess.run(
        command, capture_output=True, text=True, errors="replace", env=environment
    )


def build(folder: Path, handin: Path | None, targets: list[str]) -> str:
    """Returns why that failed, or nothing."""
    for command in (
        ["-S", str(ROOT), "-B", str(folder), f"-DGPULAB_SUBMISSION={handin or ''}"],
        ["--build", str(folder), "--parallel", "--target", *targets],
    ):
        result = run("cmake", *command)
        if result.returncode != 0:
            return " ".join((result.stdout + result.stderr).split())[-600:]
    return ""


class Drivers:
    """Runs the drivers of a build, and keeps their reports."""

    def __init__(self, folder: Path, timeout: float | None) -> None:
        self.folder = folder
        self.flags = [] if timeout is None else ["--timeout", str(timeout)]
        self.reports: dict[tuple[str, str, str], Report] = {}

    def run(self, item: Item, rung: str) -> subprocess.CompletedProcess[str]:
        flags = ["--json", "--only", rung, *self.flags, *shlex.split(item.flags)]
        return run(self.folder / "bin" / item.driver, *flags)

    def report(self, item: Item, rung: str) -> Report:
        """The rung's rows and skips, and the driver's complaint if it gave no report."""
        key = (item.driver, item.flags, rung)
        if key not in self.reports:
            result = self.run(item, rung)
            whole = json.loads(result.stdout or "{}")
            # --only also takes the rungs whose names merely hold this one, such as its variants.
            found = {each["rung"] for part in ("rows", "skips") for each in whole.get(part, [])}
            for name in found | {rung}:
                self.reports[item.driver, item.flags, name] = {
                    part: [e for e in whole.get(part, []) if e["rung"] in (name, "my submission")]
                    for part in ("rows", "skips")
                }
            if not whole and NO_SUCH_RUNG not in result.stderr:
                self.reports[key]["error"] = f"status {result.returncode}: {result.stderr[-600:]}"
        return self.reports[key]

    def forget_handin(self) -> None:
        self.reports = {key: each for key, each in self.reports.items() if key[2][:3] != "my "}

    def obstacle(self, item: Item) -> str:
        """Why this machine can judge the item for nobody, or nothing. The build must have no
        submission. Raises ValueError if the driver refuses the item."""
        complaint = self.run(item, "?").stderr.strip()
        if NO_SUCH_RUNG not in complaint:
            raise ValueError(complaint)
        ours = complaint.partition("the rungs are: ")[2].split(", ")
        if item.against and not item.against.startswith("my "):
            if item.against not in ours:
                raise ValueError(f'no rung "{item.against}"; ours are: {", ".join(ours)}')
            peer = self.report(item, item.against)
            if "error" in peer:
                raise ValueError(peer["error"])
            if not any(row["ms"] for row in peer["rows"]):
                return f"here there is no time for {item.against}"
        if not any(
            re.match("my (gpu|Naive|Efficient|Thrust)", r) for r in (*item.rungs, item.against)
        ):
            return ""
        driver = self.folder / "bin" / item.driver
        has_gpu = (
            "needs a GPU" not in run(driver, "--device", "gpu", "--only", ours[0], "-N", "2").stderr
        )
        device = [*re.findall(r"--device[ =]+(\w+)", item.flags), "auto"][0]
        if device == "gpu" and not has_gpu:
            raise ValueError("--device gpu needs a GPU")
        is_timed = has_gpu and device in ("auto", "gpu")
        is_emulated = device != "cpu" and (driver.parent / "emulated" / item.driver).exists()
        return "" if is_timed or (is_emulated and not item.against) else "it needs a GPU"


def mark_speed(item: Item, rows: list[Report], peers: list[Report]) -> Mark:
    """By the first case that both have a time for, which is that of -N."""
    for row in rows:
        for peer in peers:
            if (
                row["ms"]
                and peer["ms"]
                and all(row[key] == peer[key] for key in ("ladder", "case"))
            ):
                ratio = row["ms"] / peer["ms"]
                comment = f"{ratio:.3g} times the time of {item.against}"
                return Mark(item.points if ratio <= item.within else 0, comment)
    return Mark(None, f"not judged: here there is no time for both it and {item.against}")


def mark(item: Item, rung: str, drivers: Drivers) -> Mark:
    report = drivers.report(item, rung)
    if "error" in report:
        return Mark(None, f"not judged: the driver ended with {report['error']}")
    if failed := [row for row in report["rows"] if not row["passed"]]:
        return Mark(0, "\n".join(f"{row['case']}: {row['failure']}" for row in failed))
    reasons = [skip["reason"] for skip in report["skips"]]
    if own := [why for why in reasons if not why.startswith(NOT_POSED + NOT_RUN)]:
        return Mark(0, own[0])
    if unjudged := [why for why in reasons if why.startswith(NOT_RUN) or not report["rows"]]:
        return Mark(None, f"not judged: {unjudged[0]}")
    if not report["rows"]:
        return UNDEFINED
    if item.against:
        return mark_speed(item, report["rows"], drivers.report(item, item.against)["rows"])
    return Mark(item.points, f"passed {len(report['rows'])} cases")


def best_mark(item: Item, drivers: Drivers) -> Mark:
    """Points beat no verdict, that beats a failure, and a failure says more than a missing rung."""
    marks = [mark(item, rung, drivers) for rung in item.rungs]
    return max(marks, key=lambda each: (each.score or 0, each.score is None, each != UNDEFINED))


def sources_in(handin: Path) -> Path | None:
    """The folder with the code, which an unpacked archive has further down."""
    entries = [path for path in handin.glob("[!.]*") if path.name != "__MACOSX"]
    if any(path.suffix in (".cpp", ".cu") or path.name == "stream_compaction" for path in entries):
        return handin
    folders = [path for path in entries if path.is_dir() and not path.is_symlink()]
    return sources_in(folders[0]) if len(folders) == 1 else None


def grade(handin: Path, items: list[Item], drivers: Drivers) -> list[Mark]:
    sources = sources_in(handin)
    if sources is None:
        return [Mark(0, "it has no .cpp or .cu file, and no single folder that does")] * len(items)
    with tempfile.TemporaryDirectory() as temporary:
        if re.search(r'[][;"\\$#|:\n]', str(sources)):  # These mean something to CMake or Ninja.
            link = Path(temporary) / "handin"
            link.symlink_to(sources)
            sources = link
        if failure := build(drivers.folder, sources, ["submission"]):
            return [Mark(0, f"it does not build: {failure}")] * len(items)
    drivers.forget_handin()
    return [best_mark(item, drivers) for item in items]


def gradescope(items: list[Item], marks: list[Mark], obstacles: list[str]) -> Report:
    tests = [
        {
            "name": item.title,
            "score": each.score or 0,
            "max_score": 0 if obstacle else item.points,
            "output": each.comment,
        }
        for item, each, obstacle in zip(items, marks, obstacles, strict=True)
    ]
    return {"score": sum(each.score or 0 for each in marks), "tests": tests}


def as_text(name: str) -> str:
    """A spreadsheet would take these for a formula, and a student's number for a quantity."""
    return f"'{name}" if name.startswith(tuple("=+-@\t\r0123456789")) else name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("handins", type=Path, help="a folder with a folder for each student")
    parser.add_argument("rubric", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=Path("marks"))
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="a configured build")
    parser.add_argument(
        "--timeout", type=float, help="seconds for one call (default: the drivers')"
    )
    given = parser.parse_args()
    items = read_rubric(given.rubric)
    handins = sorted(path.resolve() for path in given.handins.glob("[!.]*") if path.is_dir())
    if not handins:
        sys.exit(f"grade: {given.handins} holds no folder")
    if failure := build(given.build, None, sorted({item.driver for item in items})):
        sys.exit(f"grade: the drivers do not build; run `make configure`: {failure}")

    drivers = Drivers(given.build, given.timeout)
    obstacles = []
    for number, item in enumerate(items, 1):
        try:
            obstacles.append(drivers.obstacle(item))
        except ValueError as error:
            sys.exit(f"grade: {given.rubric}, item {number}: {error}")
    judged = [item for item, obstacle in zip(items, obstacles, strict=True) if not obstacle]
    most = sum(item.points for item in judged)
    undefined = {item.title for item in judged}

    table: list[list[object]] = [["name", "total", "out of", *(as_text(i.title) for i in items)]]
    try:
        for handin in handins:
            earned = grade(handin, judged, drivers)
            rest = iter(earned)
            marks = [Mark(None, f"not judged: {why}") if why else next(rest) for why in obstacles]
            results = gradescope(items, marks, obstacles)
            (given.output / handin.name).mkdir(parents=True, exist_ok=True)
            (given.output / handin.name / "results.json").write_text(json.dumps(results, indent=1))
            table.append([as_text(handin.name), results["score"], most, *(m.score for m in marks)])
            print(f"{handin.name!r}: {results['score']:g} of {most:g}", flush=True)
            for item, each in zip(judged, earned, strict=True):
                if each.score is None:
                    print(f"    {item.title}: {each.comment}")
                if each != UNDEFINED:
                    undefined.discard(item.title)
    finally:
        run("cmake", "-S", ROOT, "-B", given.build, "-DGPULAB_SUBMISSION=")
    with (given.output / "marks.csv").open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file).writerows(table)
    for title in sorted(undefined):
        print(f'no hand-in has "{title}"; is that name right?')
    print(f"wrote {given.output / 'marks.csv'}, and a results.json for each")


if __name__ == "__main__":
    main()
