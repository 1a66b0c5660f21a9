"""The manual's examples, and the benchmark."""

import json
import re
from pathlib import Path

import pytest

from gpulab import benchmark

MANUAL = Path(__file__).parents[2] / "docs" / "python.md"


def test_the_examples_print_what_they_say(capsys):
    for name in ("pandas", "sklearn", "dask.dataframe", "tensorly"):
        pytest.importorskip(name)
    code = "".join(re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL))
    exec(code, {})
    promised = re.findall(r"^print\(.*\)  # (.*)", code, re.MULTILINE)
    assert len(promised) > 8
    assert capsys.readouterr().out.splitlines() == promised


def test_the_benchmark_compares_equal_results(capsys):
    pytest.importorskip("scipy")
    benchmark.main(["--only", "components", "--scale", "0.001", "--json"])
    (row,) = json.loads(capsys.readouterr().out)["results"]
    assert row["result"] == row["peer_result"] > 0
    assert row["ms"] > 0
