import json
import math
import multiprocessing
import os
import pickle
import subprocess
import sys
import threading
import time
from decimal import Decimal

import numpy as np
import pytest
from exact import assert_exact, cloud

import cudalinreg
from cudalinreg import benchmark


def test_fit_returns_the_slope_and_the_intercept():
    assert cudalinreg.fit([0, 1, 2], (5, 7, 9)) == (2, 5)
    assert cudalinreg.fit(range(1, 3), [3, 6], intercept=False) == (3, 0)


def test_regress_matches_rational_arithmetic(device):
    x, y, weights = cloud(700)
    assert_exact(cudalinreg.regress(x, y, device=device), x, y)
    fit = cudalinreg.regress(x, y, weights=weights, device=device)
    assert_exact(fit, x, y, weights)
    assert fit.device == device


def read_only(x):
    x = x.copy()
    x.flags.writeable = False
    return x


def unaligned(x):
    records = np.zeros(len(x), "u1,f8")
    records["f1"] = x
    return records["f1"]


FORMS = {
    "strided": lambda x: np.repeat(x, 3)[::3],
    "reversed": lambda x: x[::-1].copy()[::-1],
    "read-only": read_only,
    "column": lambda x: x.reshape(-1, 1),
    "column of a matrix": lambda x: np.column_stack((x, x))[:, 1:],
    "nested list": lambda x: x.reshape(-1, 1).tolist(),
    "unaligned": unaligned,
    "decimals": lambda x: [Decimal(int(v)) for v in x],
    **{code: lambda x, code=code: x.astype(code) for code in ("i1", "u2", "i4", "i8", "u8")},
    **{code: lambda x, code=code: x.astype(code) for code in ("f2", "f4", "g", ">f8", ">i2")},
}


@pytest.mark.parametrize("form", FORMS)
def test_takes_every_form_of_array(form, device):
    x, y, _ = cloud(600)
    x = np.abs(x).round()
    fit = cudalinreg.regress(FORMS[form](x), y, device=device)
    assert fit == cudalinreg.regress(x, y, device=device)


def test_takes_pandas_columns_with_gaps():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"x": pandas.array([0, 1, None, 2], "Int64"), "y": [5, 7, 0, 9]})
    frame.index = [9, 3, 4, 1]
    assert cudalinreg.fit(frame["x"], frame[["y"]], drop_nan=True) == (2, 5)
    with pytest.raises(ValueError, match=r"x\[2\] is NaN; pass drop_nan=True"):
        cudalinreg.fit(frame["x"], frame["y"])


def test_masked_values_and_none_are_missing():
    y = np.ma.masked_equal([5, 7, -1, 11, 13], -1)
    fit = cudalinreg.regress([0, 1, 2, 3, None], y, drop_nan=True)
    assert (fit.slope, fit.n, fit.dropped) == (2, 3, 2)


def test_undefined_figures_are_nan():
    assert math.isnan(cudalinreg.regress([1, 2], [3, 5]).slope_stderr)
    flat = cudalinreg.regress([1, 2, 4], [0.1, 0.1, 0.1])
    assert flat.slope == 0
    assert math.isnan(flat.r2)


@pytest.mark.parametrize(
    ("x", "y", "error", "message"),
    [
        ([1, 2, 3], [1, 2], ValueError, "x has 3 values and y has 2"),
        ([], [], ValueError, "at least two points"),
        ([4, 4], [1, 2], ValueError, "x is constant"),
        ([1, 2], [1, math.inf], ValueError, r"y\[1\] is infinite"),
        (np.ones((3, 2)), [1, 2, 3], ValueError, r"shape is \(3, 2\)"),
        ([[1], [2, 3]], [1, 2], ValueError, "x must be a vector"),
        ([1, 10**400], [1, 2], ValueError, "too large"),
        (["1", "2"], [1, 2], TypeError, "x must hold real numbers"),
        ([None, "2"], [1, 2], TypeError, r"x\[1\] is '2'"),
        ([1, 2], [1j, 2], TypeError, "complex"),
        (np.array([1, 2], "M8[D]"), [1, 2], TypeError, "datetime64"),
        (None, [1, 2], TypeError, "not NoneType"),
        (3.0, [1, 2], TypeError, "not float"),
    ],
)
def test_bad_input_says_what_is_wrong(x, y, error, message):
    with pytest.raises(error, match=message):
        cudalinreg.fit(x, y)


def test_the_device_is_never_quietly_changed():
    with pytest.raises(ValueError, match="device must be"):
        cudalinreg.fit([1, 2], [1, 2], device="cuda")
    if not cudalinreg.gpu_available():
        with pytest.raises(RuntimeError, match="needs a GPU"):
            cudalinreg.fit([1, 2], [1, 2], device="gpu")


