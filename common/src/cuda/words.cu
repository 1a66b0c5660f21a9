#include <gpulab/detail/words.h>

#include <algorithm>
#include <array>

#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/scratch.h>
#include <gpulab/transfer.h>

namespace GpuLab::detail {
namespace {

constexpr unsigned threads = 256;

unsigned blocksOver(std::size_t size) {
    return std::clamp(blocksFor(size, threads), 1U, 16384U);
}

__global__ void fillWords(std::uint32_t* words, std::size_t size, std::uint32_t value) {
    for (std::size_t i = globalThread(); i < size; i += gridThreads()) {
        words[i] = value;
    }
}

__global__ void findDifference(const std::uint32_t* a, const std::uint32_t* b, std::size_t size,
                               unsigned long long* first) {
    for (std::size_t i = globalThread(); i < size; i += gridThreads()) {
        if (a[i] != b[i]) {
            atomicMin(first, static_cast<unsigned long long>(i));
            return;
        }
    }
}

} // namespace

void fillWordsOnGpu(std::uint32_t* words, std::size_t size, std::uint32_t value) {
    fillWords<<<blocksOver(size), threads>>>(words, size, value);
    checkLaunch("fillWords");
}

std::size_t firstDifferenceOnGpu(const std::uint32_t* a, const std::uint32_t* b, std::size_t size) {
    const DeviceScratch<unsigned long long> first(1, nullptr);
    upload(std::array<unsigned long long, 1>{size}, first.span());
    findDifference<<<blocksOver(size), threads>>>(a, b, size, first.data());
    checkLaunch("findDifference");
    return toHost(first.span()).front();
}

} // namespace GpuLab::detail
