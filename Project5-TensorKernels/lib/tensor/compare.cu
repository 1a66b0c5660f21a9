#include "tensor/compare.h"

#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/warp.cuh>

namespace TensorKernels::detail {
namespace {

constexpr unsigned compareThreads = 256;

// A thread for each entry.
template <class T>
__global__ void multiplyRows(KhatriRao<T> product, std::size_t first, std::size_t count, T* to) {
    const std::size_t row = globalThread() / product.rank;
    const auto r = static_cast<unsigned>(globalThread() - row * product.rank);
    if (row >= count) {
        return;
    }
    T value = product.weights != nullptr ? static_cast<T>(product.weights[r]) : 1;
    auto rest = static_cast<unsigned>(first + row);
#pragma unroll
    for (unsigned m = mostModes; m-- > 0;) {
        if (m < product.count) {
            value *= product.matrices[m][std::size_t{rest % product.sizes[m]} * product.rank + r];
            rest /= product.sizes[m];
        }
    }
    to[globalThread()] = value;
}

// Each thread totals its own entries, and starts four loads before it uses the first.
template <class T>
__global__ void __launch_bounds__(compareThreads)
    addDifferences(Segment<T> segment, Totals* totals) {
    constexpr unsigned inFlight = 4;
    Totals own;
    for (std::size_t first = std::size_t{blockIdx.x} * inFlight * compareThreads + threadIdx.x;
         first < segment.size; first += inFlight * gridThreads()) {
        T values[inFlight];
        T guesses[inFlight];
#pragma unroll
        for (unsigned k = 0; k < inFlight; ++k) {
            const std::size_t i = first + k * compareThreads;
            guesses[k] =
                segment.model != nullptr && i < segment.size ? segment.model[i] : segment.value;
            values[k] = i < segment.size ? segment.x[i] : guesses[k];
        }
#pragma unroll
        for (unsigned k = 0; k < inFlight; ++k) {
            const bool isMissing = isnan(values[k]);
            const T value = isMissing ? guesses[k] : values[k];
            const double difference = static_cast<double>(value) - guesses[k];
            own += {difference, difference * difference, fabs(difference), isMissing ? 1.0 : 0.0};
            if (segment.filled != nullptr && first + k * compareThreads < segment.size) {
                segment.filled[first + k * compareThreads] = value;
            }
        }
    }
    // Then the upper half of the threads hands its totals to the lower, until one is left.
    __shared__ double shared[4][compareThreads];
    for (unsigned half = compareThreads / 2; half > 0; half /= 2) {
        if (const unsigned t = threadIdx.x; t >= half && t < 2 * half) {
            shared[0][t] = own.sum;
            shared[1][t] = own.squares;
            shared[2][t] = own.largest;
            shared[3][t] = own.missing;
        }
        __syncthreads();
        if (const unsigned t = threadIdx.x + half; threadIdx.x < half) {
            own += {shared[0][t], shared[1][t], shared[2][t], shared[3][t]};
        }
    }
    if (threadIdx.x == 0) {
        totals[blockIdx.x] += own;
    }
}

} // namespace

template <class T>
void GpuCompare<T>::writeRows(const KhatriRao<T>& product, std::size_t first, std::size_t count,
                              T* to, GpuLab::Stream stream) {
    multiplyRows<<<blocksFor(count * product.rank, compareThreads), compareThreads, 0, stream>>>(
        product, first, count, to);
    GpuLab::checkLaunch("multiplyRows");
}

template <class T>
void GpuCompare<T>::addTotals(const Segment<T>& segment, Totals* totals, GpuLab::Stream stream) {
    addDifferences<<<std::min(blocks, blocksFor(segment.size, 4 * compareThreads)), compareThreads,
                     0, stream>>>(segment, totals);
    GpuLab::checkLaunch("addDifferences");
}

template struct GpuCompare<float>;
template struct GpuCompare<double>;

} // namespace TensorKernels::detail
