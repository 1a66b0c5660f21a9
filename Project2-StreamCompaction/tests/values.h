// Test inputs of the library's types, and comparing results bit for bit.
#pragma once

#include <cstring>
#include <limits>
#include <vector>

#include <gpulab/philox.h>
#include <gpulab/testing/testing.h>

namespace StreamCompaction::Tests {

/// Any bit patterns, NaNs included.
template <class T>
std::vector<T> randomBits(std::size_t size, std::uint64_t seed = 1) {
    std::vector<T> values(size);
    for (std::size_t i = 0; i < size; ++i) {
        std::memcpy(&values[i], GpuLab::philox(seed, 0, i).word, sizeof(T));
    }
    return values;
}

/// From 0 to bound - 1.
template <class T>
std::vector<T> randomBelow(std::size_t size, std::uint32_t bound, std::uint64_t seed = 1) {
    std::vector<T> values(size);
    for (std::size_t i = 0; i < size; ++i) {
        values[i] = static_cast<T>(GpuLab::philox(seed, 0, i).word[0] % bound);
    }
    return values;
}

template <class T>
testing::AssertionResult sameBits(const std::vector<T>& actual, const std::vector<T>& expected) {
    if (actual.size() != expected.size()) {
        return testing::AssertionFailure() << actual.size() << " elements, not " << expected.size();
    }
    const auto* a = reinterpret_cast<const unsigned char*>(actual.data());
    const auto* b = reinterpret_cast<const unsigned char*>(expected.data());
    for (std::size_t i = 0; i < actual.size(); ++i) {
        if (std::memcmp(a + i * sizeof(T), b + i * sizeof(T), sizeof(T)) != 0) {
            return testing::AssertionFailure() << "element " << i << " of " << actual.size()
                                               << " is " << actual[i] << ", not " << expected[i];
        }
    }
    return testing::AssertionSuccess();
}

/// Calls visit(T{}) for each of the library's types.
template <class Visit>
void forEachType(Visit visit) {
    visit(std::int32_t{});
    visit(std::uint32_t{});
    visit(std::int64_t{});
    visit(std::uint64_t{});
    visit(float{});
    visit(double{});
}

} // namespace StreamCompaction::Tests
