// The kernel of the non-negative update. This file is built for the emulator too, which cannot run
// a whole CP for want of cuBLAS.
#include <gtest/gtest.h>

#include <gpulab/philox.h>
#ifndef GPULAB_EMULATED
#include <gpulab/testing/testing.h>
#endif

#include "cp/non_negative.h"

namespace TensorKernels::detail {
namespace {

#ifdef GPULAB_EMULATED
using NonNegativeUpdate = testing::Test;
#else
using NonNegativeUpdate = GpuLab::Testing::GpuTest;
#endif

std::vector<double> drawsFrom(double least, std::size_t size, std::uint64_t seed) {
    std::vector<double> values(size);
    for (std::size_t i = 0; i < size; ++i) {
        values[i] = least + 0x1p-32 * GpuLab::philox(seed, 0, i).word[0];
    }
    return values;
}

TEST_F(NonNegativeUpdate, SmallStepsOnTheGpuAreTheCpus) {
    constexpr unsigned rows = 23;
    constexpr double floor = 1e-30;
    for (const unsigned rank : {1U, 5U, 37U}) {
        const std::size_t size = std::size_t{rows} * rank;
        const std::vector<double> m = drawsFrom(-0.3, size, 1);
        std::vector<double> a = drawsFrom(0, size, 2);
        std::vector<double> h(std::size_t{rank} * rank, 0.4);
        for (std::size_t j = 0; j < rank; ++j) {
            h[j * rank + j] = 1;
        }
        auto factor = GpuLab::toGpu(a);
        auto weights = GpuLab::toGpu(std::vector<double>(rank, 1));
        const auto parts = GpuLab::toGpu(m);
        GpuLab::DeviceBuffer<double> stepped(size);
        GpuLab::DeviceBuffer<UpdateEffect> effects(4);
        GPULAB_ON_GPU(descendOnGpu<double>({3, 0, rows, rank, parts.data(), 1, factor.data(),
                                            weights.data(), nullptr, nullptr, floor},
                                           GpuLab::toGpu(h).data(), stepped.data(), effects.data(),
                                           4, nullptr));

        std::vector<double> residual = m;
        for (std::size_t i = 0; i < size * rank; ++i) {
            residual[i / rank] -= a[i / rank / rank * rank + i % rank] * h[i % h.size()];
        }
        double gain = descendOnCpu(a.data(), residual.data(), h.data(), rows, rank, floor);
        EXPECT_GT(gain, 0);
        const std::vector<double> found = GpuLab::toHost(stepped);
        for (std::size_t i = 0; i < size; ++i) {
            ASSERT_NEAR(found[i], a[i], 1e-12);
        }
        for (const UpdateEffect& effect : GpuLab::toHost(effects)) {
            gain -= effect.gain;
        }
        EXPECT_NEAR(gain, 0, 1e-8);
    }
}

} // namespace
} // namespace TensorKernels::detail
