// The eigenvectors of At A, which are the right singular vectors of A, by one of cuSOLVER's
// solvers.
#pragma once

#include "peers/matrices.cuh"

namespace TensorKernels::Peers {

/// One of cuSOLVER's objects of options.
template <class Options>
class SolverOptions {
public:
    SolverOptions(cusolverStatus_t (*create)(Options**), cusolverStatus_t (*destroy)(Options*))
        : options_(nullptr, destroy) {
        Options* made = nullptr;
        checkVendor(create(&made), "creating cuSOLVER's options");
        options_.reset(made);
    }

    Options* get() const { return options_.get(); }

private:
    std::unique_ptr<Options, cusolverStatus_t (*)(Options*)> options_;
};

template <class T>
class GramEigenvectors {
public:
    GramEigenvectors(std::size_t size, std::size_t count, Eigensolver choice)
        : choice_(choice), vectors_({size, size, count}), values_({1, size, count}),
          info_(count, nullptr) {}

    void find(const View<T>& a) {
        multiply(a.transposed(), a, vectors_.data());
        choice_ == Eigensolver::Jacobi ? byJacobi() : byDivideAndConquer();
    }

    /// Both from the lowest eigenvalue up.
    const Matrices<T>& vectors() const { return vectors_; }
    const Matrices<T>& values() const { return values_; }

private:
    template <class Function, class... Rest>
    void call(Function function, Rest... rest) {
        checkVendor(function(solver(), CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER,
                             vectors_.rows(), vectors_.data(), vectors_.rows(), values_.data(),
                             rest...),
                    "syevd or syevjBatched");
    }

    void byJacobi() {
        if (words_ == 0) {
            call(forType<T>(cusolverDnSsyevjBatched_bufferSize, cusolverDnDsyevjBatched_bufferSize),
                 &words_, jacobi_.get(), vectors_.count());
        }
        call(forType<T>(cusolverDnSsyevjBatched, cusolverDnDsyevjBatched), work_.get(words_),
             words_, info_.data(), jacobi_.get(), vectors_.count());
    }

#if CUSOLVER_VERSION >= 11701
    void byDivideAndConquer() {
        const auto callWide = [&](auto function, auto... rest) {
            constexpr cudaDataType type = detail::dataTypeOf<T>;
            checkVendor(function(solver(), options_.get(), CUSOLVER_EIG_MODE_VECTOR,
                                 CUBLAS_FILL_MODE_LOWER, vectors_.rows(), type, vectors_.data(),
                                 vectors_.rows(), type, values_.data(), type, rest...,
                                 vectors_.count()),
                        "XsyevBatched");
        };
        if (bytes_ == 0) {
            std::size_t hostBytes = 0;
            callWide(cusolverDnXsyevBatched_bufferSize, &bytes_, &hostBytes);
            hostWork_.resize(hostBytes);
        }
        callWide(cusolverDnXsyevBatched, work_.get(bytes_ / sizeof(T) + 1), bytes_,
                 hostWork_.data(), hostWork_.size(), info_.data());
    }
#else
    void byDivideAndConquer() {
        if (vectors_.count() > 1) {
            return byJacobi();
        }
        if (words_ == 0) {
            call(forType<T>(cusolverDnSsyevd_bufferSize, cusolverDnDsyevd_bufferSize), &words_);
        }
        call(forType<T>(cusolverDnSsyevd, cusolverDnDsyevd), work_.get(words_), words_,
             info_.data());
    }
#endif

    Eigensolver choice_;
    Matrices<T> vectors_;
    Matrices<T> values_;
    DeviceScratch<int> info_;
    SolverOptions<syevjInfo> jacobi_{cusolverDnCreateSyevjInfo, cusolverDnDestroySyevjInfo};
    SolverOptions<cusolverDnParams> options_{cusolverDnCreateParams, cusolverDnDestroyParams};
    detail::GrowingWorkspace<T> work_{gpu};
    std::vector<std::byte> hostWork_;
    int words_ = 0; // The first call asks for the size of its workspace.
    std::size_t bytes_ = 0;
};

} // namespace TensorKernels::Peers
