// The call of qr.h, and the choice of a rung.
#include <bit>

#include "core/call.h"
#include "core/openblas.h"
#include "core/products.h"
#include "qr/cholesky.h"
#include "qr/rungs.h"

namespace TensorKernels::detail {
namespace {

enum class QrRoute { Thread, Registers, Wide, Cholesky, Cusolver };

template <class T>
QrRoute routeOnGpu(MatrixShape shape) {
    // Past this, Householder's QR is matrix products too, and has a third of the arithmetic.
    constexpr std::size_t mostCholeskyColumns = 4096;
    bool fits = false;
    GPULAB_ON_GPU(fits = fitsRegisters<T>(shape));
    if (std::max(shape.rows, shape.columns) <= mostThreadSide) {
        return QrRoute::Thread;
    }
    // Such a matrix has a multiprocessor to itself, and long columns make its steps slow. One is
    // still done sooner than Cholesky QR's launches, but a large batch is not.
    const bool isLongAndMany = shape.rows > 256 && shape.columns > 8 &&
                               std::bit_ceil(shape.rows) * shape.columns > 8192 &&
                               shape.count > std::size_t{2} * GpuLab::gpuInfo().multiprocessors;
    if (fits && !isLongAndMany) {
        return QrRoute::Registers;
    }
    if (std::min(shape.rows, shape.columns) > mostCholeskyColumns) {
        return QrRoute::Cusolver;
    }
    return shape.rows < shape.columns ? QrRoute::Wide : QrRoute::Cholesky;
}

// A wide matrix has the Q of its left square, and then R is Qt A. The square's own R replaces that
// part of the product, which is triangular only to rounding.
template <class T>
void wideQr(const QrJob<T>& job) {
    const auto [k, columns, count] = job.shape;
    const Place place = job.place;
    Workspace<T> triangle(count * k * k, place);
    T* const square = job.r;
    copyMatrix<T>({.from = job.a, .rows = count * k, .columns = k, .to = square, .pitch = columns},
                  place);
    bestQr<T>({square, job.q, triangle.data(), {k, k, count}, 0, place});
    copyMatrix<T>(
        {.from = triangle.data(), .rows = count * k, .columns = k, .to = job.r, .toPitch = columns},
        place);
    multiplyEach<T>({packed(job.q, k, k),
                     packed(job.a, k, columns).from(0, k),
                     packed(job.r, k, columns).from(0, k),
                     {k, columns - k, k, true},
                     count},
                    place);
    finiteExponent(job.r, count * k * columns, place);
}

// Rough times, fitted to Hopper. A block takes its matrix's steps one after the other.
bool isQuickerByBlocks(MatrixShape shape) {
    const auto rows = static_cast<double>(shape.rows);
    const auto columns = static_cast<double>(shape.columns);
    const auto count = static_cast<double>(shape.count);
    const double k = std::min(rows, columns);
    const double blockMs = k * std::ceil(columns / 64) * (1e-3 + 2.5e-5 * rows);
    const double cusolverMs = 0.1 + 4e-3 * k + 3e-7 * rows * columns;
    return shape.rows * shape.columns <= mostBlockEntries &&
           std::ceil(count / GpuLab::gpuInfo().multiprocessors) * blockMs < count * cusolverMs;
}

template <class T>
void bestQrOnCpu(const QrJob<T>& job) {
    const auto [rows, columns, count] = job.shape;
    if (columns > mostTallColumns || rows < std::max<std::size_t>(16 * columns, 512) ||
        runSideBySide(job.shape)) {
        lapackQr(job);
        return;
    }
    for (std::size_t i = 0; i < count; ++i) {
        tallQr(count == 1 ? job : job.at(i));
    }
}

} // namespace

template <class T>
void householderQr(const QrJob<T>& job, const std::vector<std::size_t>& chosen) {
    const std::size_t entries = job.shape.rows * job.shape.columns;
    if (job.place.onGpu && isQuickerByBlocks(job.at(0, chosen.size()).shape)) {
        GPULAB_ON_GPU(batchedQrOf(job, chosen));
        return;
    }
    for (const std::size_t i : chosen) {
        QrJob<T> one = job.at(i);
        if (job.place.onGpu) {
            one.exponent = finiteExponent(one.a, entries, job.place);
            GPULAB_ON_GPU(guardedCusolverQr(one));
            requireNoOverflow(one.exponent, one.r, one.k() * one.shape.columns, job.place);
        } else {
            lapackQr(one);
        }
    }
}

template <class T>
void bestQr(const QrJob<T>& job) {
    if (!job.place.onGpu) {
        return bestQrOnCpu(job);
    }
    switch (routeOnGpu<T>(job.shape)) {
    case QrRoute::Thread:
        return GPULAB_ON_GPU(threadQr(job));
    case QrRoute::Registers:
        return GPULAB_ON_GPU(registerQr(job));
    case QrRoute::Wide:
        return wideQr(job);
    case QrRoute::Cholesky:
        return tallQr(job);
    case QrRoute::Cusolver:
        for (std::size_t i = 0; i < job.shape.count; ++i) {
            householderQr(job, {i});
        }
    }
}

template <class T>
std::size_t qrScratchEach(MatrixShape shape, bool hasSpare) {
    const std::size_t k = std::min(shape.rows, shape.columns);
    switch (routeOnGpu<T>(shape)) {
    case QrRoute::Wide:
        return k * k + qrScratchEach<T>({k, k, shape.count});
    case QrRoute::Cholesky: {
        constexpr std::size_t forFacts = 7;
        const std::size_t forGramParts = shape.rows / 8;
        const std::size_t forRows = hasSpare ? 0 : shape.rows;
        return k * (forRows + forGramParts + CholeskyStep<T>::pitchFor(k) + k + forFacts);
    }
    default:
        return 0;
    }
}

Cost costOfQr(MatrixShape shape, std::size_t scalarBytes) {
    const auto entries = static_cast<double>(shape.count * shape.rows * shape.columns);
    const auto k = static_cast<double>(std::min(shape.rows, shape.columns));
    return {.cpuMs = entries * (k + 100) / 8e6,
            .mostCores = coresFor(shape),
            .latencyMs = 0.2 + 0.01 * k,
            .flops = 8 * entries * k,
            .isOfDoubles = scalarBytes == sizeof(double)};
}

template <class T>
GpuLab::Device qrCall(std::span<const T> a, MatrixShape shape, std::span<T> q, std::span<T> r,
                      Target target) {
    TensorCall call("TensorKernels::qr", target);
    QrJob<T> job{.shape = shape};
    call.requireInt("the number of a matrix's entries", shape.rows, shape.columns);
    call.add("A", a, batchOf(shape.count, {shape.rows, shape.columns}), job.a);
    call.add("Q", q, batchOf(shape.count, {shape.rows, job.k()}), job.q);
    call.add("R", r, batchOf(shape.count, {job.k(), shape.columns}), job.r);

    return call.compute(costOfQr(shape, sizeof(T)), [&](Place place) {
        job.place = place;
        call.factorFinite(job.a, shape, place, [&] {
            inParts(job, place.onGpu ? qrScratchEach<T>(shape) : 0, scratchRoomFor<T>(shape),
                    bestQr<T>);
        });
    });
}

template void householderQr(const QrJob<float>&, const std::vector<std::size_t>&);
template void householderQr(const QrJob<double>&, const std::vector<std::size_t>&);
template std::size_t qrScratchEach<float>(MatrixShape, bool);
template std::size_t qrScratchEach<double>(MatrixShape, bool);
template void bestQr(const QrJob<float>&);
template void bestQr(const QrJob<double>&);
template GpuLab::Device qrCall(std::span<const float>, MatrixShape, std::span<float>,
                               std::span<float>, Target);
template GpuLab::Device qrCall(std::span<const double>, MatrixShape, std::span<double>,
                               std::span<double>, Target);

} // namespace TensorKernels::detail
