"""QR, SVD and the decompositions, against NumPy and TensorLy."""

import _thread
import pickle
import signal
import threading
import time

import numpy as np
import pytest
from numpy.testing import assert_allclose

import gpulab

RANDOM = np.random.default_rng(565)
PLANTED = np.einsum("ir,jr,kr->ijk", *(RANDOM.random((size, 3)) ** 2 for size in (9, 10, 11)))


@pytest.mark.parametrize("shape", [(40, 7), (7, 40), (2, 3, 5, 4), (0, 3), (0, 2, 2)])
@pytest.mark.parametrize(("dtype", "bound"), [("f4", 1e-4), ("f8", 1e-12), ("i4", 1e-12)])
def test_factors_are_numpys(kind, shape, dtype, bound):
    a = (10 * RANDOM.standard_normal(shape)).astype(dtype)
    for ours, numpys in zip(kind(gpulab.qr, a), np.linalg.qr(a), strict=True):
        assert_allclose(abs(ours), abs(numpys), 0, bound, strict=True)
    u, s, vt = kind(gpulab.svd, a)
    assert_allclose(s, np.linalg.svd(a, compute_uv=False), 0, bound, strict=True)
    assert_allclose(u * s[..., None, :] @ vt, a, 0, bound)


def test_tensorly_takes_the_results():
    tensorly = pytest.importorskip("tensorly")
    x = np.asfortranarray(PLANTED + 0.01 * RANDOM.standard_normal(PLANTED.shape))
    for found, rebuild in (
        (gpulab.cp(x, 3), tensorly.cp_to_tensor),
        (gpulab.tucker(x, [3, 4, 3], iterations=5), tensorly.tucker_to_tensor),
        (gpulab.tt(x, [1, 3, 4, 1]), tensorly.tt_to_tensor),
    ):
        copy = pickle.loads(pickle.dumps(found))
        error = np.linalg.norm(rebuild(copy) - x) / np.linalg.norm(x)
        assert copy.fit == pytest.approx(1 - error, abs=1e-12)
        assert copy.fit > 0.9
        assert_allclose(copy.to_tensor(), rebuild(copy))
    order = tensorly.cp_tensor.cp_permute_factors(gpulab.cp(x, 3), gpulab.cp(x, 3))[1]
    assert list(order[0]) == [0, 1, 2]


def test_missing_entries_are_filled_in(kind):
    seen = RANDOM.random(PLANTED.shape) > 0.2
    x = np.where(seen, PLANTED, 1e6)
    weights, factors = kind(gpulab.cp, x, 3, non_negative=True, mask=seen)
    assert min(factor.min() for factor in factors) >= 0
    assert_allclose(np.einsum("r,ir,jr,kr->ijk", weights, *factors), PLANTED, 0, 1e-4)
    core, factors = kind(gpulab.tucker, np.where(seen, PLANTED, np.nan), 3)
    assert_allclose(np.einsum("pqr,ip,jq,kr->ijk", core, *factors), PLANTED, 0, 1e-4)


def test_core_consistency_falls_past_the_rank():
    x = PLANTED + 0.003 * RANDOM.standard_normal(PLANTED.shape)
    assert gpulab.core_consistency(x, gpulab.cp(x, 3)) > 99
    assert gpulab.core_consistency(x, gpulab.cp(x, 6)) < 70


def test_a_quantised_train():
    x = np.exp(np.linspace(0, 1, 2**12)).astype("f4").reshape([2] * 12)
    assert [core.shape for core in gpulab.tt(x, tolerance=1e-6)] == [(1, 2, 1)] * 12


def test_progress_is_shown_and_can_stop_the_call():
    steps = []
    found = gpulab.cp(PLANTED, 2, progress=lambda *step: steps.append(step))
    assert steps[-1] == (found.iterations, pytest.approx(found.error))
    with pytest.raises(ZeroDivisionError):
        gpulab.cp(PLANTED, 2, progress=lambda *_: 1 / 0)


def test_ctrl_c_stops_a_long_call():
    # A job in a shell's background starts with the signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    x, start = RANDOM.random((30, 30, 30)), time.thread_time()
    threading.Timer(0.2, _thread.interrupt_main).start()  # It runs only if the GIL is free.
    with pytest.raises(KeyboardInterrupt):
        gpulab.cp(x, 10, starts=500, device="cpu")  # A minute's work.
    signal.signal(signal.SIGINT, before)
    assert time.thread_time() - start < 5


def test_bad_input_is_named():
    for call, cause in (
        (lambda: gpulab.qr([1, 2]), "a matrix or a stack"),
        (lambda: gpulab.svd([[1, np.nan]]), "NaN"),
        (lambda: gpulab.cp(np.eye(3), 1), "3 to 8 axes"),
        (lambda: gpulab.cp(PLANTED, 0), "rank must be from 1"),
        (lambda: gpulab.cp(PLANTED, 1, mask=[1]), "the mask's shape"),
        (lambda: gpulab.tucker(PLANTED), "ranks or a tolerance"),
        (lambda: gpulab.core_consistency(PLANTED[1:], gpulab.cp(PLANTED, 1)), "the model is of"),
    ):
        with pytest.raises(ValueError, match=cause):
            call()
    for call in (
        lambda: gpulab.cp(PLANTED, 1.5),
        lambda: gpulab.cp(PLANTED, 1, "random"),
        lambda: gpulab.qr(1j * np.eye(2)),
    ):
        with pytest.raises(TypeError):
            call()
