// cuSOLVER's three drivers. gesvd is LAPACK's QR iteration, and the default. gesvdj is Jacobi's
// method, whose batched form stops at 32 x 32. gesvdp takes the polar decomposition, and then
// the eigenvectors of its symmetric factor.
#include "core/vendor.cuh"
#include "svd/layouts.h"

namespace TensorKernels::detail {
namespace {

void requireConverged(const DeviceScratch<int>& info, const char* driver, GpuLab::Stream stream) {
    if (std::ranges::any_of(GpuLab::toHost(info.span(), stream),
                            [](int each) { return each != 0; })) {
        throw ConvergenceError(std::string("cuSOLVER's ") + driver + " did not converge");
    }
}

// solve(handle, matrix, info) is called for each matrix of the batch.
template <class T, class Solve>
void solveEach(const SvdJob<T>& job, const char* driver, RightFactor given, Solve solve) {
    const GpuLab::Stream stream = job.place.stream;
    const DeviceScratch<int> info(job.shape.count, stream);
    for (std::size_t i = 0; i < job.shape.count; ++i) {
        solveByColumns(job.at(i), given, [&](const ColumnMajorSvd<T>& x) {
            solve(solverHandle(stream), x, info.data() + i);
        });
    }
    requireConverged(info, driver, stream);
}

template <class Options>
auto makeOptions(cusolverStatus_t (*create)(Options**), cusolverStatus_t (*destroy)(Options*)) {
    Options* made = nullptr;
    checkVendor(create(&made), "cusolverDnCreateParams");
    return std::unique_ptr<Options, decltype(destroy)>(made, destroy);
}

} // namespace

template <class T>
void gesvd(const SvdJob<T>& job) {
    solveEach(
        job, "gesvd", RightFactor::Vt,
        [&](cusolverDnHandle_t handle, const ColumnMajorSvd<T>& x, int* info) {
            int size = 0;
            checkVendor(forType<T>(cusolverDnSgesvd_bufferSize,
                                   cusolverDnDgesvd_bufferSize)(handle, x.rows, x.columns, &size),
                        "gesvd");
            const DeviceScratch<T> work(std::size_t{job.k} + size, job.place.stream);
            checkVendor(forType<T>(cusolverDnSgesvd, cusolverDnDgesvd)(
                            handle, 'S', 'S', x.rows, x.columns, x.a, x.rows, x.s, x.u, x.rows,
                            x.right, x.columns, work.data(), size, work.data() + size, info),
                        "gesvd");
        });
}

template <class T>
void gesvdj(const SvdJob<T>& job) {
    const auto options = makeOptions(cusolverDnCreateGesvdjInfo, cusolverDnDestroyGesvdjInfo);
    solveEach(job, "gesvdj", RightFactor::V,
              [&](cusolverDnHandle_t handle, const ColumnMajorSvd<T>& x, int* info) {
                  int size = 0;
                  checkVendor(
                      forType<T>(cusolverDnSgesvdj_bufferSize, cusolverDnDgesvdj_bufferSize)(
                          handle, CUSOLVER_EIG_MODE_VECTOR, 1, x.rows, x.columns, x.a, x.rows, x.s,
                          x.u, x.rows, x.right, x.columns, &size, options.get()),
                      "gesvdj");
                  const DeviceScratch<T> work(size, job.place.stream);
                  checkVendor(forType<T>(cusolverDnSgesvdj, cusolverDnDgesvdj)(
                                  handle, CUSOLVER_EIG_MODE_VECTOR, 1, x.rows, x.columns, x.a,
                                  x.rows, x.s, x.u, x.rows, x.right, x.columns, work.data(), size,
                                  info, options.get()),
                              "gesvdj");
              });
}

template <class T>
void gesvdp(const SvdJob<T>& job) {
    const auto options = makeOptions(cusolverDnCreateParams, cusolverDnDestroyParams);
    solveEach(job, "gesvdp", RightFactor::V,
              [&](cusolverDnHandle_t handle, const ColumnMajorSvd<T>& x, int* info) {
                  const auto call = [&](auto function, auto... rest) {
                      constexpr cudaDataType type = dataTypeOf<T>;
                      checkVendor(function(handle, options.get(), CUSOLVER_EIG_MODE_VECTOR, 1,
                                           x.rows, x.columns, type, x.a, x.rows, type, x.s, type,
                                           x.u, x.rows, type, x.right, x.columns, type, rest...),
                                  "gesvdp");
                  };
                  std::size_t deviceBytes = 0;
                  std::size_t hostBytes = 0;
                  call(cusolverDnXgesvdp_bufferSize, &deviceBytes, &hostBytes);
                  const ScratchLease work(deviceBytes, job.place.stream);
                  GpuLab::HostBuffer<std::byte> hostWork(hostBytes);
                  double perturbation = 0;
                  call(cusolverDnXgesvdp, work.data(), deviceBytes, hostWork.data(), hostBytes,
                       info, &perturbation);
                  GpuLab::synchronize(job.place.stream);
              });
}

template void gesvd(const SvdJob<float>&);
template void gesvd(const SvdJob<double>&);
template void gesvdj(const SvdJob<float>&);
template void gesvdj(const SvdJob<double>&);
template void gesvdp(const SvdJob<float>&);
template void gesvdp(const SvdJob<double>&);

} // namespace TensorKernels::detail
