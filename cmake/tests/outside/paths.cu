// Project 2's README shows what is between the two marks.
#include <thrust/device_vector.h>

#include <gpulab/transfer.h>
#include <stream_compaction/stream_compaction.h>

struct Path {
    float3 origin, direction, color;
    int pixel, bounces;
};

// Each path meets the material of its pixel's number, and loses a bounce.
__global__ void intersect(const Path* paths, int* materials, std::size_t count) {
    if (const std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count) {
        materials[i] = paths[i].pixel % 5;
    }
}

__global__ void shade(Path* paths, const int* materials, std::size_t count) {
    if (const std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count) {
        paths[i].color.x += static_cast<float>(materials[i]);
        --paths[i].bounces;
    }
}

// README
void trace(thrust::device_vector<Path>& allPaths, thrust::device_vector<int>& allMaterials) {
    const auto bouncesAgain = [] __device__(const Path& path) { return path.bounces > 0; };
    for (std::size_t live = allPaths.size(); live > 0;) {
        GpuLab::DeviceSpan paths(allPaths.data().get(), live);
        GpuLab::DeviceSpan materials(allMaterials.data().get(), live);
        const auto blocks = static_cast<unsigned>((live + 255) / 256);
        intersect<<<blocks, 256>>>(paths.data(), materials.data(), live);
        StreamCompaction::sortPairs(materials, materials, paths, paths);
        shade<<<blocks, 256>>>(paths.data(), materials.data(), live);
        live = StreamCompaction::partition(paths, paths, bouncesAgain);
    }
}
// README

/// Without a GPU, this shows only that the loop compiles and links.
int countWrongPaths() {
    if (!GpuLab::hasGpu()) {
        return 0;
    }
    std::vector<Path> paths(5000);
    for (int pixel = 0; Path& path : paths) {
        path.pixel = pixel++;
        path.bounces = 1 + path.pixel % 7;
    }
    thrust::device_vector<Path> onGpu(paths);
    thrust::device_vector<int> materials(paths.size());
    trace(onGpu, materials);
    int wrong = 0;
    for (const Path& path : GpuLab::toHost(onGpu)) {
        wrong += path.color.x != static_cast<float>(path.pixel % 5 * (1 + path.pixel % 7)) ? 1 : 0;
    }
    return wrong;
}
