// The calls on users' types against the standard library's, for host and GPU arrays alike.
#pragma once

#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

#include <gtest/gtest.h>

#include <gpulab/philox.h>
#include <stream_compaction/stream_compaction.h>

namespace StreamCompaction::Tests {

/// It has no default constructor, as many a user's type has none.
template <class Word, std::size_t Words, std::size_t Alignment = alignof(Word)>
struct alignas(Alignment) Record {
    explicit Record(std::size_t seed) {
        for (std::size_t i = 0; i < Words; ++i) {
            word[i] = static_cast<Word>(GpuLab::philox(seed, 0, i / 4).word[i % 4]);
        }
    }
    bool operator==(const Record&) const = default;

    Word word[Words];
};

template <class T>
std::vector<T> recordsOf(std::size_t size) {
    std::vector<T> records;
    records.reserve(size);
    for (std::size_t i = 0; i < size; ++i) {
        records.emplace_back(i);
    }
    return records;
}

/// It would keep the zeros past an array's end.
struct EndsOnMultiple {
    unsigned divisor;

    template <class T>
    GPULAB_HOST_DEVICE bool operator()(const T& record) const {
        return record.word[sizeof(record.word) / sizeof(record.word[0]) - 1] % divisor == 0;
    }
};

/// The first two words are the map x -> (a | 1) x + b, and the others are the left operand's.
struct Compose {
    template <class T>
    GPULAB_HOST_DEVICE T operator()(const T& left, const T& right) const {
        T both = left;
        using Word = std::remove_extent_t<decltype(T::word)>;
        const std::uint64_t factor = right.word[0] | 1U;
        both.word[0] = static_cast<Word>((left.word[0] | 1U) * factor);
        both.word[1] = static_cast<Word>(left.word[1] * factor + right.word[1]);
        return both;
    }
};

/// Calls check(in, out, read) with arrays of a Memory's: apart, and in place, and each off its
/// alignment too. read() gives the output.
template <template <class> class Memory, class T, class Check>
void inEachLayout(const std::vector<T>& values, Check check) {
    for (const std::size_t offset : {0U, 1U}) {
        SCOPED_TRACE(testing::Message()
                     << values.size() << " of " << sizeof(T) << " bytes, offset " << offset);
        Memory<T> in(values, offset);
        Memory<T> out({values.rbegin(), values.rend()}, offset);
        check(in.span(), out.span(), [&] { return out.read(); });
        EXPECT_TRUE(in.read() == values);
        check(in.span(), in.span(), [&] { return in.read(); });
    }
}

template <template <class> class Memory, class T>
void checkPartitions(std::initializer_list<std::size_t> sizes, unsigned divisor = 3) {
    const EndsOnMultiple keep{divisor};
    for (const std::size_t size : sizes) {
        const std::vector<T> values = recordsOf<T>(size);
        std::vector<T> expected;
        std::ranges::copy_if(values, std::back_inserter(expected), keep);
        const std::size_t kept = expected.size();
        std::ranges::remove_copy_if(values, std::back_inserter(expected), keep);
        inEachLayout<Memory>(values, [&](auto in, auto out, auto read) {
            EXPECT_EQ(StreamCompaction::partition(in, out, keep), kept);
            EXPECT_TRUE(read() == expected);
        });
        inEachLayout<Memory>(values, [&](auto in, auto out, auto read) {
            std::vector<T> whole = read();
            std::copy_n(expected.begin(), kept, whole.begin());
            EXPECT_EQ(compactIf(in, out, keep), kept);
            EXPECT_TRUE(read() == whole);
        });
    }
}

template <template <class> class Memory>
void checkFlags(std::size_t size) {
    std::vector<std::uint16_t> values(size);
    std::vector<char> flags(size);
    std::iota(values.begin(), values.end(), std::uint16_t{0});
    const auto isFlagged = [](std::uint16_t value) { return value % 7 < 2; };
    std::ranges::transform(values, flags.begin(), isFlagged);
    std::vector<std::uint16_t> expected = values;
    const auto rest = std::ranges::stable_partition(expected, isFlagged);
    Memory<char> placed(flags, 1);
    inEachLayout<Memory>(values, [&](auto in, auto out, auto read) {
        EXPECT_EQ(StreamCompaction::partition(in, out, placed.span()), size - rest.size());
        EXPECT_TRUE(read() == expected);
    });
}

template <template <class> class Memory, class T>
void checkOrderedScans(std::initializer_list<std::size_t> sizes) {
    for (const std::size_t size : sizes) {
        const std::vector<T> values = recordsOf<T>(size);
        std::vector<T> expected = values;
        std::partial_sum(values.begin(), values.end(), expected.begin(), Compose{});
        inEachLayout<Memory>(values, [&](auto in, auto out, auto read) {
            inclusiveScan(in, out, Compose{});
            EXPECT_TRUE(read() == expected);
        });
        const T first(size);
        for (std::size_t i = 0; i < size; ++i) {
            expected[i] = i == 0 ? first : Compose{}(expected[i - 1], values[i - 1]);
        }
        Memory<T> array(values, 0);
        exclusiveScan(array.span(), array.span(), first, Compose{});
        EXPECT_TRUE(array.read() == expected) << size;
    }
}

template <template <class> class Memory>
void checkWideningScan(std::size_t size) {
    Memory<std::int8_t> in(std::vector<std::int8_t>(size, -100), 1);
    Memory<std::int64_t> out(std::vector<std::int64_t>(size), 0);
    exclusiveScan(in.span(), out.span());
    const std::vector<std::int64_t> sums = out.read();
    for (std::size_t i = 0; i < size; ++i) {
        ASSERT_EQ(sums[i], -100 * static_cast<std::int64_t>(i));
    }
}

/// The keys differ in just the bits of `varying`.
template <template <class> class Memory, class Key, class Value>
void checkSortedRecords(std::size_t size, std::uint32_t varying, bool descending) {
    std::vector<Key> keys(size);
    std::vector<std::size_t> order(size);
    for (std::size_t i = 0; i < size; ++i) {
        const std::uint32_t bits = (GpuLab::philox(2, 0, i).word[0] & varying) | 0x01020304;
        keys[i] = static_cast<Key>(static_cast<std::int32_t>(bits));
        order[i] = i;
    }
    std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
        return descending ? keys[a] > keys[b] : keys[a] < keys[b];
    });
    std::vector<Key> sortedKeys;
    std::vector<Value> sortedValues;
    for (const std::size_t i : order) {
        sortedKeys.push_back(keys[i]);
        sortedValues.emplace_back(i);
    }
    const SortOptions options{.descending = descending};
    SCOPED_TRACE(testing::Message() << "varying " << varying << ", descending " << descending);
    Memory<Key> keysIn(keys, 0);
    Memory<Key> keysOut(keys, 1);
    inEachLayout<Memory>(recordsOf<Value>(size), [&](auto in, auto out, auto read) {
        sortPairs(keysIn.span(), keysOut.span(), in, out, {}, options);
        EXPECT_TRUE(keysOut.read() == sortedKeys);
        EXPECT_TRUE(read() == sortedValues);
    });
    inEachLayout<Memory>(keys, [&](auto in, auto out, auto read) {
        sortKeys(in, out, {}, options);
        EXPECT_TRUE(read() == sortedKeys);
    });
}

} // namespace StreamCompaction::Tests
