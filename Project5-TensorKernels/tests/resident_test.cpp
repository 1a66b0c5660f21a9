// The calls on arrays that are already on the GPU.
#include <tensor_kernels/qr.h>
#include <tensor_kernels/svd.h>

#include "support.h"

namespace TensorKernels::Driver {
namespace {

using GpuLab::DeviceBuffer;
using GpuLab::DeviceSpan;

class Resident : public GpuLab::Testing::GpuTest {
protected:
    /// One double past an aligned address, which is also half a complex number.
    template <class T = double>
    DeviceSpan<T> offsetArray(std::size_t size) {
        buffers_.emplace_back(size * sizeof(T) / sizeof(double) + 1);
        return {reinterpret_cast<T*>(buffers_.back().data() + 1), size};
    }

    std::vector<DeviceBuffer<double>> buffers_;
};

TEST_F(Resident, AStreamAndAnOffsetChangeNothing) {
    const GpuLab::OwnedStream owned = GpuLab::makeStream();
    const GpuLab::Stream stream = owned.get();
    for (const MatrixShape shape : {MatrixShape{4096, 8}, {150, 128}, {16, 16}}) {
        const std::size_t k = shape.columns;
        const auto host = makeMatrices<double>({.shape = shape, .condition = 10}, 1);
        const Doubles entries(host.data(), host.data() + host.size());
        const auto a = offsetArray(host.size());
        const auto left = offsetArray(host.size());
        const auto right = offsetArray(k * k);
        const auto back = offsetArray(host.size());
        GpuLab::upload(host, a, stream);

        qr(a, shape, left, right, stream);
        matmul(left, right, {shape.rows, k, k}, back, stream);
        EXPECT_TRUE(areNear(GpuLab::toHost(back, stream), entries));

        const auto s = offsetArray(k);
        svd(a, shape, left, s, right, stream);
        EXPECT_TRUE(areNear(GpuLab::toHost(s, stream),
                            singularValuesOf({.shape = shape, .condition = 10})));

        const auto spectrum = offsetArray<std::complex<double>>(shape.rows * (k / 2 + 1));
        fft(a, {{shape.rows, k}}, spectrum, stream);
        GpuLab::fillBytes(back, 0xFF, stream);
        inverseFft(spectrum, {{shape.rows, k}}, back, stream);
        EXPECT_TRUE(areNear(GpuLab::toHost(back, stream), entries));
    }
}

// The arrays are never touched: their copy on the GPU is refused first.
TEST_F(Resident, AProblemTooLargeForTheGpuIsRefusedAndItStaysUsable) {
    detail::TensorCall call("TensorKernels::qr", Device::Gpu);
    const std::size_t size = GpuLab::gpuInfo().memoryBytes;
    double value = 0;
    double* moved = nullptr;
    call.add("Q", std::span(&value, size), {size}, moved);
    EXPECT_TRUE(throwsWith<GpuLab::OutOfMemoryError>(
        [&] { call.compute({}, [](detail::Place) {}); }, "TensorKernels::qr"));
    Doubles c(1);
    matmul(Doubles{2}, Doubles{3}, {1, 1, 1}, c, Device::Gpu);
    EXPECT_EQ(c[0], 6);
}

} // namespace
} // namespace TensorKernels::Driver
