// The calls on GPU memory, and what needs the sizes that only a GPU machine has time for.
#include <cmath>

#include <gpulab/detail/current_gpu.h>
#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/scratch.h>
#include <gpulab/transfer.h>

#include "driver/example.h"
#include "points.h"

namespace LinReg {
namespace {

using namespace GpuLab;
using Resident = Testing::GpuTest;

TEST_F(Resident, SmallFitsAtAnyOffsetOnAStream) {
    const Cloud cloud(7000);
    const auto x = toGpu(cloud.x);
    const auto y = toGpu(cloud.y);
    const auto weights = toGpu(cloud.weights);
    const OwnedStream stream = makeStream();
    DeviceBuffer<Fit> result(1);
    for (const std::size_t first : {0, 1, 6990}) {
        const std::size_t size = 7000 - first;
        const auto part = [&](const Doubles& all) { return std::span(all).subspan(first); };
        DevicePoints points{x.span().subspan(first, size), y.span().subspan(first, size)};
        fit(points, result.span(), stream.get());
        EXPECT_TRUE(matches(toHost(result, stream.get())[0], part(cloud.x), part(cloud.y)));
        points.weights = weights.span().subspan(first, size);
        Accumulator all;
        all.add(points, stream.get());
        EXPECT_TRUE(matches(all.fit(), part(cloud.x), part(cloud.y), part(cloud.weights)));
    }
}

TEST_F(Resident, SmallBadDataShowsInTheStatus) {
    const auto x = toGpu(Doubles{1, 2, NAN, 4});
    DeviceBuffer<Fit> result(1);
    fit({x, x}, result.span());
    EXPECT_EQ(toHost(result)[0].status, Status::NotANumber);
    fit({x, x}, result.span(), nullptr, {.throughOrigin = true, .dropNan = true});
    EXPECT_EQ(toHost(result)[0].slope, 1);
    fit({x.span().first(0), x.span().first(0)}, result.span());
    EXPECT_EQ(toHost(result)[0].status, Status::TooFewPoints);
    EXPECT_TRUE(
        Testing::throwsWith<InputError>([&] { fit({x, x}, DeviceSpan<Fit>{}); }, "one Fit"));
}

// No set of offsets may make a kernel stray, or leave a result wrong or unwritten.
TEST_F(Resident, SmallSeriesWithAnyOffsetsAreRightOrSayTheyAreBad) {
    const Cloud cloud(30'000);
    const auto x = toGpu(cloud.x);
    const auto y = toGpu(cloud.y);
    for (std::uint64_t trial = 0; trial < 8; ++trial) {
        std::vector<std::uint64_t> offsets(9);
        for (std::uint64_t i = 0; i < 9; ++i) {
            offsets[i] =
                trial == 0 ? 3700 * i : static_cast<std::uint64_t>(33'000 * uniform(trial, i));
        }
        const auto offsetsOnGpu = toGpu(offsets);
        DeviceBuffer<Fit> results(8);
        fillBytes(results, 0xFF);
        fitSeries({x, y}, offsetsOnGpu.span(), results.span());
        const std::vector<Fit> fits = toHost(results);
        for (std::size_t i = 0; i < fits.size(); ++i) {
            if (trial == 0 || fits[i].status != Status::BadOffsets) {
                ASSERT_TRUE(offsets[i] < offsets[i + 1] && offsets[i + 1] <= 30'000);
                const std::size_t size = offsets[i + 1] - offsets[i];
                EXPECT_TRUE(matches(fits[i], std::span(cloud.x).subspan(offsets[i], size),
                                    std::span(cloud.y).subspan(offsets[i], size)));
            }
        }
    }
}

// A capture fails at any wait or cudaMalloc.
TEST_F(Resident, AFitCanBeCapturedInAGraph) {
    const Cloud cloud(100'000);
    const auto x = toGpu(cloud.x);
    const auto y = toGpu(cloud.y);
    DeviceBuffer<Fit> result(1);
    const OwnedStream stream = makeStream();
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t runnable = nullptr;
    ASSERT_EQ(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal), cudaSuccess);
    fit({x, y}, result.span(), stream.get());
    ASSERT_EQ(cudaStreamEndCapture(stream.get(), &graph), cudaSuccess);
    ASSERT_EQ(cudaGraphInstantiate(&runnable, graph), cudaSuccess);
    ASSERT_EQ(cudaGraphLaunch(runnable, stream.get()), cudaSuccess);
    EXPECT_TRUE(matches(toHost(result, stream.get())[0], cloud.x, cloud.y));
    cudaGraphExecDestroy(runnable);
    cudaGraphDestroy(graph);
}

TEST_F(Resident, TheExampleOfAHundredMillionPointsKeepsItsInterceptEverywhere) {
    constexpr std::size_t size = 100'000'000;
    const HostBuffer<double> points = Driver::examplePoints(size, 565);
    const auto x = points.span().first(size);
    const auto y = points.span().last(size);
    const Fit right = Driver::referenceFit(x, y).fit;
    ASSERT_LT(1 - right.r2, 1e-15);

    releaseScratch();
    const std::size_t before = GpuLab::detail::allocatedGpuBytes();
    const Fit staged = fit(x, y, {.device = Device::Gpu});
    EXPECT_LT(GpuLab::detail::allocatedGpuBytes() - before, 256'000'000U - 64'000'000U);

    const auto onGpu = toGpu(points);
    DeviceBuffer<Fit> result(1);
    fit({onGpu.span().first(size), onGpu.span().subspan(size, size)}, result.span());
    PinnedBuffer<double> pinned(2 * size);
    download(onGpu, pinned);
    EXPECT_TRUE(haveSameBits(
        staged, fit(pinned.span().first(size), pinned.span().last(size), {.device = Device::Gpu})));
    for (const Fit& found : {fit(x, y, {.device = Device::Cpu}), staged, toHost(result)[0]}) {
        EXPECT_NEAR(found.intercept, right.intercept, 1e-7);
        EXPECT_NEAR(found.residualSd / right.residualSd, 1, 1e-9);
        EXPECT_NEAR(found.interceptStderr / right.interceptStderr, 1, 1e-9);
        EXPECT_NEAR(found.r2, right.r2, 3e-16);
    }
}

__global__ void fillPattern(std::uint8_t* x, std::uint8_t* y, std::size_t size) {
    for (std::size_t i = GpuLab::detail::globalThread(); i < size;
         i += GpuLab::detail::gridThreads()) {
        x[i] = static_cast<std::uint8_t>(i % 4);
        y[i] = static_cast<std::uint8_t>(2 * (i % 4) + (i >> 32 == 0 ? 5 : 22));
    }
}

// A seventeenth of the points, those past 2^32, are raised by 17.
TEST_F(Resident, CountsPast32BitsOnTheGpuAndFromTheHost) {
    constexpr std::size_t size = (std::size_t{1} << 32) + (std::size_t{1} << 28);
    DeviceBuffer<std::uint8_t> x(size);
    DeviceBuffer<std::uint8_t> y(size);
    fillPattern<<<4096, 256>>>(x.data(), y.data(), size);
    DeviceBuffer<Fit> results(2);
    const auto offsets = toGpu(std::vector<std::uint64_t>{0, size});
    fit({x, y}, results.span().first(1));
    fitSeries({x, y}, offsets.span(), results.span().subspan(1, 1));
    std::vector<Fit> fits = toHost(results);
    HostBuffer<std::uint8_t> hostX(size);
    HostBuffer<std::uint8_t> hostY(size);
    download(x, hostX);
    download(y, hostY);
    fits.push_back(fit(hostX, hostY, {.device = Device::Cpu}));
    fits.push_back(fit(hostX, hostY, {.device = Device::Gpu}));
    for (const Fit& found : fits) {
        EXPECT_EQ(found.n, size);
        EXPECT_NEAR(found.slope, 2, 1e-11);
        EXPECT_NEAR(found.intercept, 6, 1e-11);
    }
}

} // namespace
} // namespace LinReg
