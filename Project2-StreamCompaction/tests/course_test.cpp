// The course's interface, called as a CIS 565 main.cpp calls it.
#include <stream_compaction/common.h>
#include <stream_compaction/cpu.h>
#include <stream_compaction/efficient.h>
#include <stream_compaction/naive.h>
#include <stream_compaction/thrust.h>

#include <climits>

#include <gpulab/testing/testing.h>

namespace StreamCompaction {
namespace {

using GpuLab::Testing::throwsWith;
using CourseOnGpu = GpuLab::Testing::GpuTest;
using Ints = std::vector<int>;

void expectScans(void (*scan)(int, int*, const int*)) {
    Ints data{3, 1, 7, 0, 4, 1, 6};
    Ints out(data.size(), -1);
    scan(7, out.data(), data.data());
    EXPECT_EQ(out, (Ints{0, 3, 4, 11, 11, 15, 16}));
    scan(7, data.data(), data.data());
    EXPECT_EQ(data, out);
    scan(0, nullptr, nullptr);
}

void expectCompacts(int (*compact)(int, int*, const int*)) {
    const Ints data{0, 5, 0, -1, 2};
    Ints out(data.size(), 9);
    EXPECT_EQ(compact(5, out.data(), data.data()), 3);
    EXPECT_EQ(out, (Ints{5, -1, 2, 9, 9}));
    EXPECT_EQ(compact(0, nullptr, nullptr), 0);
}

void expectSorts(void (*radixSort)(int, int, int*, const int*)) {
    const auto sorted = [&](int numBits, Ints data) {
        radixSort(static_cast<int>(data.size()), numBits, data.data(), data.data());
        return data;
    };
    EXPECT_EQ(sorted(32, {5, INT_MIN, -1, INT_MAX, 0}), (Ints{INT_MIN, -1, 0, 5, INT_MAX}));
    EXPECT_EQ(sorted(3, {4, 7, 2, 6, 3, 5, 1, 0}), (Ints{0, 1, 2, 3, 4, 5, 6, 7}));
    EXPECT_EQ(sorted(1, {7, 4, 1, 2}), (Ints{4, 2, 7, 1}));
    EXPECT_EQ(sorted(0, {2, 1}), (Ints{2, 1}));
    EXPECT_TRUE(throwsWith<GpuLab::InputError>([&] { sorted(33, {1}); }, "numBits is 33"));
}

TEST(Course, CpuFunctionsGiveKnownAnswers) {
    expectScans(CPU::scan);
    expectCompacts(CPU::compactWithoutScan);
    expectCompacts(CPU::compactWithScan);
    expectSorts(CPU::radixSort);
    EXPECT_TRUE(throwsWith<GpuLab::InputError>([] { CPU::scan(-1, nullptr, nullptr); },
                                               "CPU::scan: n is -1"));
}

TEST_F(CourseOnGpu, FunctionsGiveKnownAnswersAndTimes) {
    expectScans(Naive::scan);
    expectScans(Efficient::scan);
    expectScans(Thrust::scan);
    expectCompacts(Efficient::compact);
    expectSorts(Naive::radixSort);
    for (const auto timer : {Naive::timer, Efficient::timer, Thrust::timer}) {
        EXPECT_GT(timer().getGpuElapsedTimeForPreviousOperation(), 0);
    }
}

TEST(Course, GpuFunctionsRunOrSayThatTheyNeedOne) {
    int value = 5;
    const auto scan = [&] { Naive::scan(1, &value, &value); };
    if (GpuLab::hasGpu()) {
        scan();
    } else {
        EXPECT_TRUE(throwsWith<GpuLab::DeviceError>(scan, "Naive::scan needs a GPU"));
    }
    EXPECT_EQ(value, GpuLab::hasGpu() ? 0 : 5);
    EXPECT_NO_THROW(checkCUDAError("nothing failed"));
}

#ifdef GPULAB_HAS_CUDA
TEST_F(CourseOnGpu, CheckCudaErrorNamesTheMessageAndThePlace) {
    EXPECT_NE(cudaMemset(nullptr, 0, 4), cudaSuccess);
    EXPECT_TRUE(
        throwsWith<GpuLab::DeviceError>([] { checkCUDAError("clearing"); }, "course_test.cpp:"));
}
#endif

TEST(Course, TimerRecordsTheLastOperationAndRefusesMisuse) {
    Ints data(1 << 20, 1);
    CPU::scan(1 << 20, data.data(), data.data());
    EXPECT_GT(CPU::timer().getCpuElapsedTimeForPreviousOperation(), 0);

    Common::PerformanceTimer timer;
    EXPECT_THROW(timer.endCpuTimer(), std::runtime_error);
    EXPECT_THROW(timer.endGpuTimer(), std::runtime_error);
    timer.startCpuTimer();
    EXPECT_THROW(timer.startCpuTimer(), std::runtime_error);
}

TEST(Course, LogarithmsRoundEachWay) {
    EXPECT_EQ((Ints{ilog2(1), ilog2(2), ilog2(255), ilog2(256), ilog2(INT_MAX)}),
              (Ints{0, 1, 7, 8, 30}));
    EXPECT_EQ((Ints{ilog2ceil(0), ilog2ceil(1), ilog2ceil(2), ilog2ceil(256), ilog2ceil(257)}),
              (Ints{0, 0, 1, 8, 9}));
}

} // namespace
} // namespace StreamCompaction
