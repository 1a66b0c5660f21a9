#include "driver/reference.h"

#include <algorithm>
#include <numeric>

namespace StreamCompaction::Driver {
namespace {

int wrappingSum(int a, int b) {
    return static_cast<int>(static_cast<unsigned>(a) + static_cast<unsigned>(b));
}

} // namespace

GpuLab::Harness::Reference<int> expectedResult(Operation operation, std::span<const int> input) {
    GpuLab::HostBuffer<int> result(input.size());
    std::size_t size = input.size();
    if (operation == Operation::Scan) {
        std::exclusive_scan(input.begin(), input.end(), result.data(), 0, wrappingSum);
    } else if (operation == Operation::Compact) {
        const int* end = std::remove_copy(input.begin(), input.end(), result.data(), 0);
        size = static_cast<std::size_t>(end - result.data());
    } else {
        std::copy(input.begin(), input.end(), result.data());
        sortInParallel(result.span());
    }
    return {std::move(result), size};
}

} // namespace StreamCompaction::Driver
