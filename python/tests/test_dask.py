import numpy as np
import pytest
from exact import assert_exact, cloud

import cudalinreg

array = pytest.importorskip("dask.array")


def test_chunks_need_not_line_up():
    x, y, weights = cloud(700)
    fit = cudalinreg.regress(
        array.from_array(x.reshape(-1, 1), 9), array.from_array(y, 100), weights=weights
    )
    assert_exact(fit, x, y, weights)


def test_chunks_may_be_empty_or_of_unknown_size():
    x, y, _ = cloud(700)
    x.sort()
    lazy_x, lazy_y = array.from_array(x, 50), array.from_array(y, 50)
    assert_exact(cudalinreg.regress(lazy_x[lazy_x > 0], lazy_y[lazy_x > 0]), x[x > 0], y[x > 0])


def test_bad_input_says_what_is_wrong():
    x = array.arange(10, chunks=4)
    with pytest.raises(ValueError, match="x has 10 values and y has 9"):
        cudalinreg.fit(x, x[1:])
    with pytest.raises(ValueError, match=r"in chunk 1, y\[2\] is NaN"):
        cudalinreg.fit(x, array.where(x == 6, np.nan, x))


def test_a_cluster_of_processes_fits_an_exact_line():
    distributed = pytest.importorskip("distributed")
    settings = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with (
        distributed.LocalCluster(host="127.0.0.1", **settings) as cluster,
        distributed.Client(cluster),
        distributed.get_task_stream() as tasks,
    ):
        x = array.arange(4_000_000, chunks=100_000)
        fit = cudalinreg.regress(x, 2 * x + 5)
    assert (fit.slope, fit.intercept, fit.n) == (2, 5, 4_000_000)
    assert sum("sum_up" in str(task["key"]) for task in tasks.data) == 40