def test_other_threads_run_during_a_fit():
    x = np.broadcast_to(np.float32(1), 3 * 10**7)
    ticks = []
    worker = threading.Thread(target=lambda: cudalinreg.fit(x, x, intercept=False))
    # With switching off, this thread can only run while the other has let go of the GIL.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        worker.start()
        while worker.is_alive():
            ticks.append(time.sleep(0))
    finally:
        sys.setswitchinterval(interval)
    assert len(ticks) > 1


def big_fit(_=None):
    return cudalinreg.regress(*cloud(700_000)[:2], device="cpu")


def test_the_thread_count_moves_no_bit():
    program = "import test_fit; print(test_fit.big_fit())"
    for threads in ("1", "5"):
        output = subprocess.check_output(
            [sys.executable, "-c", program],
            cwd=os.path.dirname(__file__),
            env=os.environ | {"OMP_NUM_THREADS": threads},
            text=True,
        )
        assert output.strip() == repr(big_fit())


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_does_not_wait_for_its_parents_threads():
    expected = big_fit()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(big_fit).get(timeout=60) == expected


def test_accumulators_merge_and_survive_a_bad_chunk(device):
    x, y, weights = cloud(600)
    first, second = (cudalinreg.Accumulator(device=device) for _ in range(2))
    first.add(x[:1], y[:1], weights=weights[:1])
    first.add([], [])
    second.add(x[1:], y[1:], weights=weights[1:])
    with pytest.raises(ValueError, match="NaN"):
        first.add([1, 2], [1, math.nan])
    first.merge(pickle.loads(pickle.dumps(second)))
    assert_exact(first.result(), x, y, weights)


def test_an_accumulator_pickled_in_format_1_opens():
    stored = (
        b"ccopy_reg\n_reconstructor\n(ccudalinreg\nAccumulator\nc__builtin__\nobject\nNtR"
        b"(I1\nI01\nI00\nVauto\n(I3\nI0\nF3.0\nF0.0\nF5.0\nF1.0\nF2.0\nF2.0\nF0.0\nF0.0\nF0.0\n"
        b"I00\nttb."
    )
    accumulator = pickle.loads(stored)
    accumulator.add([3], [11])
    fit = accumulator.result()
    assert (fit.slope, fit.intercept, fit.n) == (2, 5, 4)


@pytest.mark.parametrize("labels", [[7, 2, 900], [0.5, -1.0, 2.0], ["b", "a", "c"]])
def test_groups_match_their_own_fits(labels, device):
    x, y, weights = cloud(900)
    groups = np.array(labels[:2] * 449 + labels[:1] + labels[2:])
    fits = cudalinreg.regress_groups(x, y, groups, weights=weights, device=device)
    assert fits.groups.tolist() == sorted(labels)
    for i, label in enumerate(fits.groups[:2]):
        own = groups == label
        alone = cudalinreg.regress(x[own], y[own], weights=weights[own])
        for name, value in vars(alone).items():
            assert name == "device" or getattr(fits, name)[i] == pytest.approx(value, rel=1e-12)
    assert fits.error.tolist() == [None, None, "a line needs at least two points"]


def test_pandas_labels_may_be_text_or_categories():
    pandas = pytest.importorskip("pandas")
    for dtype in (object, "string", "category"):
        labels = pandas.Series(["b", "a", "b", "a"], dtype=dtype)
        fits = cudalinreg.regress_groups([0, 0, 1, 1], [0, 0, 2, 3], labels)
        assert dict(zip(fits.groups, fits.slope, strict=True)) == {"a": 3, "b": 2}
        labels[0] = None
        with pytest.raises(ValueError, match="missing label"):
            cudalinreg.regress_groups([0, 0, 1, 1], [0, 0, 2, 3], labels)


def test_intercept_is_not_a_value_to_hold():
    with pytest.raises(TypeError, match="True or False"):
        cudalinreg.fit([1, 2], [1, 2], intercept=5.0)


def test_bad_groups_say_what_is_wrong():
    for gap in (None, math.nan):
        with pytest.raises(ValueError, match="missing label"):
            cudalinreg.regress_groups([1, 2], [1, 2], ["a", gap])
    with pytest.raises(ValueError, match="groups has 1"):
        cudalinreg.regress_groups([1, 2], [1, 2], [0])


def test_the_benchmark_agrees_with_lstsq_where_that_is_sound(capsys):
    assert benchmark.main(["-N", "1e2", "--json"]) == 0
    rows = {row["call"]: row for row in json.loads(capsys.readouterr().out)["rows"]}
    assert rows["cudalinreg"]["intercept"] == pytest.approx(rows["numpy lstsq"]["intercept"])
