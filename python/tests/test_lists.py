"""Scan, compaction, sort and components, against NumPy and SciPy."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpulab

RANDOM = np.random.default_rng(565)


@pytest.mark.parametrize("dtype", ["?", "i1", "i2", "i4", "i8", "f4", "f8"])
@pytest.mark.parametrize("size", [0, 1, 70_001])
def test_numpys_results(kind, dtype, size):
    x = RANDOM.integers(-9, 9, size).astype(dtype)
    sums = np.cumsum(x)
    assert_array_equal(kind(gpulab.scan, x), sums, strict=True)
    assert_array_equal(kind(gpulab.scan, x, inclusive=False), sums - x)
    assert_array_equal(kind(gpulab.compact, x), x[x != 0], strict=True)
    assert_array_equal(kind(gpulab.sort, x), np.sort(x), strict=True)
    assert_array_equal(kind(gpulab.argsort, x), np.argsort(x, kind="stable"), strict=True)


def test_zeros_and_nans_of_either_sign_keep_their_order(kind):
    x = np.array([0.0, -np.nan, -0.0, np.inf, np.nan, -1, 0.0, -np.nan])
    assert kind(gpulab.argsort, x).tolist() == [5, 0, 2, 6, 3, 1, 4, 7]
    assert_array_equal(kind(gpulab.sort, x), np.sort(x))


def test_lists_strides_and_other_types():
    assert gpulab.scan([[1, 2], [3, 4]]).tolist() == [1, 3, 6, 10]
    large = np.array([2**63 + 1, 0, 2**63, 5], ">u8")[::-2]
    assert gpulab.sort(large).tolist() == [0, 5]
    assert gpulab.sort(np.array([2**63 + 1, 2**63], ">u8")).tolist() == [2**63, 2**63 + 1]
    assert gpulab.sort(np.array([2**60 + 1, 2**60], object)).tolist() == [2**60, 2**60 + 1]
    assert_array_equal(gpulab.scan(np.ones(3, "u1")), np.array([1, 2, 3], "u8"), strict=True)
    assert_array_equal(gpulab.scan(np.ones(2, "f2")), np.array([1, 2], "f2"), strict=True)


def test_bad_lists_are_named():
    with pytest.raises(ValueError, match="must be a vector"):
        gpulab.sort([[1, 2], [3, 4]])
    with pytest.raises(TypeError, match="real numbers"):
        gpulab.scan(["a"])
    with pytest.raises(ValueError, match="device must be"):
        gpulab.compact([1], device="cuda")


def test_components_of_edges(kind):
    edges = np.array([[5, 1], [2, 4], [4, 2], [1, 1]])
    count, labels = kind(gpulab.connected_components, edges, vertices=7)
    assert (count, labels.tolist()) == (5, [0, 1, 2, 3, 2, 1, 4])


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "lil"])
def test_components_are_scipys(form, device):
    sparse = pytest.importorskip("scipy.sparse")
    from scipy.sparse.csgraph import connected_components

    ends = RANDOM.integers(0, 9000, (2, 5000))
    graph = sparse.coo_array((np.ones(5000), tuple(ends)), (9001, 9001)).asformat(form)
    count, labels = gpulab.connected_components(graph, device=device)
    expected = connected_components(graph, directed=False)
    assert count == expected[0]
    assert_array_equal(labels, expected[1], strict=True)


def test_components_of_a_cupy_matrix(cupy):
    from cupyx.scipy.sparse import csr_matrix

    count, labels = gpulab.connected_components(csr_matrix(cupy.eye(4, k=2)))
    assert (count, labels.get().tolist()) == (2, [0, 1, 0, 1])


def test_bad_graphs_are_named():
    assert gpulab.connected_components([])[0] == 0
    for edges, cause in (([[0, -1]], "from 0"), ([[0, 2**40]], "at most"), ([[0, 1, 2]], "m x 2")):
        with pytest.raises(ValueError, match=cause):
            gpulab.connected_components(edges)
    with pytest.raises(ValueError, match="there are 2 vertices"):
        gpulab.connected_components([[0, 2]], vertices=2)
    with pytest.raises(TypeError, match="integers"):
        gpulab.connected_components([[0.5, 1]])
