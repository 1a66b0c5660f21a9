// CUB's partition, the one to beat: a single pass that writes the ended paths backwards from the
// array's end. To make it stable, a kernel then turns those round, a word to a thread.
#include <cub/device/device_partition.cuh>

#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/vendor.cuh>

#include "partition/rungs.h"

namespace StreamCompaction::detail {
namespace {

__global__ void reverseEnded(Path* paths, std::size_t size, const std::uint64_t* count) {
    constexpr unsigned words = sizeof(Path) / sizeof(unsigned);
    auto* const ended = reinterpret_cast<unsigned*>(paths + *count);
    const std::size_t endedCount = size - *count;
    for (std::size_t i = globalThread(); i < endedCount / 2 * words; i += gridThreads()) {
        unsigned& mirrored = ended[(endedCount - 1 - i / words) * words + i % words];
        const unsigned own = ended[i];
        ended[i] = mirrored;
        mirrored = own;
    }
}

} // namespace

void cubPartition(const PathJob& job) {
    runCub("cub::DevicePartition", nullptr, [&](void* temporary, std::size_t& bytes) {
        return cub::DevicePartition::If(temporary, bytes, job.in, job.out, job.count,
                                        static_cast<int>(job.size), BouncesAgain{});
    });
    reverseEnded<<<8 * GpuLab::gpuInfo().multiprocessors, 256>>>(job.out, job.size, job.count);
    GpuLab::checkLaunch("reverseEnded");
}

} // namespace StreamCompaction::detail
