// For a small step that is written once, for a team that is one thread or one block. A team is a
// grid of threads: `row` of `rows`, and in it `lane` of `lanes`.
#pragma once

#include <gpulab/detail/host_device.h>

namespace TensorKernels::detail {

struct OneThread {
    static constexpr unsigned rows = 1;
    static constexpr unsigned lanes = 1;
    static constexpr unsigned row = 0;
    static constexpr unsigned lane = 0;
    GPULAB_HOST_DEVICE static void sync() {}
};

/// Each row is a warp.
struct OneBlock {
    static constexpr unsigned rows = 32;
    static constexpr unsigned lanes = 32;
    static constexpr unsigned threads = rows * lanes;
    unsigned row;
    unsigned lane;

    GPULAB_HOST_DEVICE static void sync() {
#ifdef __CUDA_ARCH__
        __syncthreads();
#endif
    }
};

/// The team shares out visit(i) for each i below n, and then waits for itself.
template <class Team, class Visit>
GPULAB_HOST_DEVICE void shareIndices(Team team, unsigned n, Visit visit) {
    for (unsigned i = team.row * Team::lanes + team.lane; i < n; i += Team::rows * Team::lanes) {
        visit(i);
    }
    Team::sync();
}

/// The same with visit(i, j), for an n x n matrix.
template <class Team, class Visit>
GPULAB_HOST_DEVICE void shareEntries(Team team, unsigned n, Visit visit) {
    for (unsigned i = team.row; i < n; i += Team::rows) {
        for (unsigned j = team.lane; j < n; j += Team::lanes) {
            visit(i, j);
        }
    }
    Team::sync();
}

} // namespace TensorKernels::detail
