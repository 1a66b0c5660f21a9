// What the library's calls share.
#pragma once

#include <atomic>
#include <optional>
#include <string>

#include <gpulab/detail/call.h>
#include <gpulab/detail/parallel.h>
#include <tasks/dice.h>

namespace Tasks::detail {

using namespace GpuLab::detail;

Cost costOfDice(const Experiment& experiment);

inline void requireOneResult(const Call& call, std::size_t size) {
    if (size != 1) {
        call.refuse("the result must have one element, and has " + std::to_string(size));
    }
}

/// The first index below `size` that is bad, looked for on all cores.
template <class IsBad>
std::optional<std::size_t> findFirst(std::size_t size, IsBad isBad) {
    std::atomic<bool> anyBad = false;
    parallelRanges(size, [&](std::size_t begin, std::size_t end) {
        unsigned bad = 0;
        for (std::size_t i = begin; i < end; ++i) {
            bad |= isBad(i) ? 1U : 0U;
        }
        if (bad != 0) {
            anyBad = true;
        }
    });
    for (std::size_t i = 0; anyBad && i < size; ++i) {
        if (isBad(i)) {
            return i;
        }
    }
    return std::nullopt;
}

} // namespace Tasks::detail
