// What the library promises of its calls on GPU arrays.
#include <algorithm>
#include <numeric>
#include <thread>

#include <gpulab/cuda_check.h>
#include <gpulab/detail/current_gpu.h>
#include <gpulab/transfer.h>
#include <stream_compaction/stream_compaction.h>

#include "driver/ladders.h"
#include "values.h"

namespace StreamCompaction::Tests {
namespace {

using namespace GpuLab;
using GpuCalls = Testing::GpuTest;

// An input on the GPU with all its right answers, and a place for each of ours.
template <class T>
class Workload {
public:
    Workload(std::size_t size, std::uint64_t seed, std::size_t inOffset = 0,
             std::size_t outOffset = 0)
        : size_(size), inOffset_(inOffset), outOffset_(outOffset), input_(size + inOffset),
          outputs_(4 * size + outOffset) {
        refill(seed);
    }

    void refill(std::uint64_t seed) {
        const std::vector<T> values = randomBelow<T>(size_, 700, seed);
        upload(values, in());
        expected_.assign(4 * size_, T{});
        const auto part = [&](std::size_t i) { return expected_.data() + i * size_; };
        std::exclusive_scan(values.begin(), values.end(), part(0), T{});
        kept_ = static_cast<std::size_t>(
            std::remove_copy(values.begin(), values.end(), part(1), T{}) - part(1));
        std::copy(values.begin(), values.end(), part(2));
        std::sort(part(2), part(3));
        std::copy(part(2), part(3), part(3));
    }

    void queue(Stream stream) {
        fillBytes(outputs_, 0, stream);
        fillBytes(count_, 0xFF, stream);
        exclusiveScan(in(), out(0), stream);
        compact(in(), out(1), count_, stream);
        sortKeys(in(), out(2), stream);
        sortKeys(in(), out(3), stream, {.keyBits = 10});
    }

    testing::AssertionResult isRight(Stream stream) {
        if (toHost(count_, stream).front() != kept_) {
            return testing::AssertionFailure() << "wrong count";
        }
        const std::vector<T> actual =
            toHost(outputs_.span().subspan(outOffset_, 4 * size_), stream);
        return actual == expected_ ? testing::AssertionSuccess() : sameBits(actual, expected_);
    }

private:
    DeviceSpan<T> in() { return input_.span().subspan(inOffset_, size_); }
    DeviceSpan<T> out(std::size_t i) {
        return outputs_.span().subspan(outOffset_ + i * size_, size_);
    }

