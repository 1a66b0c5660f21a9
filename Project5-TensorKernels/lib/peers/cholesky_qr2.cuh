// CholeskyQR2 (Fukaya and others, 2014). The Cholesky factor of At A is R, and Q is A inv(R). That
// Q is only roughly orthogonal, so the same is done to it again.
#pragma once

#include "peers/matrices.cuh"

namespace TensorKernels::Peers {

template <class T>
class CholeskyQr2 {
public:
    CholeskyQr2(const View<T>& a, Division division)
        : a_(a), division_(division), q_({a.rows, a.columns, a.count}),
          other_({division == Division::Inverse ? a.rows : 0, a.columns, a.count}),
          first_(a.columns, a.count), second_(a.columns, a.count),
          small_({a.columns, a.columns, a.count}), identity_(identities(a), gpu) {}

    void load() { q_.assign(a_); }

    void run() {
        Matrices<T>& halfway = division_ == Division::Inverse ? other_ : q_;
        pass(q_, first_, halfway);
        pass(halfway, second_, q_);
        for (const Matrices<T>* lower : {&first_, &second_}) {
            pack(lower->view().transposed(), lower->data(), Part::UpperTriangle);
        }
        multiply(first_.view(), second_.view(), small_.data());
    }

    View<T> q() const { return q_.view(); }
    Matrices<T>& transposeOfR() { return small_; }

private:
    static std::vector<T> identities(const View<T>& a) {
        std::vector<T> values(a.count * a.columns * a.columns);
        for (std::size_t line = 0; line < a.count * a.columns; ++line) {
            values[line * a.columns + line % a.columns] = 1;
        }
        return values;
    }

    void pass(Matrices<T>& from, CholeskyFactors<T>& lower, Matrices<T>& to) {
        multiply(from.view().transposed(), from.view(), lower.data());
        lower.factor();
        if (division_ == Division::Solve) {
            lower.divide(from, CUBLAS_OP_T);
            return;
        }
        GpuLab::detail::copyDeviceBytes(identity_.data(), small_.data(),
                                        a_.count * a_.columns * a_.columns * sizeof(T), nullptr);
        lower.divide(small_, CUBLAS_OP_T);
        multiply(from.view(), small_.view(), to.data());
    }

    View<T> a_;
    Division division_;
    Matrices<T> q_;
    Matrices<T> other_;
    CholeskyFactors<T> first_;
    CholeskyFactors<T> second_;
    Matrices<T> small_;
    detail::Workspace<T> identity_;
};

} // namespace TensorKernels::Peers
