// A dimension tree on cuBLAS, with two passes over the tensor for each sweep. One product contracts
// all modes but the first two, and serves their updates. Another leaves the last two, and serves
// the rest. What is left is a matrix for each component, so an MTTKRP is a batch of products of a
// matrix and a vector. Of three modes the middle one can go with either pass, and the cheaper is
// taken.
#include <deque>

#include "core/call.h"
#include "peers/matrices.cuh"

namespace TensorKernels::Peers {
namespace {

template <class T>
class TwoPassCpPlan final : public Plan {
public:
    TwoPassCpPlan(const GpuTensor<T>& x, const std::vector<Tensor<T>>& start, unsigned sweeps,
                  CpModel<T>& result)
        : x_(x), start_(start), sweeps_(sweeps), result_(result) {
        for (const std::size_t size : x.shape) {
            factors_.emplace_back(MatrixShape{size, rank_});
            grams_.emplace_back(MatrixShape{rank_, rank_});
        }
    }

    void load() override {
        for (std::size_t mode = 0; mode < modes_; ++mode) {
            detail::Workspace<T> values(start_[mode].values, gpu);
            factors_[mode].assign(viewByRows<T>(values.data(), {x_.shape[mode], rank_}));
            renewGram(mode);
        }
    }

    void run() override {
        const std::size_t entries = detail::productOf(x_.shape);
        const std::size_t front = x_.shape[0] * x_.shape[1];
        const std::size_t back = x_.shape[modes_ - 2] * x_.shape[modes_ - 1];
        const bool firstGoesAlone = modes_ == 3 && back < front;
        T* const left = left_.get(std::max(front, back) * rank_);
        for (unsigned sweep = 0; sweep < sweeps_; ++sweep) {
            if (firstGoesAlone) {
                multiply(viewByRows(x_.values, {x_.shape[0], back}), khatriRaoOfTwo(1),
                         factors_[0].data());
                solve(0);
            } else {
                multiply(viewByRows(x_.values, {front, entries / front}), khatriRao(2), left);
                update(0, left, 0);
                update(1, left, 0);
            }
            multiply(View<T>{x_.values, back, entries / back}, khatriRao(0), left);
            for (std::size_t mode = firstGoesAlone ? 1 : 2; mode < modes_; ++mode) {
                update(mode, left, modes_ - 2);
            }
        }
    }

    void deliver() override {
        result_ = {std::vector<T>(rank_, 1), {}};
        for (const Matrices<T>& factor : factors_) {
            result_.factors.push_back(toHost(factor.view()));
        }
    }

private:
    // A factor's columns, as a batch of vectors.
    View<T> columnsOf(std::size_t mode) const {
        return {factors_[mode].data(), x_.shape[mode], 1, rank_};
    }

    // Of the factors that a pass contracts: that one alone, or with four modes the next too.
    View<T> khatriRao(std::size_t mode) {
        return modes_ == 3 ? factors_[mode].view() : khatriRaoOfTwo(mode);
    }

    View<T> khatriRaoOfTwo(std::size_t mode) {
        const std::size_t rows = x_.shape[mode] * x_.shape[mode + 1];
        T* const product = khatriRao_.get(rows * rank_);
        multiply(columnsOf(mode + 1), columnsOf(mode).transposed(), product);
        return {product, rows, rank_};
    }

    // `left` still has the modes `pair` and `pair + 1`, of which `mode` is one.
    void update(std::size_t mode, const T* left, std::size_t pair) {
        const auto slow = static_cast<int>(x_.shape[pair]);
        const auto fast = static_cast<int>(x_.shape[pair + 1]);
        const Matrices<T>& other = factors_[mode == pair ? pair + 1 : pair];
        Matrices<T>& own = factors_[mode];
        const T one = 1;
        const T zero = 0;
        checkVendor(forType<T>(cublasSgemvStridedBatched, cublasDgemvStridedBatched)(
                        blas(), mode == pair ? CUBLAS_OP_T : CUBLAS_OP_N, fast, slow, &one, left,
                        fast, 1LL * fast * slow, other.data(), 1, other.rows(), &zero, own.data(),
                        1, own.rows(), own.columns()),
                    "gemvStridedBatched");
        solve(mode);
    }

    // The factor holds its MTTKRP.
    void solve(std::size_t mode) {
        Matrices<T>& own = factors_[mode];
        multiplyOtherGrams(mode);
        normal_.factor();
        normal_.divide(own, CUBLAS_OP_T);
        normal_.divide(own, CUBLAS_OP_N);
        renewGram(mode);
    }

    // Entry by entry, which for cuBLAS is a diagonal matrix times one long column.
    void multiplyOtherGrams(std::size_t mode) {
        const auto entries = static_cast<int>(rank_ * rank_);
        const T* product = grams_[(mode + 1) % modes_].data();
        for (std::size_t ahead = 2; ahead < modes_; ++ahead, product = normal_.data()) {
            checkVendor(forType<T>(cublasSdgmm, cublasDdgmm)(
                            blas(), CUBLAS_SIDE_LEFT, entries, 1, product, entries,
                            grams_[(mode + ahead) % modes_].data(), 1, normal_.data(), entries),
                        "dgmm");
        }
    }

    void renewGram(std::size_t mode) {
        multiply(factors_[mode].view().transposed(), factors_[mode].view(), grams_[mode].data());
    }

    GpuTensor<T> x_;
    std::vector<Tensor<T>> start_;
    unsigned sweeps_;
    CpModel<T>& result_;
    std::size_t modes_ = start_.size();
    std::size_t rank_ = start_.front().shape[1];
    std::deque<Matrices<T>> factors_;
    std::deque<Matrices<T>> grams_;
    CholeskyFactors<T> normal_{rank_, 1};
    detail::GrowingWorkspace<T> left_{gpu};
    detail::GrowingWorkspace<T> khatriRao_{gpu};
};

} // namespace

template <class T>
OwnedPlan twoPassCp(const GpuTensor<T>& x, const std::vector<Tensor<T>>& start, unsigned sweeps,
                    CpModel<T>& result) {
    return std::make_unique<TwoPassCpPlan<T>>(x, start, sweeps, result);
}

template OwnedPlan twoPassCp(const GpuTensor<float>&, const std::vector<Tensor<float>>&, unsigned,
                             CpModel<float>&);
template OwnedPlan twoPassCp(const GpuTensor<double>&, const std::vector<Tensor<double>>&, unsigned,
                             CpModel<double>&);

} // namespace TensorKernels::Peers
