// The call of qr.h, and the choice of a rung.
#include "core/call.h"
#include "core/openblas.h"
#include "qr/rungs.h"

namespace TensorKernels::detail {
namespace {

bool isTallEnough(MatrixShape shape, bool onGpu) {
    return shape.columns <= mostTallColumns && shape.rows >= 16 * shape.columns &&
           shape.rows >= (onGpu ? 2048 : 512);
}

// Rough times, fitted to Hopper. A block takes its matrix's steps one after the other.
bool isQuickerByBlocks(MatrixShape shape) {
    const auto rows = static_cast<double>(shape.rows);
    const auto columns = static_cast<double>(shape.columns);
    const double k = std::min(rows, columns);
    const auto count = static_cast<double>(shape.count);
    const double blockMs = k * std::ceil(columns / 64) * (1e-3 + 2e-5 * rows);
    const double vendorMs = 0.08 + 4e-3 * k;
    return shape.rows * shape.columns <= mostBlockEntries &&
           std::ceil(count / GpuLab::gpuInfo().multiprocessors) * blockMs < count * vendorMs;
}

} // namespace

template <class T>
void bestQr(const QrJob<T>& job) {
    const MatrixShape shape = job.shape;
    const bool onGpu = job.place.onGpu;
    const bool isTall = isTallEnough(shape, onGpu);
    if (onGpu && isQuickerByBlocks(shape)) {
        GPULAB_ON_GPU(batchedQr(job));
    } else if (!onGpu && (!isTall || runSideBySide(shape))) {
        lapackQr(job);
    } else if (shape.count > 1) {
        for (std::size_t i = 0; i < shape.count; ++i) {
            QrJob<T> one = job.at(i);
            one.exponent = largestExponent(one.a, shape.rows * shape.columns, job.place);
            bestQr(one);
        }
    } else if (isTall) {
        tallQr(job);
    } else {
        GPULAB_ON_GPU(cusolverQr(job));
    }
}

template <class T>
GpuLab::Device qrCall(std::span<const T> a, MatrixShape shape, std::span<T> q, std::span<T> r,
                      Target target) {
    Call call("TensorKernels::qr", target);
    QrJob<T> job{.shape = shape};
    const Sizes sizes = batchOf(shape.count, {shape.rows, shape.columns});
    call.requireInt("a matrix's entries", shape.rows, shape.columns);
    call.add("A", a, sizes, job.a);
    call.add("Q", q, batchOf(shape.count, {shape.rows, job.k()}), job.q);
    call.add("R", r, batchOf(shape.count, {job.k(), shape.columns}), job.r);

    const auto entries = static_cast<double>(a.size());
    const auto k = static_cast<double>(job.k());
    return call.run({entries * (k + 100) / 8e6, 0.2 + 0.02 * k + entries * k / 1e9},
                    [&](Place place) {
                        job.place = place;
                        job.exponent = call.requireFinite("A", job.a, sizes, place);
                        bestQr(job);
                    });
}

template void bestQr(const QrJob<float>&);
template void bestQr(const QrJob<double>&);
template GpuLab::Device qrCall(std::span<const float>, MatrixShape, std::span<float>,
                               std::span<float>, Target);
template GpuLab::Device qrCall(std::span<const double>, MatrixShape, std::span<double>,
                               std::span<double>, Target);

} // namespace TensorKernels::detail
