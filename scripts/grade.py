"""Grades a folder of hand-ins against a rubric. docs/grading.md gives the formats."""

import argparse
import csv
import json
import re
import sys
import tempfile
from pathlib import Path

from grading.drivers import ROOT, Drivers, Report, build, run
from grading.marks import UNDEFINED, Mark, best_mark
from grading.rubric import Item, read_rubric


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
