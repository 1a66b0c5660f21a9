#include <stream_compaction/detail/threaded_compact.h>

#include "api/arguments.h"
#include "compact/rungs.h"

namespace StreamCompaction::detail {
namespace {

template <class Bits>
Bits significantBits(const Arrays& arrays) {
    return arrays.kind == NumberKind::Float ? ~Bits{0} >> 1 : ~Bits{0};
}

void queueNumbers(const Arrays& arrays, std::uint64_t* count, Stream stream) {
    withBits(arrays.elementBytes, [&]<class Bits>(Bits) {
        GPULAB_ON_GPU(dropZerosOnGpu(inputOf<Bits>(arrays), outputOf<Bits>(arrays), arrays.inSize,
                                     significantBits<Bits>(arrays), count, stream));
    });
}

} // namespace

void compactDevice(const Arrays& arrays, GpuLab::DeviceSpan<std::uint64_t> count, Stream stream) {
    runCallersWork("compact", stream, arrays, {.count = count},
                   [&] { queueNumbers(arrays, count.data(), stream); });
}

// Auto is the CPU, as for a scan.
std::size_t compactHost(const Arrays& arrays, GpuLab::Device device) {
    std::size_t kept = 0;
    checkedCall("compact", device, arrays).run([&](Place place) {
        if (place.onGpu) {
            const PlacedArrays placed(arrays, place);
            GpuLab::DeviceBuffer<std::uint64_t> count(1);
            queueNumbers(placed.arrays(), count.data(), nullptr);
            kept = GpuLab::toHost(count).front();
            placed.finish(kept);
            return;
        }
        HostScratch scratch;
        kept = withBits(arrays.elementBytes, [&]<class Bits>(Bits) {
            return compactOnCpu<Rest::Dropped>(
                inputOf<Bits>(arrays), outputOf<Bits>(arrays), arrays.inSize,
                IsNotZero<Bits>{significantBits<Bits>(arrays)}, scratch);
        });
    });
    return kept;
}

} // namespace StreamCompaction::detail
