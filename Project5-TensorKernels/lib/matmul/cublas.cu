// cuBLAS has a hand-scheduled kernel for each shape, and uses the tensor cores for doubles. It
// stores by columns, so it sees each of our matrices transposed, and is asked for Ct = Bt At.
#include "core/products.h"
#include "core/vendor.cuh"
#include "matmul/rungs.h"

namespace TensorKernels::detail {
namespace {

template <class T>
void gemm(const MatmulJob<T>& job, cublasComputeType_t computeType) {
    const ProductShape& shape = job.shape;
    const auto n = static_cast<int>(shape.n);
    const T one = 1;
    const T zero = 0;
    checkVendor(cublasGemmEx(blasHandle(job.place.stream),
                             shape.transposeB ? CUBLAS_OP_T : CUBLAS_OP_N,
                             shape.transposeA ? CUBLAS_OP_T : CUBLAS_OP_N, n,
                             static_cast<int>(shape.m), static_cast<int>(shape.k), &one, job.b,
                             dataTypeOf<T>, static_cast<int>(job.pitchOfB()), job.a, dataTypeOf<T>,
                             static_cast<int>(job.pitchOfA()), &zero, job.c, dataTypeOf<T>, n,
                             computeType, CUBLAS_GEMM_DEFAULT),
                "cublasGemmEx");
}

} // namespace

template <class T>
void cublasMatmul(const MatmulJob<T>& job) {
    gemm(job, computeTypeOf<T>);
}

void cublasTf32Matmul(const MatmulJob<float>& job) {
    gemm(job, CUBLAS_COMPUTE_32F_FAST_TF32);
}

template <class T>
void multiplyEachByCublas(const Products<T>& products, GpuLab::Stream stream) {
    const auto& [a, b, c, shape, count, alpha, beta] = products;
    checkVendor(forType<T>(cublasSgemmStridedBatched, cublasDgemmStridedBatched)(
                    blasHandle(stream), shape.transposeB ? CUBLAS_OP_T : CUBLAS_OP_N,
                    shape.transposeA ? CUBLAS_OP_T : CUBLAS_OP_N, static_cast<int>(shape.n),
                    static_cast<int>(shape.m), static_cast<int>(shape.k), &alpha, b.data,
                    static_cast<int>(b.pitch), static_cast<long long>(b.stride), a.data,
                    static_cast<int>(a.pitch), static_cast<long long>(a.stride), &beta, c.data,
                    static_cast<int>(c.pitch), static_cast<long long>(c.stride),
                    static_cast<int>(count)),
                "cublasGemmStridedBatched");
}

template void multiplyEachByCublas(const Products<float>&, GpuLab::Stream);
template void multiplyEachByCublas(const Products<double>&, GpuLab::Stream);
template void cublasMatmul(const MatmulJob<float>&);
template void cublasMatmul(const MatmulJob<double>&);

} // namespace TensorKernels::detail
