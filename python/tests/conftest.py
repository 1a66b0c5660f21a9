import os

import pytest

import cudalinreg


def need_gpu():
    if not cudalinreg.gpu_available():
        if "GPULAB_REQUIRE_GPU" in os.environ:
            pytest.fail("GPULAB_REQUIRE_GPU is set, and there is no GPU")
        pytest.skip("no GPU")


@pytest.fixture(params=["cpu", "gpu"])
def device(request):
    if request.param == "gpu":
        need_gpu()
    return request.param


@pytest.fixture
def cupy():
    need_gpu()
    return pytest.importorskip("cupy")


@pytest.fixture
def torch():
    need_gpu()
    return pytest.importorskip("torch")


def pytest_unconfigure(config):
    """Ends in the same line as a driver."""
    stats = config.pluginmanager.get_plugin("terminalreporter").stats
    passed, failed, errors, skipped = (
        len(stats.get(key, ())) for key in ("passed", "failed", "error", "skipped")
    )
    print(f"{passed} passed, {failed + errors} failed, {skipped} skipped")
