// Flags that kernels raise for the host. They lie in pinned host memory, which a kernel can write,
// so they cost no launch to clear and no copy to read.
#pragma once

#include <utility>

#include "core/place.h"

namespace TensorKernels::detail {

struct Signals {
    int notFinite = 0;  ///< A matrix holds a NaN or an infinity, or its factors overflow.
    int unfinished = 0; ///< An iteration needs another pass or sweep.
    int unsafe = 0;     ///< A fast route would lose accuracy on some matrix.
    int singular = 0;   ///< A matrix has a singular value that is lost in rounding.
};

/// Each host thread has its own.
inline Signals* ownSignals() {
    thread_local GpuLab::PinnedBuffer<Signals> pinned = [] {
        GpuLab::PinnedBuffer<Signals> made(1);
        *made.data() = {};
        return made;
    }();
    return pinned.data();
}

/// Waits for the stream. Then returns whether the flag was raised, and lowers it.
inline bool awaitSignal(int Signals::* flag, GpuLab::Stream stream) {
    GpuLab::synchronize(stream);
    return std::exchange(ownSignals()->*flag, 0) != 0;
}

} // namespace TensorKernels::detail
