#include "driver/residuals.h"

#include <fmt/format.h>

#include "driver/probes.h"

namespace TensorKernels::Driver {
namespace {

using namespace detail;

// Scaled so that no square overflows or underflows.
template <class T>
MatrixView<T> scaledMatrix(const T* a, MatrixShape shape) {
    const int exponent = largestExponent(a, shape.rows * shape.columns, {});
    return {a, shape.rows, shape.columns, false, scaleFor<double>(exponent)};
}

// The zero matrix must come back exactly.
double relativeTo(double size, double residual) {
    return residual == 0 ? 0 : residual / size;
}

template <class T>
double departureFromOrthonormal(const MatrixView<T>& q, const Probes& x) {
    return distanceBetween(q.transposed() * (q * x), x);
}

template <class Measure>
Residuals worstOfBatch(std::size_t count, Measure measure) {
    std::vector<Residuals> each(count);
    const auto work = [&](std::size_t i, std::size_t) { each[i] = measure(i); };
    count == 1 ? work(0, 0) : parallelFor(count, work);
    Residuals worst;
    for (const Residuals& one : each) {
        worst = {worseOf(worst.reconstruction, one.reconstruction),
                 worseOf(worst.orthogonality, one.orthogonality)};
    }
    return worst;
}

} // namespace

template <class T>
Residuals residualsOf(const QrJob<T>& job) {
    const Probes x = randomProbes(job.shape.columns);
    const Probes y = randomProbes(job.k());
    return worstOfBatch(job.shape.count, [&](std::size_t i) {
        const QrJob<T> one = job.at(i);
        const MatrixView<T> a = scaledMatrix(one.a, one.shape);
        const MatrixView<T> q{one.q, a.rows, one.k()};
        const MatrixView<T> r{one.r, one.k(), a.columns, false, a.scale};
        const Probes image = a * x;
        return Residuals{relativeTo(lengthOf(image), distanceBetween(image, q * (r * x))),
                         departureFromOrthonormal(q, y)};
    });
}

template <class T>
Residuals residualsOf(const SvdJob<T>& job, bool onlyAlongV) {
    const Probes x = randomProbes(job.shape.columns);
    const Probes y = randomProbes(job.k);
    return worstOfBatch(job.shape.count, [&](std::size_t i) {
        const SvdJob<T> one = job.at(i);
        const MatrixView<T> a = scaledMatrix(one.a, one.shape);
        const MatrixView<T> u{one.u, a.rows, one.k};
        const MatrixView<T> vt{one.vt, one.k, a.columns};
        const Probes image = a * (onlyAlongV ? vt.transposed() * y : x);
        Probes inner = onlyAlongV ? y : vt * x;
        for (std::size_t j = 0; j < one.k; ++j) {
            std::ranges::for_each(inner[j], [&](double& entry) { entry *= one.s[j] * a.scale; });
        }
        return Residuals{
            relativeTo(lengthOf(image), distanceBetween(image, u * inner)),
            worseOf(departureFromOrthonormal(u, y), departureFromOrthonormal(vt.transposed(), y))};
    });
}

template <class T>
double residualOfTriangle(const QrJob<T>& job) {
    const Probes x = randomProbes(job.shape.columns);
    const auto measure = [&](std::size_t i) {
        const QrJob<T> one = job.at(i);
        const MatrixView<T> a = scaledMatrix(one.a, one.shape);
        const MatrixView<T> r{one.r, one.k(), a.columns, false, a.scale};
        const Probes image = a.transposed() * (a * x);
        return Residuals{
            relativeTo(lengthOf(image), distanceBetween(image, r.transposed() * (r * x)))};
    };
    return worstOfBatch(job.shape.count, measure).reconstruction;
}

GpuLab::Harness::Verdict judgeResidual(const char* name, double residual, double unit) {
    constexpr double mostUnits = 30;
    return residual <= mostUnits * unit ? GpuLab::Harness::Verdict{}
                                        : GpuLab::Harness::Verdict::wrong(fmt::format(
                                              "{} is {:.3g}, and rounding explains {:.3g}", name,
                                              residual, mostUnits * unit));
}

template Residuals residualsOf(const QrJob<float>&);
template Residuals residualsOf(const QrJob<double>&);
template double residualOfTriangle(const QrJob<float>&);
template double residualOfTriangle(const QrJob<double>&);
template Residuals residualsOf(const SvdJob<float>&, bool);
template Residuals residualsOf(const SvdJob<double>&, bool);

} // namespace TensorKernels::Driver
