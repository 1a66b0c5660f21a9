// Thrust's stable_partition_copy. It must be told where the ended paths start, so it follows a
// count, and both wait for the GPU. That moves fewer bytes than stable_partition, which copies its
// input.
#include <thrust/count.h>
#include <thrust/partition.h>

#include <gpulab/detail/vendor.cuh>

#include "partition/rungs.h"

namespace StreamCompaction::detail {

void thrustPartition(const PathJob& job) {
    runThrust("thrust::stable_partition_copy", nullptr, [&](const auto& policy) {
        const Path* const end = job.in + job.size;
        const auto count =
            static_cast<std::uint64_t>(thrust::count_if(policy, job.in, end, BouncesAgain{}));
        thrust::stable_partition_copy(policy, job.in, end, job.out, job.out + count,
                                      BouncesAgain{});
        GpuLab::checkCuda(cudaMemcpyAsync(job.count, &count, sizeof(count), cudaMemcpyHostToDevice),
                          "cudaMemcpyAsync");
    });
}

} // namespace StreamCompaction::detail
