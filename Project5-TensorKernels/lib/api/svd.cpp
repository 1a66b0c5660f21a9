// The calls of svd.h, and the choice of a rung.
#include "core/call.h"
#include "core/openblas.h"
#include "svd/jacobi_plan.h"

namespace TensorKernels::detail {
namespace {

enum class SvdRoute { Thread, QrFirst, Jacobi, GramFirst };

template <class T>
SvdRoute svdRouteOnGpu(MatrixShape shape) {
    const std::size_t length = std::max(shape.rows, shape.columns);
    const std::size_t k = std::min(shape.rows, shape.columns);
    if (length <= mostThreadSide) {
        return SvdRoute::Thread;
    }
    // A rough time, fitted to Hopper.
    const double gramFirstMs =
        static_cast<double>(shape.count) * (0.5 + 0.006 * static_cast<double>(k));
    const bool suitsJacobi =
        k <= mostSolvedDirectly ||
        (k <= mostJacobiSide && planJacobi({k, shape.count, sizeof(T)}).ms < gramFirstMs);
    if (length >= (suitsJacobi ? 2 : 8) * k) {
        return SvdRoute::QrFirst;
    }
    return suitsJacobi ? SvdRoute::Jacobi : SvdRoute::GramFirst;
}

// How many values of scratch bestSvd may borrow on the GPU for each matrix of a batch.
template <class T>
std::size_t svdScratchEach(MatrixShape shape) {
    const std::size_t length = std::max(shape.rows, shape.columns);
    const std::size_t k = std::min(shape.rows, shape.columns);
    const MatrixShape tall{length, k, shape.count};
    const std::size_t large = length * k;
    const std::size_t small = k * k;
    switch (svdRouteOnGpu<T>(shape)) {
    case SvdRoute::QrFirst: // Q, R and R's two factors, during a QR and then an SVD.
        return large + 3 * small +
               std::max(qrScratchEach<T>(tall, shape.rows > shape.columns),
                        svdScratchEach<T>({k, k, shape.count}));
    case SvdRoute::Jacobi: // A V and its R, during a QR. A wide matrix's factors are transposed.
        return (shape.rows < shape.columns ? 2 : 1) * (large + small) + qrScratchEach<T>(tall);
    default:
        return 0;
    }
}

// For the solvers that take one matrix, and do not scale it.
template <class T, class Solve>
void solveOneByOne(const SvdJob<T>& job, Solve solve) {
    for (std::size_t i = 0; i < job.shape.count; ++i) {
        SvdJob<T> one = job.at(i);
        one.exponent = finiteExponent(one.a, job.shape.rows * job.shape.columns, job.place);
        solve(one);
        requireNoOverflow(one.exponent, one.s, one.k, job.place);
    }
}

template <class T>
void solveWithinTwoCopies(const SvdJob<T>& job) {
    const MatrixShape shape = job.shape;
    const std::size_t room = scratchRoomFor<T>(shape);
    // The rotations need no scratch, and are quickest on the whole batch.
    if (shape.rows >= shape.columns && svdRouteOnGpu<T>(shape) == SvdRoute::Jacobi) {
        GPULAB_ON_GPU(jacobiSvd(job, mostJacobiSweeps, room));
    } else {
        inParts(job, svdScratchEach<T>(shape), room, bestSvd<T>);
    }
}

} // namespace

template <class T>
void bestSvd(const SvdJob<T>& job) {
    if (!job.place.onGpu) {
        const std::size_t length = std::max(job.shape.rows, job.shape.columns);
        const bool isLong = length >= 16 * job.k && length >= 512 && !runSideBySide(job.shape);
        return isLong ? solveOneByOne(job, qrFirstSvd<T>) : lapackSvd(job);
    }
    switch (svdRouteOnGpu<T>(job.shape)) {
    case SvdRoute::Thread:
        return GPULAB_ON_GPU(threadSvd(job, mostJacobiSweeps));
    case SvdRoute::QrFirst:
        return qrFirstSvd(job);
    case SvdRoute::Jacobi:
        return GPULAB_ON_GPU(jacobiSvd(job, mostJacobiSweeps));
    case SvdRoute::GramFirst:
        return solveOneByOne(job, gramFirstSvd<T>);
    }
}

Cost costOfSvd(MatrixShape shape, std::size_t k, std::size_t scalarBytes) {
    const auto entries = static_cast<double>(shape.count * shape.rows * shape.columns);
    const auto rank = static_cast<double>(k);
    return {.cpuMs = entries * (rank + 100) / 1.5e6,
            .mostCores = coresFor(shape),
            .latencyMs = 0.5 + 0.02 * rank,
            .flops = 32 * entries * rank,
            .isOfDoubles = scalarBytes == sizeof(double)};
}

template <class T>
GpuLab::Device svdCall(std::span<const T> a, MatrixShape shape,
                       std::optional<Truncation> truncation, std::span<T> u, std::span<T> s,
                       std::span<T> vt, Target target) {
    TensorCall call(truncation ? "TensorKernels::truncatedSvd" : "TensorKernels::svd", target);
    SvdJob<T> job{.shape = shape};
    if (truncation) {
        if (truncation->rank < 1 || truncation->rank > job.k) {
            call.refuse("the rank must be from 1 to " + std::to_string(job.k) +
                        " for a matrix of " + describeSizes({shape.rows, shape.columns}) +
                        ", and is " + std::to_string(truncation->rank));
        }
        job.k = truncation->rank;
    }
    call.requireInt("the number of a matrix's entries", shape.rows, shape.columns);
    call.add("A", a, batchOf(shape.count, {shape.rows, shape.columns}), job.a);
    call.add("U", u, batchOf(shape.count, {shape.rows, job.k}), job.u);
    call.add("s", s, batchOf(shape.count, {job.k}), job.s);
    call.add("Vt", vt, batchOf(shape.count, {job.k, shape.columns}), job.vt);

    return call.compute(costOfSvd(shape, job.k, sizeof(T)), [&](Place place) {
        job.place = place;
        call.factorFinite(job.a, shape, place, [&] {
            if (truncation) {
                solveOneByOne(job, [&](const SvdJob<T>& one) { randomisedSvd(one, *truncation); });
            } else if (place.onGpu) {
                solveWithinTwoCopies(job);
            } else {
                bestSvd(job);
            }
        });
    });
}

template void bestSvd(const SvdJob<float>&);
template void bestSvd(const SvdJob<double>&);
template GpuLab::Device svdCall(std::span<const float>, MatrixShape, std::optional<Truncation>,
                                std::span<float>, std::span<float>, std::span<float>, Target);
template GpuLab::Device svdCall(std::span<const double>, MatrixShape, std::optional<Truncation>,
                                std::span<double>, std::span<double>, std::span<double>, Target);

} // namespace TensorKernels::detail
