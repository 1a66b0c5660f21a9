// The call of matmul.h.
#include <cmath>

#include "core/call.h"
#include "matmul/rungs.h"

namespace TensorKernels::detail {
namespace {

// A NaN or an infinity in A reaches a whole row of C, and one in B a whole column.
template <class T>
bool hasFiniteEdges(std::span<const T> c, std::size_t n) {
    bool isFinite = std::ranges::all_of(c.first(n), [](T value) { return std::isfinite(value); });
    for (std::size_t i = n; i < c.size(); i += n) {
        isFinite = isFinite && std::isfinite(c[i]);
    }
    return isFinite;
}

} // namespace

Cost costOfMatmul(double flops, std::size_t scalarBytes) {
    return {.cpuMs = flops * static_cast<double>(scalarBytes) / 300e6,
            .flops = flops,
            .isOfDoubles = scalarBytes == sizeof(double)};
}

template <class T>
GpuLab::Device matmulCall(std::span<const T> a, std::span<const T> b, ProductShape shape,
                          std::span<T> c, Target target) {
    const Sizes sizesOfA = shape.transposeA ? Sizes{shape.k, shape.m} : Sizes{shape.m, shape.k};
    const Sizes sizesOfB = shape.transposeB ? Sizes{shape.n, shape.k} : Sizes{shape.k, shape.n};
    TensorCall call("TensorKernels::matmul", target);
    MatmulJob<T> job{.shape = shape};
    call.requireInt("each size", std::max({shape.m, shape.n, shape.k}));
    call.add("A", a, sizesOfA, job.a);
    call.add("B", b, sizesOfB, job.b);
    call.add("C", c, {shape.m, shape.n}, job.c);

    const double flops = 2.0 * static_cast<double>(c.size()) * static_cast<double>(shape.k);
    const GpuLab::Device device = call.compute(costOfMatmul(flops, sizeof(T)), [&](Place place) {
        job.place = place;
        if (shape.k > 0) {
            bestMatmul(job);
        } else if (place.onGpu) {
            fillDeviceBytes(job.c, 0, c.size_bytes(), place.stream);
        } else {
            std::ranges::fill(c, T{0});
        }
    });
    if (!target.isResident && !c.empty() && !hasFiniteEdges<T>(c, shape.n)) {
        call.requireFinite("A", a.data(), sizesOfA, {});
        call.requireFinite("B", b.data(), sizesOfB, {});
    }
    return device;
}

template GpuLab::Device matmulCall(std::span<const float>, std::span<const float>, ProductShape,
                                   std::span<float>, Target);
template GpuLab::Device matmulCall(std::span<const double>, std::span<const double>, ProductShape,
                                   std::span<double>, Target);

} // namespace TensorKernels::detail
