// Real kernels: components the handout's way, where threads read labels that others are lowering,
// and a further scan beside gpuScan, with the driver's block size and scratch memory.
#include <algorithm>

#include <gpulab/submission.h>

namespace {

__global__ void addFromLeft(int n, int distance, int* to, const int* from) {
    if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n) {
        to[i] = distance == 0 ? (i > 0 ? from[i - 1] : 0)
                              : from[i] + (i >= distance ? from[i - distance] : 0);
    }
}

void naive(int n, int* out, const int* in) {
    const unsigned threads = Submission::blockSize();
    const unsigned blocks = (n + threads - 1) / threads;
    int* to = Submission::scratch<int>(n);
    int* spare = Submission::scratch<int>(n);
    for (int distance = 1; distance < n; distance *= 2) {
        addFromLeft<<<blocks, threads>>>(n, distance, to, in);
        in = to;
        std::swap(to, spare);
    }
    addFromLeft<<<blocks, threads>>>(n, 0, out, in);
}

} // namespace

GPULAB_VARIANT(gpuScan, naive);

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
