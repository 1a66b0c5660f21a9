#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

namespace GpuLab::detail {

/// The threads that CPU rungs use. OMP_NUM_THREADS sets it.
std::size_t threadCount();

/// Calls body(task, worker) for each task below `tasks`; worker is below threadCount(). Tasks start
/// in order, so one may wait for an earlier one. The first exception is rethrown at the end.
void parallelFor(std::size_t tasks, const std::function<void(std::size_t, std::size_t)>& body);

/// Ends the idle threads. They spin for some milliseconds after a loop, which would slow the
/// threads of another library.
void releaseThreads();

/// [0, size) cut into runs of `length`; the last may be shorter.
struct Chunks {
    std::size_t size;
    std::size_t length;

    std::size_t count() const { return (size + length - 1) / length; }
    std::size_t begin(std::size_t chunk) const { return std::min(size, chunk * length); }
    std::size_t end(std::size_t chunk) const { return begin(chunk + 1); }
};

/// Calls body(begin, end) in parallel on runs that cover [0, size).
void parallelRanges(std::size_t size, const std::function<void(std::size_t, std::size_t)>& body);

} // namespace GpuLab::detail
