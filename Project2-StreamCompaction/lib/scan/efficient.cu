// Work-efficient scan (Blelloch). See the array as the leaves of a binary tree. The up-sweep leaves
// each node's sum in its last element; the down-sweep hands each node the sum of all to its left.
// That is 2n additions in place of the naive n log2(n). Each level launches a thread for each of
// its nodes and no more, but a level's elements lie far apart, so most of each cache line is
// wasted.
#include <bit>

#include <gpulab/detail/launch.cuh>
#include <gpulab/transfer.h>

#include "scan/rungs.h"

namespace StreamCompaction::detail {
namespace {

// A node covers `width` elements.
__global__ void sweepUp(unsigned* data, std::size_t nodes, std::size_t width) {
    if (globalThread() < nodes) {
        const std::size_t right = (globalThread() + 1) * width - 1;
        data[right] += data[right - width / 2];
    }
}

__global__ void sweepDown(unsigned* data, std::size_t nodes, std::size_t width) {
    if (globalThread() < nodes) {
        const std::size_t right = (globalThread() + 1) * width - 1;
        const unsigned leftSum = data[right - width / 2];
        const unsigned before = data[right];
        data[right - width / 2] = before;
        data[right] = before + leftSum;
    }
}

} // namespace

void efficientScanInPlace(unsigned* data, std::size_t size, unsigned blockSize, Stream stream) {
    for (std::size_t width = 2; width < size; width *= 2) {
        const std::size_t nodes = size / width;
        sweepUp<<<blocksFor(nodes, blockSize), blockSize, 0, stream>>>(data, nodes, width);
    }
    GpuLab::checkLaunch("sweepUp");
    // Nothing lies to the left of the root.
    GpuLab::fillBytes(GpuLab::DeviceSpan(data + size - 1, 1), 0, stream);
    for (std::size_t width = size; width >= 2; width /= 2) {
        const std::size_t nodes = size / width;
        sweepDown<<<blocksFor(nodes, blockSize), blockSize, 0, stream>>>(data, nodes, width);
    }
    GpuLab::checkLaunch("sweepDown");
}

void efficientScan(const GpuJob& job) {
    const std::size_t leaves = std::bit_ceil(job.size);
    const DeviceScratch<unsigned> tree(leaves, job.stream);
    const auto values = tree.span().first(job.size);
    GpuLab::copyOnGpu(GpuLab::DeviceSpan(asUnsigned(job.in), job.size), values, job.stream);
    GpuLab::fillBytes(tree.span().subspan(job.size, leaves - job.size), 0, job.stream);
    efficientScanInPlace(tree.data(), leaves, job.blockSize, job.stream);
    GpuLab::copyOnGpu(values, GpuLab::DeviceSpan(asUnsigned(job.out), job.size), job.stream);
}

} // namespace StreamCompaction::detail
