// The peers of the QR factorisation, beside cuSOLVER's rung.
#include "peers/cholesky_qr2.cuh"

namespace TensorKernels::Peers {
namespace {

template <class T>
class GeqrfPlan final : public Plan {
public:
    explicit GeqrfPlan(const QrJob<T>& job)
        : job_(job), a_(job.shape), tau_({job.k(), 1, job.shape.count}) {}

    void load() override { a_.assign(viewByRows(job_.a, job_.shape)); }

    void run() override {
        int badArgument = 0;
        checkVendor(forType<T>(cublasSgeqrfBatched, cublasDgeqrfBatched)(
                        blas(), a_.rows(), a_.columns(), a_.pointers(), a_.rows(), tau_.pointers(),
                        &badArgument, a_.count()),
                    "geqrfBatched");
    }

    void deliver() override { pack(a_.view().topRows(job_.k()), job_.r, Part::UpperTriangle); }

private:
    QrJob<T> job_;
    Matrices<T> a_;
    Matrices<T> tau_;
};

template <class T>
class CholeskyQrPlan final : public Plan {
public:
    CholeskyQrPlan(const QrJob<T>& job, Division division)
        : job_(job), qr_(viewByRows(job.a, job.shape), division) {}

    void load() override { qr_.load(); }
    void run() override { qr_.run(); }

    void deliver() override {
        pack(qr_.q(), job_.q);
        pack(qr_.transposeOfR().view().transposed(), job_.r);
    }

private:
    QrJob<T> job_;
    CholeskyQr2<T> qr_;
};

} // namespace

template <class T>
OwnedPlan batchedGeqrf(const QrJob<T>& job) {
    return std::make_unique<GeqrfPlan<T>>(job);
}

template <class T>
OwnedPlan choleskyQr2(const QrJob<T>& job, Division division) {
    return std::make_unique<CholeskyQrPlan<T>>(job, division);
}

template OwnedPlan batchedGeqrf(const QrJob<float>&);
template OwnedPlan batchedGeqrf(const QrJob<double>&);
template OwnedPlan choleskyQr2(const QrJob<float>&, Division);
template OwnedPlan choleskyQr2(const QrJob<double>&, Division);

} // namespace TensorKernels::Peers
