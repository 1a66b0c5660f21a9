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
    GramTuckerPlan(const GpuTensor<T>& x, std::size_t rank, Eigensolver choice,
                   TuckerModel<T>& result)
        : x_(x), rank_(rank), result_(result) {
        std::size_t entries = detail::productOf(x.shape);
        for (const std::size_t size : x.shape) {
            eigen_.emplace_back(size, 1, choice);
            shrunk_.emplace_back(MatrixShape{rank, entries / size});
            entries = entries / size * rank;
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
        const Shape ranks(x_.shape.size(), rank_);
        result_ = {{ranks, detail::fetch(shrunk_.back().data(), detail::productOf(ranks), gpu)},
                   {}};
        for (std::size_t mode = 0; mode < ranks.size(); ++mode) {
            result_.factors.push_back(toHost(factor(mode)));
        }
    }

private:
    View<T> factor(std::size_t mode) const {
        const std::size_t size = x_.shape[mode];
        return {eigen_[mode].vectors().data() + (size - rank_) * size, size, rank_};
    }

    GpuTensor<T> x_;
    std::size_t rank_;
    TuckerModel<T>& result_;
    std::deque<GramEigenvectors<T>> eigen_;
    std::deque<Matrices<T>> shrunk_;
};

} // namespace

template <class T>
OwnedPlan gramTucker(const GpuTensor<T>& x, std::size_t rank, Eigensolver choice,
                     TuckerModel<T>& result) {
    return std::make_unique<GramTuckerPlan<T>>(x, rank, choice, result);
}

template OwnedPlan gramTucker(const GpuTensor<float>&, std::size_t, Eigensolver,
                              TuckerModel<float>&);
template OwnedPlan gramTucker(const GpuTensor<double>&, std::size_t, Eigensolver,
                              TuckerModel<double>&);

} // namespace TensorKernels::Peers
