// The ladder of out[i] = a[i] + b[i]. It is climbed on float; the two rungs that the library calls
// take any type.
#pragma once

#include <gpulab/detail/host_device.h>
#include <gpulab/detail/parallel.h>
#include <tasks/sum.h>

namespace Tasks::detail {

using namespace GpuLab::detail;

/// The pointers are into the memory of the rung's processor. A GPU rung queues its work on
/// `stream`.
template <Number T>
struct AddJob {
    const T* a;
    const T* b;
    T* out;
    std::size_t size;
    bool* overflowed = nullptr; ///< For integers on the GPU: set if a result wrapped around.
    GpuLab::Stream stream = nullptr;
};

/// Integers wrap around, which for signed ones C++ would leave undefined.
template <Number T>
GPULAB_HOST_DEVICE T wrappingSum(T a, T b) {
    if constexpr (std::integral<T>) {
        return static_cast<T>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
    } else {
        return a + b;
    }
}

template <Number T>
GPULAB_HOST_DEVICE bool overflows([[maybe_unused]] T a, [[maybe_unused]] T b) {
    if constexpr (std::integral<T>) {
        return ((a ^ wrappingSum(a, b)) & (b ^ wrappingSum(a, b))) < 0;
    } else {
        return false;
    }
}

/// The serial rung: one loop, which the compiler turns into vector instructions.
template <Number T>
void cpuAdd(const AddJob<T>& job) {
    for (std::size_t i = 0; i < job.size; ++i) {
        job.out[i] = wrappingSum(job.a[i], job.b[i]);
    }
}

/// The threaded rung: the same loop on each core's share.
template <Number T>
void threadedAdd(const AddJob<T>& job) {
    parallelRanges(job.size, [&](std::size_t begin, std::size_t end) {
        cpuAdd<T>({job.a + begin, job.b + begin, job.out + begin, end - begin});
    });
}

template <Number T>
void naiveAdd(const AddJob<T>& job);
template <Number T>
void tunedAdd(const AddJob<T>& job);

} // namespace Tasks::detail
