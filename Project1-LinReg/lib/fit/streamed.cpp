// Host data through the GPU. The bus is a hundred times slower than the kernel, so the work is in
// feeding it: CPU threads copy pieces into pinned slots while earlier pieces cross and are
// measured. Only a few pieces are on the GPU at a time, so the data can be larger than its memory.
#include <algorithm>
#include <vector>

#include <gpulab/detail/scratch.h>
#include <gpulab/detail/staging.h>
#include <gpulab/transfer.h>

#include "engines.h"

namespace LinReg::detail {

bool isPinned(const Columns& columns) {
    const auto isReadable = [](const Strided& column) {
        bool readable = false;
        withTypedData(column, [&](const auto* data) {
            readable = isMappedHostMemory(data) && isMappedHostMemory(data + column.size - 1);
        });
        return readable;
    };
    return columns.x.size > 0 &&
           (isPlain(columns, Type::Float64) || isPlain(columns, Type::Float32)) &&
           isReadable(columns.x) && isReadable(columns.y);
}

Moments momentsThroughGpu(const Columns& columns) {
    constexpr std::size_t piecesPerRound = 8192; // Bounds the memory for their Moments.
    const std::size_t pointBytes = packedBytes(columns);
    const Chunks pieces{columns.x.size, stagingBytes / pointBytes / 4096 * 4096};
    const bool pinned = isPinned(columns);
    const DeviceScratch<Moments> parts(piecesPerRound, nullptr);
    GpuLab::synchronize(); // The staging streams must not overtake the last user of `parts`.

    Moments moments;
    for (std::size_t first = 0; first < pieces.count(); first += piecesPerRound) {
        const std::size_t count = std::min(piecesPerRound, pieces.count() - first);
        stagePieces(count, [&](std::size_t i, Stage& stage) {
            Columns piece = slice(columns, pieces.begin(first + i), pieces.end(first + i));
            if (!pinned) {
                piece = pack(piece, stage.host(), stage.device());
                stage.send(piece.x.size * pointBytes);
            }
            GPULAB_ON_GPU(momentsOnGpu(piece, {.moments = parts.data() + i}, stage.stream()));
        });
        // In order, whichever thread sent which piece.
        const std::vector<Moments> found = GpuLab::toHost(parts.span().first(count));
        for (std::size_t i = 0; i < count; ++i) {
            moments = merge(moments, placedAt(found[i], pieces.begin(first + i)));
        }
    }
    return moments;
}

} // namespace LinReg::detail
