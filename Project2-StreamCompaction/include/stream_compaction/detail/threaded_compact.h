// Threaded compaction. Only the chunks' counts need a scan: a thread packs a chunk into a buffer
// that stays in its cache, takes the running count from the chunk before, and copies the buffer
// out. A partition sets the rest aside until the last count says where it goes.
#pragma once

#include <cstring>
#include <vector>

#include <gpulab/detail/scratch.h>
#include <stream_compaction/detail/calls.h>
#include <stream_compaction/detail/functions.h>
#include <stream_compaction/detail/relay.h>

namespace StreamCompaction::detail {

/// Every element is written, and a dropped one then overwritten: there is no branch to mispredict.
template <Rest TheRest, class T, class Keep>
std::size_t pack(const T* in, std::size_t begin, std::size_t end, Keep keep, std::byte* packed,
                 std::byte* aside) {
    std::size_t kept = 0;
    for (std::size_t i = begin; i < end; ++i) {
        const bool isKept = keep(in[i], i);
        const bool isSetAside = TheRest == Rest::Appended && !isKept;
        std::memcpy(isSetAside ? aside + (i - kept) * sizeof(T) : packed + kept * sizeof(T), in + i,
                    sizeof(T));
        kept += isKept ? 1 : 0;
    }
    return kept;
}

/// Returns the number kept. `in` may equal `out`.
template <Rest TheRest, class T, class Keep>
std::size_t compactOnCpu(const T* in, T* out, std::size_t size, Keep keep, HostScratch& scratch) {
    constexpr bool appends = TheRest == Rest::Appended;
    const Chunks chunks{size, relayChunk<T>};
    const std::size_t bufferBytes = std::min(size, chunks.length) * sizeof(T);
    const std::size_t asideBytes = appends ? size * sizeof(T) : 0;
    std::byte* const aside =
        scratch.get<std::byte>(asideBytes + threadCount() * bufferBytes).data();
    const auto bufferOf = [&](std::size_t worker) {
        return aside + asideBytes + worker * bufferBytes;
    };
    std::vector<std::size_t> keptBefore(chunks.count() + 1);

    const std::size_t count = relay(
        chunks.count(), std::size_t{0},
        [&](std::size_t chunk, std::size_t worker) {
            return pack<TheRest>(in, chunks.begin(chunk), chunks.end(chunk), keep, bufferOf(worker),
                                 aside);
        },
        Plus{},
        [&](std::size_t chunk, std::size_t worker, std::size_t before, std::size_t kept) {
            std::memcpy(static_cast<void*>(out + before), bufferOf(worker), kept * sizeof(T));
            keptBefore[chunk + 1] = before + kept;
        });

    if constexpr (appends) {
        parallelFor(chunks.count(), [&](std::size_t chunk, std::size_t) {
            const std::size_t first = chunks.begin(chunk) - keptBefore[chunk];
            const std::size_t last = chunks.end(chunk) - keptBefore[chunk + 1];
            std::memcpy(static_cast<void*>(out + count + first),
                        aside + chunks.begin(chunk) * sizeof(T), (last - first) * sizeof(T));
        });
    }
    return count;
}

} // namespace StreamCompaction::detail
