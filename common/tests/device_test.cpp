#include <algorithm>
#include <atomic>
#include <numeric>
#include <thread>

#include <gpulab/detail/current_gpu.h>
#include <gpulab/detail/parallel.h>
#include <gpulab/detail/scratch.h>
#include <gpulab/testing/testing.h>
#include <gpulab/timer.h>
#include <gpulab/transfer.h>

namespace GpuLab {
namespace {

using detail::ScratchLease;
using Testing::throwsWith;
using Gpu = Testing::GpuTest;

static_assert(!std::is_copy_constructible_v<DeviceBuffer<int>>);
static_assert(!std::is_copy_constructible_v<PinnedBuffer<int>>);
static_assert(std::is_nothrow_move_assignable_v<DeviceBuffer<int>>);
static_assert(!HostArray<DeviceBuffer<int>> && HostArray<PinnedBuffer<int>>);

TEST(Buffer, MovingHandsOverTheMemory) {
    HostBuffer<int> first(5);
    const int* data = first.data();
    const HostBuffer<int> second = std::move(first);
    EXPECT_EQ(second.data(), data);
    EXPECT_EQ(second.size(), 5U);
    EXPECT_EQ(first.size(), 0U); // NOLINT(bugprone-use-after-move): that state is under test
}

TEST(Buffer, RefusesMoreThanTheMachineHas) {
    EXPECT_TRUE(throwsWith<OutOfMemoryError>([] { return HostBuffer<int>(250'000'000'000'000); },
                                             "needs 1 PB"));
    EXPECT_THROW(HostBuffer<double>(SIZE_MAX / 4), OutOfMemoryError);
}

TEST(Buffer, OnTheGpuWorksOrSaysWhyNot) {
    if (hasGpu()) {
        EXPECT_NE(DeviceBuffer<int>(1).data(), nullptr);
    } else {
        EXPECT_TRUE(throwsWith<DeviceError>([] { return DeviceBuffer<int>(1); }, whyNoGpu()));
    }
}

TEST(DeviceSpan, RefusesARangePastItsEnd) {
    int memory[4] = {};
    const DeviceSpan<int> span(memory, 4);
    EXPECT_EQ(span.subspan(1, 3).data(), memory + 1);
    EXPECT_THROW(span.subspan(2, 3), InputError);
    EXPECT_THROW(span.subspan(1, SIZE_MAX), InputError);
}

TEST(ParallelFor, RunsEachTaskOnce) {
    std::vector<std::atomic<int>> runs(1000);
    detail::parallelFor(runs.size(), [&](std::size_t task, std::size_t worker) {
        runs[task] += worker < detail::threadCount() ? 1 : 100;
    });
    EXPECT_EQ(std::count(runs.begin(), runs.end(), 1), 1000);
}

TEST(ParallelFor, RethrowsATasksException) {
    const auto run = [] {
        detail::parallelFor(100, [](std::size_t task, std::size_t) {
            if (task == 42) {
                throw InputError("task 42");
            }
        });
    };
    EXPECT_TRUE(throwsWith<InputError>(run, "task 42"));
}

TEST(CpuTimer, MeasuresMilliseconds) {
    const CpuTimer timer;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    EXPECT_GE(timer.elapsedMs(), 19);
    EXPECT_LT(timer.elapsedMs(), 10000);
}

TEST_F(Gpu, TimerSeesQueuedWork) {
    DeviceBuffer<std::byte> buffer(std::size_t{1} << 29);
    GpuTimer timer;
    timer.start();
    fillBytes(buffer, 1);
    EXPECT_GT(timer.elapsedMs(), 0.02); // Less would be 25 TB/s.
}

// Each direction is checked against the driver's own copy, which a pinned buffer takes.
TEST_F(Gpu, TransfersKeepEveryByteAtOddSizesAndOffsets) {
    for (const std::size_t size : {0U, 1U, 7'995'391U, 7'995'392U, 9'000'001U, 130'000'003U}) {
        std::vector<unsigned char> sent(size + 1);
        for (std::size_t i = 0; i < sent.size(); ++i) {
            sent[i] = static_cast<unsigned char>(i % 251);
        }
        const std::span odd = std::span(sent).subspan(1);
        const DeviceBuffer<unsigned char> onGpu = toGpu(odd);
        PinnedBuffer<unsigned char> pinned(size);
        download(onGpu, pinned);
        EXPECT_TRUE(std::ranges::equal(pinned.span(), odd)) << size;
        EXPECT_TRUE(std::ranges::equal(toHost(onGpu), odd)) << size;
    }
}

TEST_F(Gpu, TransfersRefuseUnequalSizes) {
    DeviceBuffer<int> buffer(3);
    EXPECT_TRUE(throwsWith<InputError>([&] { upload(std::vector<int>(4), buffer); }, "upload"));
}

TEST_F(Gpu, RunningOutOfMemoryIsAClearErrorAndTheGpuGoesOn) {
    EXPECT_TRUE(
        throwsWith<OutOfMemoryError>([] { return DeviceBuffer<std::byte>(std::size_t{1} << 46); },
                                     "out of GPU memory: asked for"));
    EXPECT_EQ(toHost(toGpu(std::vector{7})), std::vector{7});
}

TEST_F(Gpu, ScratchIsReusedOnAStreamButNeverLentTwice) {
    releaseScratch();
    const void* first = ScratchLease(1000, nullptr).data();
    const ScratchLease again(900, nullptr);
    EXPECT_EQ(again.data(), first);
    EXPECT_NE(ScratchLease(900, nullptr).data(), first);
}

TEST_F(Gpu, LargeScratchPassesToAnotherStreamOnlyWhenFinished) {
    constexpr std::size_t bytes = 20'000'000;
    releaseScratch();
    const OwnedStream busy = makeStream();
    const OwnedStream other = makeStream();
    DeviceBuffer<std::byte> large(std::size_t{1} << 30);
    const void* inUse = nullptr;
    {
        const ScratchLease lease(bytes, busy.get());
        inUse = lease.data();
        for (int i = 0; i < 200; ++i) {
            fillBytes(large, 0, busy.get());
        }
    }
    const ScratchLease meanwhile(bytes, other.get());
    EXPECT_NE(meanwhile.data(), inUse);
    synchronize(busy.get());
    EXPECT_EQ(ScratchLease(bytes, other.get()).data(), inUse);
}

TEST_F(Gpu, TaggedScratchStartsAsZerosAndGetsNewTags) {
    releaseScratch();
    std::uint32_t firstTag = 0;
    {
        const ScratchLease lease(64, nullptr, ScratchLease::Kind::Tagged);
        firstTag = lease.tag();
        EXPECT_EQ(toHost(DeviceSpan(static_cast<int*>(lease.data()), 16)), std::vector<int>(16));
    }
    EXPECT_NE(firstTag, 0U);
    EXPECT_GT(ScratchLease(64, nullptr, ScratchLease::Kind::Tagged).tag(), firstTag);
}

TEST_F(Gpu, ScratchOfDestroyedStreamsDoesNotPileUp) {
    releaseScratch();
    constexpr std::size_t bytes = std::size_t{2} << 20;
    for (int i = 0; i < 600; ++i) {
        const OwnedStream stream = makeStream();
        const ScratchLease lease(bytes, stream.get(), ScratchLease::Kind::Tagged);
    }
    EXPECT_LT(detail::pooledScratchBytes(), 300 * bytes);
    releaseScratch();
}

} // namespace
} // namespace GpuLab
