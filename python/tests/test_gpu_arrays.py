import numpy as np
import pytest
from exact import assert_exact, cloud

import cudalinreg


def test_cupy_arrays_of_any_stride_and_type(cupy):
    x, y, weights = cloud(700)
    x = x.round()
    matrix = cupy.asarray(np.column_stack((x, y, weights)))
    fit = cudalinreg.regress(matrix[::-1, :1], matrix[::-1, 1], weights=matrix[::-1, 2])
    assert_exact(fit, x, y, weights)
    assert fit.device == "gpu"
    assert_exact(cudalinreg.regress(cupy.asarray(x, "i2"), cupy.asarray(y)), x, y)
    assert cudalinreg.regress(matrix[:, 0], y, device="cpu") == cudalinreg.regress(x, y)


def test_torch_tensors_wherever_they_are(torch):
    x, y = (values.astype("f4") for values in cloud(700)[:2])
    for place, device in (("cuda", "gpu"), ("cpu", "cpu")):
        tensors = (torch.tensor(v, device=place, requires_grad=True) for v in (x, y))
        fit = cudalinreg.regress(*tensors)
        assert_exact(fit, x, y)
        assert fit.device == device


def test_a_gpu_array_is_not_copied(torch):
    x = torch.arange(10**8, device="cuda", dtype=torch.float64)
    cudalinreg.fit(x[:2], x[:2])
    torch.cuda.reset_peak_memory_stats()
    free = torch.cuda.mem_get_info()[0]
    assert cudalinreg.fit(x, x) == (1, 0)
    assert torch.cuda.max_memory_allocated() == torch.cuda.memory_allocated()
    assert free - torch.cuda.mem_get_info()[0] < 10**8


def test_waits_for_the_current_torch_stream(torch):
    x = torch.arange(1000, device="cuda", dtype=torch.float64)
    y = torch.zeros_like(x).add_(x, alpha=0)
    cudalinreg.fit(x, y)
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(10**8)
        y.add_(x, alpha=2)
        assert cudalinreg.fit(x, y) == (2, 0)


def test_waits_for_the_current_cupy_stream(cupy):
    wait = cupy.RawKernel(
        'extern "C" __global__ void wait() {'
        "  for (long long start = clock64(); clock64() - start < 100000000;) {} }",
        "wait",
    )
    wait((1,), (1,), ())
    x = cupy.arange(1000.0)
    y = cupy.multiply(x, 0.0)
    cudalinreg.fit(x, y)
    with cupy.cuda.Stream(non_blocking=True):
        wait((1,), (1,), ())
        cupy.multiply(x, 2.0, out=y)
        assert cudalinreg.fit(x, y) == (2, 0)


@pytest.mark.parametrize("library", ["cupy", "torch"])
def test_groups_of_gpu_arrays(library, request):
    module = request.getfixturevalue(library)
    to_gpu = module.asarray if library == "cupy" else lambda v: module.tensor(v, device="cuda")
    x, y, weights = cloud(9000)
    for groups in (np.arange(9000) % 7, np.arange(9000) // 100):
        fits = cudalinreg.regress_groups(*map(to_gpu, (x, y, groups)), weights=to_gpu(weights))
        on_cpu = cudalinreg.regress_groups(x, y, groups, weights=weights)
        assert fits.slope == pytest.approx(on_cpu.slope, rel=1e-13)
        assert fits.n.tolist() == on_cpu.n.tolist()


def test_bad_gpu_input_says_what_is_wrong(cupy):
    x = cupy.array([1.0, 2.0, np.nan])
    with pytest.raises(ValueError, match="x is on GPU 0, y is on the host"):
        cudalinreg.fit(x, [1, 2, 3])
    with pytest.raises(ValueError, match=r"x\[2\] is NaN"):
        cudalinreg.fit(x, x)
    with pytest.raises(ValueError, match="two points"):
        cudalinreg.fit(x[:0], x[:0])
    for dtype in ("f2", "c8"):
        with pytest.raises(TypeError, match="float32, float64 or integers"):
            cudalinreg.fit(x.astype(dtype), x)
