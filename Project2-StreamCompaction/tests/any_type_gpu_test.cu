// Users' types and functions in GPU arrays. This file is built for the emulator too.
#include <thrust/device_vector.h>

#include <gpulab/transfer.h>
#ifdef GPULAB_EMULATED
#include <gpulab/detail/emulator.h>
#else
#include <gpulab/testing/testing.h>
#endif

#include "any_type_checks.h"

namespace StreamCompaction::Tests {
namespace {

#ifdef GPULAB_EMULATED
using AnyTypeOnGpu = testing::Test;
constexpr std::size_t manyTiles = 1200; // Past one run of the look-back, and its recent groups.
#else
using AnyTypeOnGpu = GpuLab::Testing::GpuTest;
constexpr std::size_t manyTiles = 2300; // Past two of its runs.
#endif

template <class T>
class OnGpu {
public:
    OnGpu(const std::vector<T>& values, std::size_t offset)
        : copy_(values), all_(values.size() + offset) {
        GpuLab::upload(values, span());
    }
    GpuLab::DeviceSpan<T> span() {
        return all_.span().subspan(all_.size() - copy_.size(), copy_.size());
    }
    std::vector<T> read() {
        GpuLab::download(span(), copy_);
        return copy_;
    }

private:
    std::vector<T> copy_;
    GpuLab::DeviceBuffer<T> all_;
};

using Triple = Record<std::uint8_t, 3>;
using Aligned = Record<std::uint64_t, 4, 32>;
using PathSized = Record<std::uint32_t, 11>;
using Large = Record<std::uint32_t, 35>; // A warp has fewer of these than lanes.

// The sizes are around a warp's part and a tile.
TEST_F(AnyTypeOnGpu, PartitionsAndCompactsSmallArraysStably) {
#ifdef GPULAB_EMULATED
    // In place, a tile writes over earlier ones once their counts are out. A count depends on what
    // was read, and needs no fence, but the emulator knows of no such order. The driver's emulated
    // rungs are checked for races out of place.
    gpulabEmulator()->allowGlobalRaces(true);
#endif
    checkPartitions<OnGpu, Triple>({0, 1, 257, 4099});
    checkPartitions<OnGpu, PathSized>({95, 768, 1537});
    checkPartitions<OnGpu, PathSized>({769}, 1);
    checkPartitions<OnGpu, PathSized>({769}, UINT32_MAX);
    checkPartitions<OnGpu, Large>({30, 465});
    checkFlags<OnGpu>(9001);
#ifdef GPULAB_EMULATED
    gpulabEmulator()->allowGlobalRaces(false);
#endif
}

TEST_F(AnyTypeOnGpu, ScansSmallArraysInTheOperandsOrder) {
    checkOrderedScans<OnGpu, Triple>({0, 1, 2049});
    checkOrderedScans<OnGpu, Aligned>({127, 1025});
    checkOrderedScans<OnGpu, Large>({233});
    checkWideningScan<OnGpu>(9001);
}

TEST_F(AnyTypeOnGpu, KeepsTheOperandsOrderAcrossTheLookBack) {
    std::vector values = recordsOf<Triple>(manyTiles * detail::WarpTile<Triple>::blockItems + 5);
    OnGpu<Triple> array(values, 0);
    inclusiveScan(array.span(), array.span(), Compose{});
    std::partial_sum(values.begin(), values.end(), values.begin(), Compose{});
    EXPECT_TRUE(array.read() == values);
}

TEST_F(AnyTypeOnGpu, SortsSmallArraysEitherWayWhicheverDigitsVary) {
    checkSortedRecords<OnGpu, int, Triple>(0, 0, false);
    for (const std::uint32_t varying : {0U, 0xFF00U, 0x80FF00FFU}) {
        checkSortedRecords<OnGpu, int, Triple>(1001, varying, varying % 2 == 1);
    }
    checkSortedRecords<OnGpu, int, PathSized>(12'301, 0x3F, false);
    checkSortedRecords<OnGpu, double, Aligned>(301, 0x80000030U, true);
}

// nvcc takes no __device__ lambda in a test's own body.
void useThrustsVectorsAndLambdas() {
    thrust::device_vector<int> values(std::vector{3, 1, 7, 2, 8});
    GpuLab::DeviceBuffer<std::uint64_t> count(1);
    const int limit = 2;
    StreamCompaction::partition(
        values, values, [=] __device__(int value) { return value > limit; }, count);
    EXPECT_EQ(GpuLab::toHost(count).front(), 3U);
    EXPECT_EQ(GpuLab::toHost(values), (std::vector{3, 7, 8, 1, 2}));
    sortKeys(values, values, nullptr, {.descending = true});
    inclusiveScan(values, values, nullptr);
    EXPECT_EQ(GpuLab::toHost(values), (std::vector{8, 15, 18, 20, 21}));
    exclusiveScan(values, values, 10, [] __device__(int a, int b) { return max(a, b); });
    EXPECT_EQ(GpuLab::toHost(values), (std::vector{10, 10, 15, 18, 20}));
}

TEST_F(AnyTypeOnGpu, TakesSmallThrustVectorsAndLambdas) {
    useThrustsVectorsAndLambdas();
}

} // namespace
} // namespace StreamCompaction::Tests
