"""Usage: grade_class.py BUILD. Grades a class of 30 whose right marks are known."""

import csv
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SUBMISSIONS = Path(__file__).resolve().parent.parent
DRIVER_OF = dict.fromkeys(("scan", "compact", "sort"), "stream_compaction")
DRIVER_OF |= dict.fromkeys(("sum", "add"), "tasks")
RUNGS = [f"my {device} {operation}" for operation in DRIVER_OF for device in ("cpu", "gpu")]


def rungs_in(file):
    found = re.findall(r"Submission::([cg]pu)(\w+)\(.*\{", file.read_text())
    return [f"my {device} {operation.lower()}" for device, operation in found]


def enrol(folder):
    """Each has one mistake, in the first function of its file, and the example's right gpuAdd."""
    wrong_and_right = {}
    for mistake in sorted((SUBMISSIONS / "mistakes").iterdir()):
        if mistake.name.startswith(("scan", "compact", "sort", "sum")):
            (folder / mistake.stem).mkdir(parents=True)
            for file in (mistake, SUBMISSIONS / "example/gpu.cu"):
                shutil.copy(file, folder / mistake.stem)
            wrong, *right = rungs_in(mistake)
            wrong_and_right[mistake.stem] = ([wrong], [*right, "my gpu add"])
    shutil.copytree(SUBMISSIONS / "starter", folder / "=stubs")
    wrong_and_right["=stubs"] = ([], [])
    shutil.copytree(SUBMISSIONS / "example", folder / "007")
    shutil.copytree(SUBMISSIONS / "example", folder / "Doe; Jo" / "unpacked")
    wrong_and_right["Doe; Jo"] = wrong_and_right["007"] = (
        [],
        ["my cpu scan", "my cpu sum", "my gpu add"],
    )
    return wrong_and_right


with tempfile.TemporaryDirectory() as name:
    work = Path(name)
    students = enrol(work / "class")
    assert len(students) >= 30
    (work / "rubric.toml").write_text(
        "".join(
            f'[[item]]\ndriver = "{DRIVER_OF[rung.split()[-1]]}"\nrung = "{rung}"\n'
            f'points = 1\nflags = "-N 2^16 -r 1"\n'
            for rung in RUNGS
        )
    )
    command = [SUBMISSIONS.parent / "scripts/grade.py", work / "class", work / "rubric.toml"]
    subprocess.run([sys.executable, *command, "-o", work, "--build", sys.argv[1]], check=True)
    for student, (wrong, right) in students.items():
        tests = json.loads((work / student / "results.json").read_text())["tests"]
        assert {test["name"] for test in tests if test["score"]} == set(right), (student, tests)
        for test in tests:
            assert test["name"] not in wrong or test["output"] != "not defined", (student, test)
    with (work / "marks.csv").open(encoding="utf-8-sig") as file:
        totals = {row["name"]: row["total"] for row in csv.DictReader(file)}
    assert (totals["'007"], totals["'=stubs"], len(totals)) == ("3", "0", len(students))
    print(f"all {len(students)} were graded rightly")
