"""Dask's results against one machine's, on a cluster of two processes."""

import os
import threading
from contextlib import contextmanager

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gpulab

array = pytest.importorskip("dask.array")
distributed = pytest.importorskip("distributed")

RANDOM = np.random.default_rng(565)


@contextmanager
def cluster_of_two(memory_limit, **options):
    options |= {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, memory_limit=memory_limit, **options
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


@pytest.fixture
def client():
    with cluster_of_two(None) as client:
        yield client


def planted(shape, noise=0.0):
    factors = [RANDOM.random((size, 3)) ** 4 for size in shape]
    x = np.einsum(*(part for i, f in enumerate(factors) for part in (f, [i, 9])), range(len(shape)))
    return x + noise * RANDOM.standard_normal(shape)


def assert_same_model(found, expected, bound):
    assert found.error == pytest.approx(expected.error, abs=1e-12)
    for ours, theirs in zip(found.factors, expected.factors, strict=True):
        assert_allclose(ours, theirs, 0, bound, strict=True)
    assert_allclose(found[0], expected[0], 0, 100 * bound)


@pytest.mark.parametrize(("shape", "axis"), [((40, 9, 8), 0), ((9, 7, 6), 2), ((6, 11, 5, 7), 1)])
def test_decompositions_converge_to_one_machines(shape, axis):
    x = planted(shape, 1e-3)
    spread = array.from_array(x, {axis: 4 + shape[axis] // 4})
    for call in (
        lambda x: gpulab.tucker(x, 3, iterations=20, stop=1e-15),
        lambda x: gpulab.cp(x, 3, stop=1e-15),
        lambda x: gpulab.cp(x, 3, non_negative=True, stop=1e-15),
    ):
        assert_same_model(call(spread), call(x), 1e-6)
    assert gpulab.tucker(spread, tolerance=0.3).error <= 0.3
    assert gpulab.tucker(spread, [2, 9] + [1] * (x.ndim - 2)).core.shape[:2] == (2, 2)


def test_bad_tensors_are_named():
    with pytest.raises(ValueError, match="along just one"):
        gpulab.cp(array.ones((4, 4, 4), chunks=2), 1)
    with pytest.raises(ValueError, match="NaN"):
        gpulab.tucker(array.full((4, 4, 4), np.nan), 1)
    with pytest.raises(ValueError, match="scale it"):
        gpulab.cp(array.full((4, 4, 4), 1e-170), 1)
    with pytest.raises(TypeError, match="compute"):
        gpulab.tt(array.ones((4, 4, 4)), 1)


@pytest.mark.usefixtures("client")
def test_groups_and_components_are_one_machines():
    pd = pytest.importorskip("pandas")
    frames = pytest.importorskip("dask.dataframe")
    table = pd.DataFrame(RANDOM.random((600, 3)), columns=["a", "b", "y"])
    table["y"] = table.a + table.y / 100 + (table.index % 11 == 0)
    table["group"] = RANDOM.choice(["oak", "elm", "ash", None], 600)
    spread = frames.from_pandas(table, npartitions=5)
    for fit, x in ((gpulab.regress_groups, "a"), (gpulab.robust_groups, ["a", "b"])):
        found, expected = (
            fit(x, "y", "group", data=data, drop_nan=True) for data in (spread, table)
        )
        pd.testing.assert_frame_equal(found.to_frame(), expected.to_frame(), rtol=1e-12)
    assert_array_equal(found.outliers, expected.outliers)

    edges = np.append(RANDOM.integers(0, 3000, (2000, 2)), [[3005, 3005]], 0)
    count, labels = gpulab.connected_components(array.from_array(edges, (100, 1)))
    assert count == gpulab.connected_components(edges)[0]
    assert_array_equal(labels, gpulab.connected_components(edges)[1])


def test_equal_labels_are_one_group_whatever_each_chunks_type():
    pd = pytest.importorskip("pandas")
    frames = pytest.importorskip("dask.dataframe")
    x = np.arange(60.0)
    days = pd.Series(pd.date_range("2020-01-01", periods=3, tz="Asia/Tokyo")).repeat(20)
    large = pd.Series([2**60, 2**60 + 1, None] * 20, dtype="Int64")
    for labels in (
        np.ma.array(x % 3, mask=x < 30),
        ["a"] * 30 + [np.nan] * 30,
        np.array([True, False] * 15 + [1.0, 0, None] * 10, object),
        days.to_numpy("M8[s]"),
        days,
        large,
    ):
        expected = gpulab.regress_groups(x, x**2, labels, drop_nan=True)
        found = gpulab.regress_groups(array.from_array(x, 10), x**2, labels, drop_nan=True)
        assert list(found.groups) == list(expected.groups)
        assert_array_equal(found.slope, expected.slope)
    assert found.groups.tolist() == [2**60, 2**60 + 1]
    table = frames.from_pandas(pd.DataFrame({"x": x, "high": x % 20 > 9}), npartitions=4)
    table = table.assign(high=table.high.where(table.x > 0))
    assert gpulab.regress_groups("x", "x", "high", data=table, drop_nan=True).n.tolist() == [29, 30]


def test_a_killed_worker_changes_nothing(client):
    x = array.from_array(planted((40, 9, 8), 1e-3), (5, -1, -1))
    before = client.run(os.getpid)

    def kill(iteration, _):
        if iteration == 2:
            os.kill(next(iter(before.values())), 9)

    options = {"init": "random", "iterations": 4}
    expected = gpulab.cp(x, 3, **options)
    assert_same_model(gpulab.cp(x, 3, progress=kill, **options), expected, 0)
    client.wait_for_workers(2, timeout=60)
    assert set(client.run(os.getpid).values()) != set(before.values())


def of_rank_two(first):
    second, third = RANDOM.standard_normal((2, 200, 2))
    return array.from_array(first, (50, 2)).map_blocks(
        lambda rows: np.einsum("ir,jr,kr->ijk", rows, second, third, optimize=True),
        chunks=(50, 200, 200),
        new_axis=2,
        dtype=float,
    )


def test_a_tensor_three_times_a_workers_memory():
    # What a worker needs for itself depends on what is installed, and Dask pauses it at 80%.
    psutil = pytest.importorskip("psutil")
    no_cupy = {"preload": ["import sys\nsys.modules['cupy'] = None\n"]}  # It would double that.
    with cluster_of_two(None, **no_cupy) as client:
        gpulab.cp(array.from_array(planted((8, 4, 4)), (1, 4, 4)), 1, iterations=1, device="cpu")
        own_bytes = max(client.run(lambda: psutil.Process().memory_info().rss).values())
    limit = int((own_bytes + 180e6) / 0.8)
    first = RANDOM.standard_normal((50 * (3 * limit // (50 * 200 * 200 * 8) + 1), 2))
    x = of_rank_two(first)
    assert x.nbytes >= 3 * limit
    with cluster_of_two(limit, **no_cupy) as client:
        deadline = threading.Timer(300, client.close)  # Paused workers would wait for ever.
        deadline.start()
        try:
            found = gpulab.cp(x, 2, iterations=1, device="cpu")
        finally:
            deadline.cancel()
    assert found.error < 1e-6
    assert_allclose(abs(found.factors[0].T @ first).max(0), np.linalg.norm(first, axis=0), 1e-6)
