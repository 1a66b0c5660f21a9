// The ways to get the Moments of columns, which the public calls choose among.
#pragma once

#include <span>

#include <gpulab/detail/call.h>
#include <gpulab/detail/parallel.h>
#include <linreg/fit.h>

#include "columns.h"
#include "math/merge.h"
#include "math/solve.h"

namespace LinReg::detail {

using namespace GpuLab::detail;
using GpuLab::Device;
using GpuLab::Stream;

/// Where a kernel puts what it finds, in GPU memory: as Moments, or else solved.
struct GpuOutput {
    Moments* moments = nullptr;
    Fit* fits = nullptr;
    bool throughOrigin = false;

    GPULAB_HOST_DEVICE void write(std::size_t index, const Moments& found) const {
        if (moments != nullptr) {
            moments[index] = found;
        } else {
            fits[index] = solve(found, throughOrigin, Device::Gpu);
        }
    }
};

Moments momentsOnThreads(const Columns& columns);
/// The columns are in memory that the GPU can read.
void momentsOnGpu(const Columns& columns, GpuOutput output, Stream stream);
/// The columns are in host memory.
Moments momentsThroughGpu(const Columns& columns);
/// Whether the GPU can read host columns where they are.
bool isPinned(const Columns& columns);

// The same for series, of which there is one fewer than there are offsets.

void seriesOnThreads(const Columns& columns, std::span<const std::uint64_t> offsets,
                     std::span<Moments> out);
void seriesOnGpu(const Columns& columns, const std::uint64_t* offsets, std::size_t seriesCount,
                 GpuOutput output, Stream stream);
void seriesThroughGpu(const Columns& columns, std::span<const std::uint64_t> offsets,
                      std::span<Moments> out);

} // namespace LinReg::detail
