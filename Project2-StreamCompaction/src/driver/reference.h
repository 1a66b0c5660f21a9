// The right answers, from the standard library: they share no code with any rung of ours.
#pragma once

#include <algorithm>
#include <span>

#include <gpulab/buffer.h>
#include <gpulab/detail/parallel.h>
#include <gpulab/harness/checked_array.h>

namespace StreamCompaction::Driver {

enum class Operation { Scan, Compact, Sort };

GpuLab::Harness::Reference<int> expectedResult(Operation operation, std::span<const int> input);

/// std::sort on a share for each thread, then merges: on one thread 2^28 keys take half a minute.
template <class T>
void sortInParallel(std::span<T> keys) {
    using namespace GpuLab::detail;
    T* from = keys.data();
    const Chunks shares{keys.size(), std::max<std::size_t>(4096, keys.size() / threadCount() + 1)};
    parallelFor(shares.count(), [&](std::size_t share, std::size_t) {
        std::sort(from + shares.begin(share), from + shares.end(share));
    });
    GpuLab::HostBuffer<T> spare(keys.size());
    T* to = spare.data();
    for (Chunks runs = shares; runs.count() > 1; runs.length *= 2, std::swap(from, to)) {
        // Each share of a left run is merged with the keys of the right run that fall in its range.
        parallelFor(shares.count(), [&](std::size_t share, std::size_t) {
            const std::size_t left = shares.begin(share) / runs.length;
            if (left % 2 == 1) {
                return;
            }
            T* const right = from + runs.end(left);
            T* const end = from + runs.end(left + 1);
            const auto partnerOf = [&](T* key) {
                return key == from + runs.begin(left) ? right
                       : key == right                 ? end
                                                      : std::lower_bound(right, end, *key);
            };
            T* const first = from + shares.begin(share);
            T* const last = from + shares.end(share);
            std::merge(first, last, partnerOf(first), partnerOf(last),
                       to + shares.begin(share) + (partnerOf(first) - right));
        });
    }
    if (from != keys.data()) {
        parallelRanges(keys.size(), [&](std::size_t begin, std::size_t end) {
            std::copy(from + begin, from + end, to + begin);
        });
    }
}

} // namespace StreamCompaction::Driver
