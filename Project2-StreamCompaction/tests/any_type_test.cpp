// Users' types and functions in host arrays.
#include <gpulab/testing/testing.h>

#include "any_type_checks.h"

namespace StreamCompaction::Tests {
namespace {

using GpuLab::InputError;
using GpuLab::Testing::throwsWith;

template <class T>
class OnHost {
public:
    OnHost(const std::vector<T>& values, std::size_t offset)
        : offset_(values.empty() ? 0 : offset), all_(values) {
        all_.insert(all_.end(), values.end() - static_cast<std::ptrdiff_t>(offset_), values.end());
        std::ranges::copy(values, all_.data() + offset_);
    }
    std::span<T> span() { return std::span(all_).subspan(offset_); }
    std::vector<T> read() { return {all_.data() + offset_, all_.data() + all_.size()}; }

private:
    std::size_t offset_;
    std::vector<T> all_;
};

using Triple = Record<std::uint8_t, 3>;
using PathSized = Record<std::uint32_t, 11>;

TEST(AnyTypeOnHost, PartitionsAndCompactsStably) {
    checkPartitions<OnHost, Triple>({0, 1, 65'537});
    checkPartitions<OnHost, PathSized>({2, 25'001});
    checkPartitions<OnHost, PathSized>({100}, 1);
    checkFlags<OnHost>(70'001);

    std::vector values{1, 2, 3, 4};
    EXPECT_EQ(StreamCompaction::partition(values, values, std::vector{false, true, false, true}),
              2U);
    EXPECT_EQ(values, (std::vector{2, 4, 1, 3}));
    bool (*const isOdd)(int) = [](int value) { return value % 2 == 1; };
    values.resize(compactIf(values, values, *isOdd));
    EXPECT_EQ(values, (std::vector{1, 3}));
}

TEST(AnyTypeOnHost, ScansInTheOperandsOrder) {
    checkOrderedScans<OnHost, Triple>({0, 1, 65'537});
    checkOrderedScans<OnHost, PathSized>({35'001});
    checkWideningScan<OnHost>(70'001);

    std::vector values{3, 1, 7, 2};
    inclusiveScan(values, values, [](int a, int b) { return std::max(a, b); });
    EXPECT_EQ(values, (std::vector{3, 3, 7, 7}));
    exclusiveScan(values, values, 2, std::multiplies{});
    EXPECT_EQ(values, (std::vector{2, 6, 18, 126}));
}

struct Fixed {
    const int value;
};

// As Thrust's examples write them.
struct NotConst {
    // NOLINTBEGIN(readability-convert-member-functions-to-static)
    bool operator()(const Fixed& one) { return one.value > 1; }
    Fixed operator()(const Fixed& left, const Fixed& right) { return {left.value + right.value}; }
    // NOLINTEND(readability-convert-member-functions-to-static)
};

TEST(AnyTypeOnHost, TakesConstMembersAndCallsThatAreNotConst) {
    std::array<Fixed, 3> values{{{1}, {2}, {4}}};
    inclusiveScan(values, values, NotConst{});
    EXPECT_EQ(compactIf(values, values, NotConst{}), 2U);
    EXPECT_EQ(values[0].value, 3);
    EXPECT_EQ(values[1].value, 7);
}

TEST(AnyTypeOnHost, SortsRecordsEitherWayWhicheverDigitsVary) {
    for (const std::uint32_t varying : {0U, 0xFFU, 0xFF00U, 0xFF0000FFU, 0x80FFFF00U, ~0U}) {
        checkSortedRecords<OnHost, int, Triple>(1001, varying, varying % 2 == 1);
    }
    checkSortedRecords<OnHost, float, Record<std::uint8_t, 4>>(1001, 0x800000F0U, true);
    checkSortedRecords<OnHost, std::int64_t, PathSized>(17'001, 0x80000030U, true);

    std::vector keys{0x11, 0x23, 0x31, 0x02};
    sortKeys(keys, keys, GpuLab::Device::Cpu, {.keyBits = 4, .descending = true});
    EXPECT_EQ(keys, (std::vector{0x23, 0x02, 0x11, 0x31}));
}

TEST(AnyTypeOnHost, PassesOnWhatAFunctionThrows) {
    std::vector<int> values(500'000);
    std::iota(values.begin(), values.end(), 0);
    const auto refuses = [](int value) {
        return value != 60'000 ? true : throw std::range_error("mine");
    };
    EXPECT_TRUE(throwsWith<std::range_error>([&] { compactIf(values, values, refuses); }, "mine"));
}

TEST(AnyTypeOnHost, RefusesWrongArgumentsByName) {
    std::vector<int> values(4);
    const auto any = [](int) { return true; };
    EXPECT_TRUE(throwsWith<InputError>(
        [&] { StreamCompaction::partition(values, values, std::vector<char>(3)); },
        "partition: there are 4 elements and 3 flags"));
    EXPECT_TRUE(throwsWith<InputError>([&] { compactIf(values, values, values); },
                                       "flags and the output overlap"));
    EXPECT_TRUE(throwsWith<InputError>([&] { compactIf(values, std::span(values).first(3), any); },
                                       "compactIf"));
    EXPECT_TRUE(throwsWith<InputError>([&] { compactIf(values, values, any, GpuLab::Device::Gpu); },
                                       ".cu file"));
    const std::span bytes(reinterpret_cast<const char*>(values.data()), 4);
    EXPECT_TRUE(throwsWith<InputError>([&] { inclusiveScan(bytes, values); }, "overlap"));
}

} // namespace
} // namespace StreamCompaction::Tests
