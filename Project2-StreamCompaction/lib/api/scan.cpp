#include <stream_compaction/detail/threaded_scan.h>

#include "api/arguments.h"
#include "scan/rungs.h"

namespace StreamCompaction::detail {
namespace {

// Signed integers add as their unsigned bit patterns do.
template <class Visit>
void withSumType(const Arrays& arrays, Visit visit) {
    if (arrays.kind != NumberKind::Float) {
        withBits(arrays.elementBytes, visit);
    } else if (arrays.elementBytes == sizeof(float)) {
        visit(float{});
    } else {
        visit(double{});
    }
}

void scanIn(Place place, const Arrays& arrays, ScanKind kind) {
    withSumType(arrays, [&]<class T>(T) {
        const T* const in = inputOf<T>(arrays);
        place.onGpu
            ? GPULAB_ON_GPU(sumsOnGpu(in, outputOf<T>(arrays), arrays.inSize, kind, place.stream))
            : scanOnCpu(in, outputOf<T>(arrays), arrays.inSize, {T{}}, Plus{}, kind);
    });
}

} // namespace

void scanDevice(const Arrays& arrays, ScanKind kind, Stream stream) {
    checkedCall(nameOf(kind), stream, arrays).run([&](Place place) {
        scanIn(place, arrays, kind);
    });
}

// Auto is the CPU: it finishes in less time than it takes to copy the array to the GPU and back.
void scanHost(const Arrays& arrays, ScanKind kind, GpuLab::Device device) {
    checkedCall(nameOf(kind), device, arrays).run([&](Place place) {
        const PlacedArrays placed(arrays, place);
        scanIn(place, placed.arrays(), kind);
        placed.finish(arrays.inSize);
    });
}

} // namespace StreamCompaction::detail
