// OpenBLAS itself, and its threads.
#pragma once

#include <functional>
#include <string>

#include "core/place.h"

namespace TensorKernels::detail {

/// Its version, the kernel that it chose for this CPU, and its threads.
std::string describeOpenBlas();

/// Whether the matrices are small enough to take a thread each. OpenBLAS threads the others itself.
inline bool runSideBySide(MatrixShape shape) {
    return shape.count > 1 && shape.rows * shape.columns <= 1 << 16;
}

/// Roughly how many cores a factorisation can keep busy.
inline std::size_t coresFor(MatrixShape shape) {
    return runSideBySide(shape) ? shape.count : 3;
}

/// OpenBLAS takes this for each thread that calls it, and tries for ever if a ulimit denies that.
inline constexpr std::size_t blasBufferBytes = std::size_t{130} << 20;

/// Under such a cap, how many threads may call it, and otherwise SIZE_MAX.
std::size_t mostBlasThreads();

/// Under a cap, makes OpenBLAS take that memory now. Throws OutOfMemoryError if it cannot.
void reserveBlasMemory(std::string_view call);

/// In a child of fork(), sets OpenBLAS's OpenMP build to one thread. It would wait for ever for the
/// parent's.
void limitBlasAfterFork();

/// Shares the tasks out among our threads, with OpenBLAS set to one of its own.
void forEachBlasTask(std::size_t tasks, const std::function<void(std::size_t)>& work);

/// Calls work(i), which calls BLAS or LAPACK, for each matrix of the batch.
void forEachBlasCall(MatrixShape shape, const std::function<void(std::size_t)>& work);

} // namespace TensorKernels::detail
