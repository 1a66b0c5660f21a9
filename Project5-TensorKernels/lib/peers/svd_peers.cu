// The peers of the SVD, beside cuSOLVER's rungs. Each factors a tall matrix: A, or its transpose.
#include <gpulab/detail/launch.cuh>

#include "peers/cholesky_qr2.cuh"
#include "peers/gram_eigenvectors.cuh"

namespace TensorKernels::Peers {
namespace {

template <class T>
View<T> tallOf(const SvdJob<T>& job) {
    const View<T> a = viewByRows(job.a, job.shape);
    return a.rows >= a.columns ? a : a.transposed();
}

template <class T>
MatrixShape shapeOf(const View<T>& view) {
    return {view.rows, view.columns, view.count};
}

// The singular vectors of tallOf(job).
template <class T>
void deliverVectors(const SvdJob<T>& job, const View<T>& left, const View<T>& right) {
    const bool isTall = job.shape.rows >= job.shape.columns;
    pack(isTall ? left : right, job.u);
    pack((isTall ? right : left).transposed(), job.vt);
}

template <class T>
class BatchedJacobi {
public:
    explicit BatchedJacobi(MatrixShape shape)
        : left_({shape.rows, shape.rows, shape.count}),
          right_({shape.columns, shape.columns, shape.count}), info_(shape.count, nullptr) {}

    void solve(Matrices<T>& a, T* values) {
        const auto call = [&](auto function, auto... rest) {
            checkVendor(function(solver(), CUSOLVER_EIG_MODE_VECTOR, a.rows(), a.columns(),
                                 a.data(), a.rows(), values, left_.data(), a.rows(), right_.data(),
                                 a.columns(), rest..., options_.get(), a.count()),
                        "gesvdjBatched");
        };
        if (words_ == 0) {
            call(forType<T>(cusolverDnSgesvdjBatched_bufferSize,
                            cusolverDnDgesvdjBatched_bufferSize),
                 &words_);
        }
        call(forType<T>(cusolverDnSgesvdjBatched, cusolverDnDgesvdjBatched), work_.get(words_),
             words_, info_.data());
    }

    View<T> left() const { return left_.view().someColumns(0, right().columns); }
    View<T> right() const { return right_.view(); }

private:
    Matrices<T> left_;
    Matrices<T> right_;
    DeviceScratch<int> info_;
    SolverOptions<gesvdjInfo> options_{cusolverDnCreateGesvdjInfo, cusolverDnDestroyGesvdjInfo};
    detail::GrowingWorkspace<T> work_{gpu};
    int words_ = 0;
};

template <class T>
class GesvdjPlan final : public Plan {
public:
    explicit GesvdjPlan(const SvdJob<T>& job) : job_(job) {}

    void load() override { a_.assign(tallOf(job_)); }
    void run() override { jacobi_.solve(a_, job_.s); }
    void deliver() override { deliverVectors(job_, jacobi_.left(), jacobi_.right()); }

private:
    SvdJob<T> job_;
    Matrices<T> a_{shapeOf(tallOf(job_))};
    BatchedJacobi<T> jacobi_{shapeOf(tallOf(job_))};
};

// With A = Q R and R = U S Vt, the left vectors are Q U.
template <class T>
class CholeskySvdPlan final : public Plan {
public:
    CholeskySvdPlan(const SvdJob<T>& job, Division division)
        : job_(job), qr_(tallOf(job), division) {}

    void load() override { qr_.load(); }

    void run() override {
        qr_.run();
        Matrices<T>& rt = qr_.transposeOfR();
        if (job_.k <= mostBatchedJacobiSide) {
            jacobi_.solve(rt, job_.s);
            multiply(qr_.q(), jacobi_.right(), left_.data());
            return;
        }
        constexpr std::size_t mostForJacobi = 128; // Beyond it the polar decomposition is faster.
        (job_.k <= mostForJacobi
             ? detail::gesvdj<T>
             : detail::gesvdp<T>)({rt.data(), ut_.data(), job_.s, v_.data(), square_, 0, gpu});
        multiply(qr_.q(), ut_.view().transposed(), left_.data());
    }

    void deliver() override {
        deliverVectors(job_, left_.view(),
                       job_.k <= mostBatchedJacobiSide ? jacobi_.left() : v_.view());
    }

private:
    SvdJob<T> job_;
    CholeskyQr2<T> qr_;
    MatrixShape square_{job_.k, job_.k, job_.shape.count};
    BatchedJacobi<T> jacobi_{square_};
    Matrices<T> ut_{square_};
    Matrices<T> v_{square_};
    Matrices<T> left_{shapeOf(tallOf(job_))};
};

template <class T>
class GesvdaPlan final : public Plan {
public:
    explicit GesvdaPlan(const SvdJob<T>& job) : job_(job) {
        a_.assign(tallOf(job));
        call(forType<T>(cusolverDnSgesvdaStridedBatched_bufferSize,
                        cusolverDnDgesvdaStridedBatched_bufferSize),
             &words_);
    }

