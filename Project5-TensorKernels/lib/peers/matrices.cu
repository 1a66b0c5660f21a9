#include "peers/matrices.cuh"

#include <gpulab/detail/launch.cuh>

namespace TensorKernels::Peers {
namespace {

template <class T>
__global__ void packEntries(View<T> from, T* to, Part part) {
    const std::size_t place = GpuLab::detail::globalThread();
    const std::size_t line = place / from.columns;
    const auto j = static_cast<std::ptrdiff_t>(place % from.columns);
    const auto i = static_cast<std::ptrdiff_t>(line % from.rows);
    const auto matrix = static_cast<std::ptrdiff_t>(line / from.rows);
    if (line < from.count * from.rows) {
        to[place] =
            part == Part::UpperTriangle && j < i
                ? 0
                : from.first[matrix * from.matrixStep + i * from.rowStep + j * from.columnStep];
    }
}

template <class T>
cublasOperation_t operationOf(const View<T>& view) {
    return view.isByRows ? CUBLAS_OP_T : CUBLAS_OP_N;
}

template <class T>
int pitchOf(const View<T>& view) {
    return static_cast<int>(view.isByRows ? view.rowStep : view.columnStep);
}

} // namespace

template <class T>
void pack(const View<T>& from, T* to, Part part) {
    constexpr unsigned threads = 256;
    const std::size_t entries = from.count * from.rows * from.columns;
    packEntries<<<GpuLab::detail::blocksFor(entries, threads), threads>>>(from, to, part);
    GpuLab::checkLaunch("packEntries");
}

template <class T>
void multiply(const View<T>& a, const View<T>& b, T* product) {
    const auto m = static_cast<int>(a.rows);
    const auto n = static_cast<int>(b.columns);
    const auto k = static_cast<int>(a.columns);
    const T one = 1;
    const T zero = 0;
    checkVendor(a.count == 1 ? forType<T>(cublasSgemm, cublasDgemm)(
                                   blas(), operationOf(a), operationOf(b), m, n, k, &one, a.first,
                                   pitchOf(a), b.first, pitchOf(b), &zero, product, m)
                             : forType<T>(cublasSgemmStridedBatched, cublasDgemmStridedBatched)(
                                   blas(), operationOf(a), operationOf(b), m, n, k, &one, a.first,
                                   pitchOf(a), a.matrixStep, b.first, pitchOf(b), b.matrixStep,
                                   &zero, product, m, 1LL * m * n, static_cast<int>(a.count)),
                "gemm");
}

template <class T>
CholeskyFactors<T>::CholeskyFactors(std::size_t size, std::size_t count)
    : Matrices<T>({size, size, count}), info_(count, nullptr) {
    checkVendor(
        forType<T>(cusolverDnSpotrf_bufferSize, cusolverDnDpotrf_bufferSize)(
            solver(), CUBLAS_FILL_MODE_LOWER, this->rows(), this->data(), this->rows(), &words_),
        "potrf");
}

template <class T>
void CholeskyFactors<T>::factor() {
    const int n = this->rows();
    checkVendor(this->count() == 1 ? forType<T>(cusolverDnSpotrf, cusolverDnDpotrf)(
                                         solver(), CUBLAS_FILL_MODE_LOWER, n, this->data(), n,
                                         work_.get(words_), words_, info_.data())
                                   : forType<T>(cusolverDnSpotrfBatched, cusolverDnDpotrfBatched)(
                                         solver(), CUBLAS_FILL_MODE_LOWER, n, this->pointers(), n,
                                         info_.data(), this->count()),
                "potrf");
}

template <class T>
void CholeskyFactors<T>::divide(Matrices<T>& b, cublasOperation_t operation) {
    const T one = 1;
    const auto call = [&](auto function, auto lower, auto other, auto... count) {
        checkVendor(function(blas(), CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_LOWER, operation,
                             CUBLAS_DIAG_NON_UNIT, b.rows(), b.columns(), &one, lower, b.columns(),
                             other, b.rows(), count...),
                    "trsm");
    };
    if (b.count() == 1) {
        call(forType<T>(cublasStrsm, cublasDtrsm), this->data(), b.data());
    } else {
        call(forType<T>(cublasStrsmBatched, cublasDtrsmBatched), this->pointers(), b.pointers(),
             b.count());
    }
}

template void pack(const View<float>&, float*, Part);
template void pack(const View<double>&, double*, Part);
template void multiply(const View<float>&, const View<float>&, float*);
template void multiply(const View<double>&, const View<double>&, double*);
template class CholeskyFactors<float>;
template class CholeskyFactors<double>;

} // namespace TensorKernels::Peers
