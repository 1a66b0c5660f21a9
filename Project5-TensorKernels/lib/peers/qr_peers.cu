// The peers of the QR factorisation, beside cuSOLVER's rung.
#include "peers/cholesky_qr2.cuh"

namespace TensorKernels::Peers {
namespace {

template <class T>
void factorByGeqrf(Matrices<T>& a, Matrices<T>& tau) {
    int badArgument = 0;
    checkVendor(forType<T>(cublasSgeqrfBatched,
                           cublasDgeqrfBatched)(blas(), a.rows(), a.columns(), a.pointers(),
                                                a.rows(), tau.pointers(), &badArgument, a.count()),
                "geqrfBatched");
}

template <class T>
class GeqrfPlan final : public Plan {
public:
    explicit GeqrfPlan(const QrJob<T>& job)
        : job_(job), a_(job.shape), tau_({job.k(), 1, job.shape.count}) {}

    void load() override { a_.assign(viewByRows(job_.a, job_.shape)); }
    void run() override { factorByGeqrf(a_, tau_); }
    void deliver() override { pack(a_.view().topRows(job_.k()), job_.r, Part::UpperTriangle); }

private:
    QrJob<T> job_;
    Matrices<T> a_;
    Matrices<T> tau_;
};

template <class T>
class GeqrfWithQPlan final : public Plan {
public:
    explicit GeqrfWithQPlan(const QrJob<T>& job) : job_(job) {}

    void load() override { both_.assign(viewByRows<T>(given_.data(), shape_)); }
    void run() override { factorByGeqrf(both_, tau_); }

    void deliver() override {
        const auto [rows, columns, count] = job_.shape;
        pack(both_.view().someColumns(0, columns), job_.r, Part::UpperTriangle);
        pack(both_.view().someColumns(columns, rows).transposed(), job_.q);
    }

private:
    std::vector<T> besideIdentity() const {
        const auto [rows, columns, count] = job_.shape;
        const std::vector<T> a = detail::fetch(job_.a, count * rows * columns, gpu);
        std::vector<T> both(count * rows * shape_.columns);
        for (std::size_t line = 0; line < count * rows; ++line) {
            std::copy_n(&a[line * columns], columns, &both[line * shape_.columns]);
            both[line * shape_.columns + columns + line % rows] = 1;
        }
        return both;
    }

    QrJob<T> job_;
    MatrixShape shape_{job_.shape.rows, job_.shape.columns + job_.shape.rows, job_.shape.count};
    detail::Workspace<T> given_{besideIdentity(), gpu};
    Matrices<T> both_{shape_};
    Matrices<T> tau_{{shape_.rows, 1, shape_.count}};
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
OwnedPlan batchedGeqrfWithQ(const QrJob<T>& job) {
    return std::make_unique<GeqrfWithQPlan<T>>(job);
}

template <class T>
OwnedPlan choleskyQr2(const QrJob<T>& job, Division division) {
    return std::make_unique<CholeskyQrPlan<T>>(job, division);
}

template OwnedPlan batchedGeqrf(const QrJob<float>&);
template OwnedPlan batchedGeqrf(const QrJob<double>&);
template OwnedPlan batchedGeqrfWithQ(const QrJob<float>&);
template OwnedPlan batchedGeqrfWithQ(const QrJob<double>&);
template OwnedPlan choleskyQr2(const QrJob<float>&, Division);
template OwnedPlan choleskyQr2(const QrJob<double>&, Division);

} // namespace TensorKernels::Peers
