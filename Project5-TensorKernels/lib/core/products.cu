#include "core/products.h"

#include <climits>

#include <gpulab/detail/launch.cuh>

namespace TensorKernels::detail {
namespace {

constexpr unsigned entryThreads = 256;
constexpr unsigned termsAtOnce = 6; // Their loads overlap.

// cuBLAS's tiles would be nearly empty for a thin product, and a tiny one is done here before
// cuBLAS has chosen a kernel.
bool suitsThreadPerEntry(ProductShape shape, std::size_t count) {
    const std::size_t entries = count * shape.m * shape.n;
    // Rows of an odd length also deny cuBLAS its wide loads.
    const std::size_t mostThin = shape.k % 2 == 0 ? 6 : 11;
    const bool isThin = std::max(shape.k, std::min(shape.m, shape.n)) <= mostThin;
    const bool isTiny = shape.k <= 36 && entries <= 4096;
    return (isThin || isTiny) && entries <= INT_MAX;
}

template <class T>
__global__ void multiplyByEntries(Products<T> products) {
    const auto& [a, b, c, shape, count, alpha, beta] = products;
    const auto n = static_cast<unsigned>(shape.n);
    const auto entries = static_cast<unsigned>(shape.m) * n;
    const unsigned index = blockIdx.x * entryThreads + threadIdx.x;
    const unsigned matrix = index / entries;
    const unsigned i = index % entries / n;
    const unsigned j = index % entries % n;
    if (matrix < count) {
        const T* const left = shape.transposeA ? a.row(matrix, 0) + i : a.row(matrix, i);
        const T* const right = shape.transposeB ? b.row(matrix, j) : b.row(matrix, 0) + j;
        const auto leftStep = static_cast<unsigned>(shape.transposeA ? a.pitch : 1);
        const auto rightStep = static_cast<unsigned>(shape.transposeB ? 1 : b.pitch);
        T sum = 0;
        for (unsigned first = 0; first < shape.k; first += termsAtOnce) {
#pragma unroll
            for (unsigned step = 0; step < termsAtOnce; ++step) {
                const unsigned p = first + step;
                sum += (p < shape.k ? left[p * leftStep] : 0) *
                       (p < shape.k ? right[p * rightStep] : 0);
            }
        }
        T& entry = c.row(matrix, i)[j];
        entry = alpha * sum + (beta == 0 ? 0 : beta * entry);
    }
}

} // namespace

template <class T>
void multiplyEachOnGpu(const Products<T>& products, GpuLab::Stream stream) {
    const ProductShape& shape = products.shape;
    if (!suitsThreadPerEntry(shape, products.count)) {
        multiplyEachByCublas(products, stream);
        return;
    }
    multiplyByEntries<<<blocksFor(products.count * shape.m * shape.n, entryThreads), entryThreads,
                        0, stream>>>(products);
    GpuLab::checkLaunch("multiplyByEntries");
}

template void multiplyEachOnGpu(const Products<float>&, GpuLab::Stream);
template void multiplyEachOnGpu(const Products<double>&, GpuLab::Stream);

} // namespace TensorKernels::detail
