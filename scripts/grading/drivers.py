"""Building a hand-in, and running the drivers on it."""

import json
import os
import re
import shlex
import subprocess
from pathlib import Path
from typing import Any

from .rubric import Item

ROOT = Path(__file__).resolve().parents[2]
NO_SUCH_RUNG = "no rung's name holds"

Report = dict[str, Any]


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
