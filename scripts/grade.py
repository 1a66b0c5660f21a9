"""Grades a folder of hand-ins against a rubric. docs/grading.md gives the formats."""

import argparse
import csv
import json
import shlex
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import tomllib

ROOT = Path(__file__).resolve().parent.parent
DRIVERS = ("linreg", "stream_compaction", "robust_gd", "tasks", "tensor_kernels")

Report = dict[str, Any]


@dataclass(frozen=True)
class Item:
    """Points for a rung that passes every case, or with `against` also keeps up with that one."""

    driver: str
    rung: str
    points: float
    against: str = ""
    within: float = 1.0
    flags: str = ""

    @property
    def title(self) -> str:
        return self.rung + (f" within {self.within:g}x of {self.against}" if self.against else "")


@dataclass(frozen=True)
class Mark:
    score: float | None  # None if this machine cannot judge it.
    comment: str


def read_rubric(path: Path) -> list[Item]:
    try:
        items = [Item(**fields) for fields in tomllib.loads(path.read_text("utf-8-sig"))["item"]]
    except (OSError, ValueError, KeyError, TypeError) as error:
        sys.exit(f"grade: {path} is no rubric of [[item]] tables: {error}")
    for item in items:
        if item.driver not in DRIVERS:
            sys.exit(f"grade: {path} names the driver {item.driver}; they are {', '.join(DRIVERS)}")
        if not all(isinstance(each, int | float) for each in (item.points, item.within)):
            sys.exit(f"grade: {path}: the points and `within` of {item.rung} must be numbers")
    return items


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, errors="replace")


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


def report_of(folder: Path, item: Item, rung: str, timeout: float) -> Report:
    flags = ["--json", "--only", rung, "--timeout", str(timeout), *shlex.split(item.flags)]
    result = run(folder / "bin" / item.driver, *flags)
    report: Report = json.loads(result.stdout) if result.stdout else {"rows": [], "skips": []}
    # --only also takes the rungs whose names merely hold this one.
    for key in ("rows", "skips"):
        report[key] = [row for row in report[key] if row["rung"] in (rung, "my submission")]
    return report


@cache
def peer_rows(folder: Path, item: Item, timeout: float) -> list[Report]:
    rows: list[Report] = report_of(folder, item, item.against, timeout)["rows"]
    return rows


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


def mark(item: Item, report: Report, peers: list[Report]) -> Mark:
    if failed := [row for row in report["rows"] if not row["passed"]]:
        return Mark(0, "\n".join(f"{row['case']}: {row['failure']}" for row in failed))
    reasons = [skip["reason"] for skip in report["skips"]]
    if unjudged := [why for why in reasons if why.startswith(("no GPU", "not emulated", "--dev"))]:
        return Mark(None, f"not judged: {unjudged[0]}")
    if reasons or not report["rows"]:
        return Mark(0, reasons[0] if reasons else "not defined")
    if item.against:
        return mark_speed(item, report["rows"], peers)
    return Mark(item.points, f"passed {len(report['rows'])} cases")


def grade(handin: Path, items: list[Item], folder: Path, timeout: float) -> list[Mark]:
    if failure := build(folder, handin, ["submission"]):
        return [Mark(0, f"it does not build: {failure}")] * len(items)
    reports: dict[tuple[str, str, str], Report] = {}
    marks = []
    for item in items:
        key = (item.driver, item.rung, item.flags)
        if key not in reports:
            reports[key] = report_of(folder, item, item.rung, timeout)
        peers = peer_rows(folder, item, timeout) if item.against else []
        marks.append(mark(item, reports[key], peers))
    return marks


def gradescope(items: list[Item], marks: list[Mark]) -> Report:
    tests = [
        {
            "name": item.title,
            "score": each.score or 0,
            "max_score": 0 if each.score is None else item.points,
            "output": each.comment,
        }
        for item, each in zip(items, marks, strict=True)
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
    parser.add_argument("--timeout", type=float, default=2, help="seconds for one call")
    given = parser.parse_args()
    items = read_rubric(given.rubric)
    handins = sorted(path.resolve() for path in given.handins.glob("[!.]*") if path.is_dir())
    if not handins:
        sys.exit(f"grade: {given.handins} holds no folder")
    if failure := build(given.build, None, sorted({item.driver for item in items})):
        sys.exit(f"grade: the drivers do not build; run `make configure`: {failure}")

    table: list[list[object]] = [["name", "total", "out of", *(as_text(i.title) for i in items)]]
    try:
        for handin in handins:
            marks = grade(handin, items, given.build, given.timeout)
            results = gradescope(items, marks)
            most = sum(test["max_score"] for test in results["tests"])
            (given.output / handin.name).mkdir(parents=True, exist_ok=True)
            (given.output / handin.name / "results.json").write_text(json.dumps(results, indent=1))
            table.append([as_text(handin.name), results["score"], most, *(m.score for m in marks)])
            print(f"{handin.name!r}: {results['score']:g} of {most:g}", flush=True)
    finally:
        run("cmake", "-S", ROOT, "-B", given.build, "-DGPULAB_SUBMISSION=")
    with (given.output / "marks.csv").open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file).writerows(table)
    print(f"wrote {given.output / 'marks.csv'}, and a results.json for each")


if __name__ == "__main__":
    main()