    void run() override {
        double* const noResiduals = nullptr;
        call(forType<T>(cusolverDnSgesvdaStridedBatched, cusolverDnDgesvdaStridedBatched),
             work_.get(words_), words_, info_.data(), noResiduals);
    }

    void deliver() override { deliverVectors(job_, left_.view(), right_.view()); }

private:
    template <class Function, class... Rest>
    void call(Function function, Rest... rest) {
        const int m = a_.rows();
        const int n = a_.columns();
        checkVendor(function(solver(), CUSOLVER_EIG_MODE_VECTOR, n, m, n, a_.data(), m, 1LL * m * n,
                             job_.s, n, left_.data(), m, 1LL * m * n, right_.data(), n, 1LL * n * n,
                             rest..., a_.count()),
                    "gesvda");
    }

    SvdJob<T> job_;
    Matrices<T> a_{shapeOf(tallOf(job_))};
    Matrices<T> left_{shapeOf(tallOf(job_))};
    Matrices<T> right_{{job_.k, job_.k, job_.shape.count}};
    DeviceScratch<int> info_{job_.shape.count, nullptr};
    detail::GrowingWorkspace<T> work_{gpu};
    int words_ = 0;
};

// A thread for each entry of the k x k matrices V.
template <class T>
__global__ void divideByRoots(const T* v, const T* squares, unsigned k, std::size_t entries,
                              T* quotients, T* roots) {
    const std::size_t place = GpuLab::detail::globalThread();
    if (place < entries) {
        const T root = sqrt(squares[place / k]);
        quotients[place] = v[place] / root;
        roots[place / k] = root;
    }
}

// The singular values are the roots of the eigenvalues of At A, and U is A V inv(S).
template <class T>
class GramSvdPlan final : public Plan {
public:
    GramSvdPlan(const SvdJob<T>& job, Eigensolver choice)
        : job_(job), eigen_(job.k, job.shape.count, choice) {
        a_.assign(tallOf(job));
    }

    void run() override {
        eigen_.find(a_.view());
        constexpr unsigned threads = 256;
        const std::size_t entries = job_.shape.count * job_.k * job_.k;
        divideByRoots<<<GpuLab::detail::blocksFor(entries, threads), threads>>>(
            eigen_.vectors().data(), eigen_.values().data(), static_cast<unsigned>(job_.k), entries,
            quotients_.data(), roots_.data());
        GpuLab::checkLaunch("divideByRoots");
        multiply(a_.view(), quotients_.view(), left_.data());
    }

    void deliver() override {
        pack(roots_.view().lastColumnFirst(), job_.s);
        deliverVectors(job_, left_.view().lastColumnFirst(),
                       eigen_.vectors().view().lastColumnFirst());
    }

private:
    SvdJob<T> job_;
    GramEigenvectors<T> eigen_;
    Matrices<T> a_{shapeOf(tallOf(job_))};
    Matrices<T> left_{shapeOf(tallOf(job_))};
    Matrices<T> quotients_{{job_.k, job_.k, job_.shape.count}};
    Matrices<T> roots_{{1, job_.k, job_.shape.count}};
};

} // namespace

template <class T>
OwnedPlan batchedGesvdj(const SvdJob<T>& job) {
    return std::make_unique<GesvdjPlan<T>>(job);
}

template <class T>
OwnedPlan choleskyQr2Svd(const SvdJob<T>& job, Division division) {
    return std::make_unique<CholeskySvdPlan<T>>(job, division);
}

template <class T>
OwnedPlan gesvda(const SvdJob<T>& job) {
    return std::make_unique<GesvdaPlan<T>>(job);
}

template <class T>
OwnedPlan gramSvd(const SvdJob<T>& job, Eigensolver choice) {
    return std::make_unique<GramSvdPlan<T>>(job, choice);
}

template OwnedPlan batchedGesvdj(const SvdJob<float>&);
template OwnedPlan batchedGesvdj(const SvdJob<double>&);
template OwnedPlan choleskyQr2Svd(const SvdJob<float>&, Division);
template OwnedPlan choleskyQr2Svd(const SvdJob<double>&, Division);
template OwnedPlan gesvda(const SvdJob<float>&);
template OwnedPlan gesvda(const SvdJob<double>&);
template OwnedPlan gramSvd(const SvdJob<float>&, Eigensolver);
template OwnedPlan gramSvd(const SvdJob<double>&, Eigensolver);

} // namespace TensorKernels::Peers
