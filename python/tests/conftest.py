import os

import numpy as np
import pytest

import gpulab


def need_gpu():
    if not gpulab.gpu_available():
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


@pytest.fixture(params=["numpy", "numpy on the gpu", "torch", "torch on the gpu", "cupy"])
def kind(request):
    """Calls a function on one kind of array, checks that it gives such, and returns NumPy's."""
    library = pytest.importorskip(request.param.split()[0])
    on_gpu = request.param not in ("numpy", "torch")
    if on_gpu:
        need_gpu()
    more = {"device": "cuda"} if request.param == "torch on the gpu" else {}
    options = {"device": "gpu"} if request.param == "numpy on the gpu" else {}

    def call(function, array, *arguments, **keywords):
        given = library.asarray(array, **more)

        def back(result):
            if isinstance(result, tuple | list):
                return [back(part) for part in result]
            if isinstance(result, int):
                return result
            assert type(result) is type(given)
            assert getattr(result, "device", None) == getattr(given, "device", None)
            return (
                result.get()
                if hasattr(result, "get")
                else np.asarray(result.cpu() if more else result)
            )

        found = back(function(given, *arguments, **keywords, **options))
        np.testing.assert_array_equal(back(given), array)
        return found

    return call