    std::size_t size_;
    std::size_t inOffset_;
    std::size_t outOffset_;
    DeviceBuffer<T> input_;
    DeviceBuffer<T> outputs_;
    DeviceBuffer<std::uint64_t> count_{1};
    std::vector<T> expected_;
    std::size_t kept_ = 0;
};

TEST_F(GpuCalls, SmallArraysWorkAtOddOffsets) {
    Workload<int> narrow(33'001, 1, 3, 2);
    Workload<std::uint64_t> wide(33'001, 1, 1, 1);
    narrow.queue(nullptr);
    wide.queue(nullptr);
    EXPECT_TRUE(narrow.isRight(nullptr));
    EXPECT_TRUE(wide.isRight(nullptr));
}

// Two inputs in turn, so that a sum left by the run before would be wrong.
TEST_F(GpuCalls, AreRightAThousandTimesInARow) {
    Workload<int> workloads[] = {{300'001, 1}, {290'001, 2}};
    for (int run = 0; run < 1000; ++run) {
        workloads[run % 2].queue(nullptr);
        ASSERT_TRUE(workloads[run % 2].isRight(nullptr)) << run;
    }
}

TEST_F(GpuCalls, AreRightOnTwoStreamsAtOnce) {
    const OwnedStream streams[] = {makeStream(), makeStream()};
    Workload<int> workloads[] = {{10'000'001, 1}, {9'000'001, 2}};
    for (int round = 0; round < 5; ++round) {
        for (int i = 0; i < 20; ++i) {
            workloads[i % 2].queue(streams[i % 2].get());
        }
        ASSERT_TRUE(workloads[0].isRight(streams[0].get()));
        ASSERT_TRUE(workloads[1].isRight(streams[1].get()));
    }
}

TEST_F(GpuCalls, AreRightFromSeveralThreads) {
    std::vector<std::jthread> threads;
    threads.reserve(6);
    for (std::size_t t = 0; t < 6; ++t) {
        threads.emplace_back([t] {
            Stream stream = t % 2 == 0 ? nullptr : cudaStreamPerThread;
            Workload<int> workload(200'000 + 50'001 * t, t);
            for (int run = 0; run < 30; ++run) {
                workload.queue(stream);
                ASSERT_TRUE(workload.isRight(stream));
            }
        });
    }
}

TEST_F(GpuCalls, ReplayInAGraphOnNewData) {
    const OwnedStream stream = makeStream();
    Workload<int> workload(500'001, 1);
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    checkCuda(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal), "begin");
    workload.queue(stream.get());
    checkCuda(cudaStreamEndCapture(stream.get(), &graph), "end");
    checkCuda(cudaGraphInstantiate(&executable, graph), "instantiate");
    for (std::uint64_t seed = 2; seed < 5; ++seed) {
        workload.refill(seed);
        checkCuda(cudaGraphLaunch(executable, stream.get()), "launch");
        EXPECT_TRUE(workload.isRight(stream.get()));
    }
    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
}

TEST_F(GpuCalls, NeitherAllocateNorWaitOnceWarm) {
    const OwnedStream stream = makeStream();
    Workload<int> workload(3'000'000, 1);
    DeviceBuffer<std::byte> large(std::size_t{1} << 30);
    releaseScratch();
    workload.queue(stream.get());
    const std::size_t allocated = GpuLab::detail::allocatedGpuBytes();
    for (int i = 0; i < 300; ++i) {
        fillBytes(large, 0, stream.get());
    }
    cudaEvent_t filled = nullptr;
    checkCuda(cudaEventCreate(&filled), "create");
    checkCuda(cudaEventRecord(filled, stream.get()), "record");
    workload.queue(stream.get());
    EXPECT_EQ(cudaEventQuery(filled), cudaErrorNotReady);
    EXPECT_EQ(GpuLab::detail::allocatedGpuBytes(), allocated);
    EXPECT_TRUE(workload.isRight(stream.get()));
    cudaEventDestroy(filled);
}

TEST_F(GpuCalls, FloatScansRepeatBitForBitAtAnyAlignment) {
    constexpr std::size_t size = 20'000'003;
    std::vector<float> values = randomBelow<float>(size, 1001);
    std::ranges::for_each(values, [](float& value) { value = value / 7 - 70; });
    DeviceBuffer<float> memory(2 * size + 8);
    std::vector<float> first;
    for (std::size_t run = 0; run < 12; ++run) {
        const auto in = memory.span().subspan(run % 4, size);
        const auto out = memory.span().subspan(size + 5 + run % 3, size);
        upload(values, in);
        exclusiveScan(in, out);
        if (run == 0) {
            first = toHost(out);
        }
        ASSERT_TRUE(sameBits(toHost(out), first)) << run;
    }
}

#ifndef _WIN32 // Its driver lends host memory when the GPU's runs out.
TEST_F(GpuCalls, ASortThatRunsOutOfMemorySaysSoAndKeepsItsKeys) {
    releaseScratch();
    DeviceBuffer<int> keys(GpuLab::detail::freeGpuBytes() / 6);
    upload(std::vector{3, 1, 2}, keys.span().first(3));
    EXPECT_TRUE(Testing::throwsWith<OutOfMemoryError>([&] { sortKeys(keys, keys); },
                                                      "sortKeys: out of GPU memory"));
    EXPECT_EQ(toHost(keys.span().first(3)), (std::vector{3, 1, 2}));
    sortKeys(keys.span().first(3), keys.span().first(3));
    EXPECT_EQ(toHost(keys.span().first(3)), (std::vector{1, 2, 3}));
}
#endif

TEST_F(GpuCalls, ACallersPendingErrorIsReportedBeforeAnythingChanges) {
    auto data = toGpu(std::vector{1, 2, 3});
    void* tooLarge = nullptr;
    EXPECT_EQ(cudaMalloc(&tooLarge, std::size_t{1} << 46), cudaErrorMemoryAllocation);
    EXPECT_TRUE(Testing::throwsWith<DeviceError>([&] { inclusiveScan(data, data); },
                                                 "inclusiveScan did not start"));
    inclusiveScan(data, data);
    EXPECT_EQ(toHost(data), (std::vector{1, 3, 6}));
}

TEST_F(GpuCalls, ScratchIsAtMostCubsPlusOnePercentOfTheInput) {
    using namespace Driver;
    for (const std::size_t size : {std::size_t{1} << 20, std::size_t{1} << 28}) {
        DeviceBuffer<int> in(size);
        DeviceBuffer<int> out(size);
        DeviceBuffer<std::uint64_t> count(1);
        fillBytes(in, 0);
        const auto scratchOf = [&](Operation operation, const char* name, unsigned keyBits) {
            const auto rung = std::ranges::find_if(rungsOf(operation), [&](const Rung& row) {
                return row.info.name.starts_with(name);
            });
            GpuLab::detail::takeScratchPeak();
            rung->onGpu({in.data(), out.data(), size, count.data(), keyBits});
            return GpuLab::detail::takeScratchPeak();
        };
        for (const auto& [operation, bits] :
             {std::pair{Operation::Scan, 32U}, std::pair{Operation::Compact, 32U},
              std::pair{Operation::Sort, 32U}, std::pair{Operation::Sort, 15U}}) {
            const std::size_t ours = scratchOf(operation, "tuned", bits);
            EXPECT_GT(ours, 0U);
            EXPECT_LE(ours, scratchOf(operation, "cub", bits) + size * sizeof(int) / 100)
                << size << ", " << bits;
        }
    }
}

} // namespace
} // namespace StreamCompaction::Tests
