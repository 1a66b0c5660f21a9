// A small matrix that one block works on by columns. Each column is the work of a group of 16
// lanes, and in it each lane keeps to the rows of its own number, so lanes need not wait for each
// other's writes.
#pragma once

#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/warp.cuh>

#include "core/scaling.cuh"

namespace TensorKernels::detail {

inline constexpr unsigned groupLanes = 16;
inline constexpr unsigned mostBlockThreads = 1024;

__device__ inline unsigned groupIndex() {
    return threadIdx.x / groupLanes;
}

__device__ inline unsigned groupCount() {
    return blockDim.x / groupLanes;
}

/// This lane's first row, and this group's first column, from `start` on.
__device__ inline unsigned ownRowFrom(unsigned start) {
    return start + (threadIdx.x - start) % groupLanes;
}

__device__ inline unsigned ownColumnFrom(unsigned start) {
    return start + ((groupIndex() - start) & (groupCount() - 1));
}

/// The sum of the group's values, in each of its lanes.
template <class T>
__device__ T groupSum(T value) {
    const unsigned lanes = 0xFFFFU << (threadIdx.x & groupLanes);
#pragma unroll
    for (int distance = groupLanes / 2; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(lanes, value, distance);
    }
    return value;
}

template <class T>
struct BlockMatrix {
    T* data;
    unsigned rows;
    unsigned columns;
    unsigned pitch; ///< From one column to the next. Odd, so that a row is spread over the banks.

    __device__ T* column(unsigned j) const { return data + j * pitch; }

    /// Calls visit(index, i, j) for the entries of a packed matrix of `height` x `width`.
    template <class Visit>
    __device__ static void forEachEntry(unsigned height, unsigned width, Visit visit) {
        for (unsigned index = threadIdx.x; index < height * width; index += blockDim.x) {
            visit(index, index / width, index % width);
        }
    }

    __device__ Scaling<T> loadScaled(const T* from) const {
        const Scaling<T> scaling = scalingByBlock(from, rows * columns);
        forEachEntry(rows, columns, [&](unsigned index, unsigned i, unsigned j) {
            column(j)[i] = from[index] * scaling.down();
        });
        __syncthreads();
        return scaling;
    }
};

/// How a batch is spread over blocks. Each has `words` values of memory, which is shared if that
/// fits, and otherwise global.
template <class T>
class BatchLaunch {
public:
    /// A matrix has work for `groups` groups at a time. At most `mostSpilled` lie in global memory.
    BatchLaunch(std::size_t count, std::size_t mostSpilled, std::size_t words, std::size_t groups,
                GpuLab::Stream stream)
        : words_(words), stream_(stream), inShared_(words * sizeof(T) <= sharedRoom()),
          blocks_(static_cast<unsigned>(std::min<std::size_t>(
              count, inShared_
                         ? 1U << 30
                         : std::min<std::size_t>(mostSpilled, GpuLab::gpuInfo().multiprocessors)))),
          spill_(inShared_ ? 0 : blocks_ * words, stream) {
        while (threads_ < mostBlockThreads && threads_ < groups * groupLanes) {
            threads_ *= 2;
        }
    }

    /// The kernels take `arguments`, and then what memoryOfBlock does.
    template <class Kernel, class... Arguments>
    void run(Kernel* inShared, Kernel* inGlobal, const char* name, Arguments... arguments) const {
        if (inShared_) {
            allowSharedBytes(inShared, sharedRoom());
        }
        Kernel* const kernel = inShared_ ? inShared : inGlobal;
        kernel<<<blocks_, threads_, inShared_ ? words_ * sizeof(T) : 0, stream_>>>(
            arguments..., spill_.data(), words_);
        GpuLab::checkLaunch(name);
    }

private:
    static std::size_t sharedRoom() { return GpuLab::gpuInfo().sharedBytesPerBlock - 64; }

    std::size_t words_;
    GpuLab::Stream stream_;
    bool inShared_;
    unsigned blocks_;
    unsigned threads_ = warpLanes;
    DeviceScratch<T> spill_;
};

template <bool InShared, class T>
__device__ T* memoryOfBlock(T* spill, std::size_t words) {
    return InShared ? dynamicShared<T>() : spill + blockIdx.x * words;
}

} // namespace TensorKernels::detail
