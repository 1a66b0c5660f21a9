// Tucker by Gram matrices and their eigenvectors. Each step shrinks the first mode and leaves it
// last, so every unfolding is the tensor as it lies, and the core ends with its modes in order.
#include <deque>

#include "core/call.h"
#include "peers/gram_eigenvectors.cuh"

namespace TensorKernels::Peers {
namespace {

template <class T>
class GramTuckerPlan final : public Plan {
public:
    GramTuckerPlan(const GpuTensor<T>& x, const Shape& ranks, TuckerModel<T>& result)
        : x_(x), ranks_(ranks), result_(result) {
        std::size_t entries = detail::productOf(x.shape);
        for (std::size_t mode = 0; mode < ranks.size(); ++mode) {
            const std::size_t fibres = entries / x.shape[mode];
            eigen_.emplace_back(x.shape[mode], 1, Eigensolver::DivideAndConquer);
            shrunk_.emplace_back(MatrixShape{ranks[mode], fibres});
            entries = fibres * ranks[mode];
        }
    }

    void run() override {
        const T* core = x_.values;
        for (std::size_t mode = 0; mode < x_.shape.size(); ++mode) {
            const View<T> fibresAsRows{core, shrunk_[mode].view().columns, x_.shape[mode]};
            eigen_[mode].find(fibresAsRows);
            multiply(factor(mode).transposed(), fibresAsRows.transposed(), shrunk_[mode].data());
            core = shrunk_[mode].data();
        }
    }

    void deliver() override {
        result_ = {{ranks_, detail::fetch(shrunk_.back().data(), detail::productOf(ranks_), gpu)},
                   {}};
        for (std::size_t mode = 0; mode < ranks_.size(); ++mode) {
            result_.factors.push_back(toHost(factor(mode)));
        }
    }

private:
    View<T> factor(std::size_t mode) const {
        const std::size_t size = x_.shape[mode];
        return {eigen_[mode].vectors().data() + (size - ranks_[mode]) * size, size, ranks_[mode]};
    }

    GpuTensor<T> x_;
    Shape ranks_;
    TuckerModel<T>& result_;
    std::deque<GramEigenvectors<T>> eigen_;
    std::deque<Matrices<T>> shrunk_;
};

} // namespace

template <class T>
OwnedPlan gramTucker(const GpuTensor<T>& x, const Shape& ranks, TuckerModel<T>& result) {
    return std::make_unique<GramTuckerPlan<T>>(x, ranks, result);
}

template OwnedPlan gramTucker(const GpuTensor<float>&, const Shape&, TuckerModel<float>&);
template OwnedPlan gramTucker(const GpuTensor<double>&, const Shape&, TuckerModel<double>&);

} // namespace TensorKernels::Peers
