// The right answers, from the standard library: they share no code with any rung of ours.
#pragma once

#include <algorithm>
#include <span>

#include <gpulab/detail/parallel.h>
#include <gpulab/harness/checked_array.h>

namespace StreamCompaction::Driver {

enum class Operation { Scan, Compact, Sort };

GpuLab::Harness::Reference<int> expectedResult(Operation operation, std::span<const int> input);

/// std::sort on a share for each thread, then merges: on one thread 2^28 keys take half a minute.
template <class T>
void sortInParallel(std::span<T> keys) {
    using namespace GpuLab::detail;
    T* data = keys.data();
    Chunks runs{keys.size(), std::max<std::size_t>(4096, keys.size() / threadCount() + 1)};
    parallelFor(runs.count(), [&](std::size_t run, std::size_t) {
        std::sort(data + runs.begin(run), data + runs.end(run));
    });
    for (; runs.count() > 1; runs.length *= 2) {
        parallelFor(runs.count() / 2, [&](std::size_t pair, std::size_t) {
            std::inplace_merge(data + runs.begin(2 * pair), data + runs.end(2 * pair),
                               data + runs.end(2 * pair + 1));
        });
    }
}

} // namespace StreamCompaction::Driver
