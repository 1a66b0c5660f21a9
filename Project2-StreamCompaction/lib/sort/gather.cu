// A thread moves one word, not one value, so that neighbouring lanes touch neighbouring bytes.
#include <algorithm>

#include <gpulab/detail/launch.cuh>

#include "sort/gather.h"

namespace StreamCompaction::detail {
namespace {

constexpr unsigned gatherThreads = 256;
constexpr unsigned gatherWordsPerBlock = 8 * gatherThreads;

template <class Index>
__global__ void numberInOrder(Index* order, std::size_t size) {
    if (globalThread() < size) {
        order[globalThread()] = static_cast<Index>(globalThread());
    }
}

// A block takes `perBlock` values, which keeps the division in 32 bits.
template <class Word, class Index>
__global__ void gatherWords(const Word* __restrict__ in, Word* __restrict__ out, const Index* order,
                            std::size_t size, unsigned wordsEach, unsigned perBlock) {
    const std::size_t first = std::size_t{blockIdx.x} * perBlock;
    const unsigned count =
        first + perBlock <= size ? perBlock : static_cast<unsigned>(size - first);
#pragma unroll 4
    for (unsigned i = threadIdx.x; i < count * wordsEach; i += gatherThreads) {
        const std::size_t source = order[first + i / wordsEach];
        out[first * wordsEach + i] = in[source * wordsEach + i % wordsEach];
    }
}

} // namespace

template <class Index>
void numberOnGpu(Index* order, std::size_t size, Stream stream) {
    numberInOrder<<<blocksFor(size, gatherThreads), gatherThreads, 0, stream>>>(order, size);
    GpuLab::checkLaunch("numberInOrder");
}

template <class Index>
void gatherOnGpu(const Arrays& values, const Index* order, Stream stream) {
    const auto byWords = [&]<class Word>(Word) {
        const auto wordsEach = static_cast<unsigned>(values.elementBytes / sizeof(Word));
        const unsigned perBlock = std::max(1U, gatherWordsPerBlock / wordsEach);
        gatherWords<<<blocksFor(values.inSize, perBlock), gatherThreads, 0, stream>>>(
            static_cast<const Word*>(values.in), static_cast<Word*>(values.out), order,
            values.inSize, wordsEach, perBlock);
    };
    const std::size_t alignment = alignmentOf(values);
    alignment >= 16  ? byWords(uint4{})
    : alignment >= 4 ? byWords(unsigned{})
                     : byWords(std::uint8_t{});
    GpuLab::checkLaunch("gatherWords");
}

template void numberOnGpu(std::uint32_t*, std::size_t, Stream);
template void numberOnGpu(std::uint64_t*, std::size_t, Stream);
template void gatherOnGpu(const Arrays&, const std::uint32_t*, Stream);
template void gatherOnGpu(const Arrays&, const std::uint64_t*, Stream);

} // namespace StreamCompaction::detail
