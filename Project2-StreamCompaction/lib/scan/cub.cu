// CUB's scan, the one to beat: a single pass too, after a launch that clears its look-back state.
#include <cub/device/device_scan.cuh>

#include <gpulab/detail/vendor.cuh>

#include "scan/rungs.h"

namespace StreamCompaction::detail {

void cubScan(const GpuJob& job) {
    runCub("cub::DeviceScan", job.stream, [&](void* temporary, std::size_t& bytes) {
        return cub::DeviceScan::ExclusiveSum(temporary, bytes, job.in, job.out,
                                             static_cast<int>(job.size), job.stream);
    });
}

void cubScanOfInt64(const Arrays& terms, const Arrays&) {
    runCub("cub::DeviceScan", nullptr, [&](void* temporary, std::size_t& bytes) {
        return cub::DeviceScan::ExclusiveSum(
            temporary, bytes, static_cast<const std::int64_t*>(terms.in),
            static_cast<std::int64_t*>(terms.out), static_cast<int>(terms.inSize));
    });
}

} // namespace StreamCompaction::detail
