// The handout's way, as the textbooks write it: threads read labels that others are lowering.
#include <gpulab/submission.h>

namespace {

__managed__ bool hasChanged;
__managed__ unsigned roots;

__global__ void passLabels(std::size_t n, std::uint32_t* labels, const std::uint64_t* offsets,
                           const std::uint32_t* neighbours, bool isFirst) {
    const unsigned v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v >= n) {
        return;
    }
    std::uint32_t least = isFirst ? v : labels[labels[v]];
    for (std::uint64_t edge = offsets[v]; !isFirst && edge < offsets[v + 1]; ++edge) {
        least = min(least, labels[neighbours[edge]]);
    }
    if (isFirst || least != labels[v]) {
        labels[v] = least;
        hasChanged = true;
    }
    if (least == v) {
        atomicAdd(&roots, 1);
    }
}

} // namespace

std::size_t Submission::gpuComponents(std::size_t n, std::uint32_t* labels,
                                      const std::uint64_t* offsets,
                                      const std::uint32_t* neighbours) {
    for (bool isFirst = true; isFirst || hasChanged; isFirst = false) {
        hasChanged = false;
        roots = 0;
        passLabels<<<static_cast<unsigned>((n + 127) / 128), 128>>>(n, labels, offsets, neighbours,
                                                                    isFirst);
        cudaDeviceSynchronize();
    }
    return roots;
}
