#include <algorithm>
#include <cmath>

#include <gpulab/harness/checked_array.h>
#include <gpulab/testing/testing.h>

namespace GpuLab::Harness {
namespace {

class CheckedArrayTest : public Testing::DeviceTest {
protected:
    static Processor processor() {
        return GetParam() == Device::Gpu ? Processor::Gpu : Processor::Cpu;
    }

    static Reference<int> referenceOf(const std::vector<int>& values) {
        HostBuffer<int> buffer(values.size());
        std::ranges::copy(values, buffer.data());
        return {std::move(buffer), values.size()};
    }

    static void store(int* address, int value) {
        if (processor() == Processor::Gpu) {
            upload(std::vector{value}, DeviceSpan(address, 1));
        } else {
            *address = value;
        }
    }
};
GPULAB_ON_BOTH_DEVICES(CheckedArrayTest);

TEST_P(CheckedArrayTest, AnUnwrittenOutputFailsEvenAgainstZeros) {
    Reference<int> zeros = referenceOf({0, 0, 0});
    EXPECT_FALSE(CheckedArray<int>(processor(), 3).compare(zeros).passed());
    EXPECT_TRUE(std::isnan(CheckedArray<float>(processor(), 1).at(0)));
    EXPECT_TRUE(std::isnan(CheckedArray<double>(processor(), 1).at(0)));
}

TEST_P(CheckedArrayTest, ReportsTheFirstDifference) {
    const std::vector<int> values(1'000'000, 12);
    Reference<int> expected = referenceOf(values);
    CheckedArray<int> array(processor(), values.size(), 1);
    array.write(values);
    EXPECT_TRUE(array.compare(expected).passed());
    store(array.data() + 999'999, 5);
    EXPECT_EQ(array.compare(expected).detail, "a[999999] = 12, b[999999] = 5");
    store(array.data() + 7, 11);
    EXPECT_EQ(array.compare(expected).detail, "a[7] = 12, b[7] = 11");
}

TEST_P(CheckedArrayTest, SmallWritesOutsideTheArrayFail) {
    Reference<int> expected = referenceOf({1, 2});
    for (const int place : {-1, 2}) {
        CheckedArray<int> array(processor(), 2);
        array.write(expected.values());
        store(array.data() + place, 0);
        EXPECT_TRUE(Testing::holds(array.compare(expected).detail,
                                   place < 0 ? "before the start" : "past the end"));
    }
}

} // namespace
} // namespace GpuLab::Harness
