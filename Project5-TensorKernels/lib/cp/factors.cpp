#include "cp/factors.h"

#include <numeric>

#include "cp/non_negative.h"

namespace TensorKernels::detail {
namespace {

// Gives each column length 1, and writes the Gram matrix that they then have.
template <class T>
void normalise(Tensor<T>& factor, double* gram) {
    const std::size_t rank = factor.shape[1];
    const std::vector<double> values(factor.values.begin(), factor.values.end());
    gramOfFibres(values.data(), {factor.shape[0], rank, 1}, gram, {});
    std::vector<double> scales(rank);
    for (std::size_t r = 0; r < rank; ++r) {
        scales[r] = normaliserOf(gram[r * rank + r]);
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
        factor.values[i] = static_cast<T>(values[i] * scales[i % rank]);
    }
    mirrorScaled(gram, scales, gram);
}

// Column `r`, signed so that its sum is not negative if it is free to be. A column of zeros, which
// goes with a weight of 0, becomes a constant one. Returns the sign.
template <class T>
T copyColumn(const std::vector<T>& from, std::size_t r, std::optional<T> sign, Tensor<T>& to,
             std::size_t place) {
    const std::size_t rows = to.shape[0];
    const std::size_t rank = to.shape[1];
    double sum = 0;
    bool isZero = true;
    for (std::size_t i = 0; i < rows; ++i) {
        sum += from[i * rank + r];
        isZero = isZero && from[i * rank + r] == 0;
    }
    const T chosen = sign.value_or(sum < 0 ? -1 : 1);
    for (std::size_t i = 0; i < rows; ++i) {
        to.values[i * rank + place] =
            isZero ? static_cast<T>(1 / std::sqrt(rows)) : chosen * from[i * rank + r];
    }
    return chosen;
}

} // namespace

template <class T>
Factors<T>::Factors(const std::vector<Tensor<T>>& start, Place place, double floor)
    : rank_(start.front().shape[1]), place_(place), floor_(floor), weights_(rank_, place),
      grams_(start.size() * rank_ * rank_, place), effects_(start.size(), place) {
    for (const Tensor<T>& factor : start) {
        factors_.emplace_back(factor.values.size(), place);
        shape_.push_back(factor.shape[0]);
    }
    restart(start);
}

template <class T>
void Factors<T>::restart(const std::vector<Tensor<T>>& start) {
    std::vector<double> grams(start.size() * rank_ * rank_);
    for (std::size_t mode = 0; mode < start.size(); ++mode) {
        Tensor<T> factor = start[mode];
        normalise(factor, &grams[mode * rank_ * rank_]);
        store(factor.values, factors_[mode].data(), place_);
    }
    store(grams, grams_.data(), place_);
    store(std::vector<double>(rank_), weights_.data(), place_);
}

template <class T>
KhatriRao<T> Factors<T>::productOf(const std::function<bool(std::size_t)>& isIn) {
    KhatriRao<T> product{static_cast<unsigned>(rank_)};
    for (std::size_t mode = 0; mode < shape_.size(); ++mode) {
        if (isIn(mode)) {
            product.add(factors_[mode].data(), shape_[mode]);
        }
    }
    return product;
}

template <class T>
void Factors<T>::update(std::size_t mode, std::span<const T> parts) {
    const Update<T> job{static_cast<unsigned>(shape_.size()),
                        static_cast<unsigned>(mode),
                        static_cast<unsigned>(shape_[mode]),
                        static_cast<unsigned>(rank_),
                        parts.data(),
                        static_cast<unsigned>(parts.size() / (shape_[mode] * rank_)),
                        factors_[mode].data(),
                        weights_.data(),
                        grams_.data(),
                        effects_.data() + mode,
                        floor_};
    if (place_.onGpu) {
        GPULAB_ON_GPU(updateOnGpu(job, room_, place_.stream));
    } else {
        updateOnCpu(job, room_);
    }
}

template <class T>
UpdateEffect Factors<T>::effect() {
    const std::size_t modes = shape_.size();
    const std::vector<UpdateEffect> each = fetch(effects_.data(), modes, place_);
    UpdateEffect all{each[(firstModeOf(shape_) + modes - 1) % modes].explained, 0};
    for (const UpdateEffect& one : each) {
        all.gain += one.gain;
    }
    return all;
}

template <class T>
double Factors<T>::compareWith(const T* x, T* filled) {
    KhatriRao<T> whole = productOf([](std::size_t) { return true; });
    whole.weights = weights_.data();
    GrowingWorkspace<T> room(place_);
    return compare(x, asMatrix(whole, room, place_), filled, place_);
}

template <class T>
CpModel<T> Factors<T>::model() {
    const std::vector<double> weights = fetch(weights_.data(), rank_, place_);
    Shape order(rank_);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [&](std::size_t r) { return weights[r]; });
    CpModel<T> model{{}, std::vector<Tensor<T>>(shape_.size())};
    for (const std::size_t r : order) {
        model.weights.push_back(static_cast<T>(weights[r]));
    }
    std::vector<T> signs(rank_, 1);
    for (std::size_t mode = shape_.size(); mode-- > 0;) {
        std::vector<T> values = fetch(factors_[mode].data(), shape_[mode] * rank_, place_);
        if (floor_ > 0) {
            std::ranges::replace_if(values, [](T entry) { return entry < leastEntry; }, T{0});
        }
        model.factors[mode] = {{shape_[mode], rank_}, values};
        for (std::size_t r = 0; r < rank_; ++r) {
            const std::optional<T> forced = mode == 0 ? std::optional(signs[r]) : std::nullopt;
            signs[r] *= copyColumn(values, order[r], forced, model.factors[mode], r);
        }
    }
    return model;
}

template <class T>
MatrixModel<T> asMatrix(const KhatriRao<T>& whole, GrowingWorkspace<T>& room, Place place) {
    unsigned split = whole.count - 1;
    std::size_t columns = whole.sizes[split];
    while (split > 2 && columns * whole.sizes[split - 1] <= whole.rows / columns) {
        columns *= whole.sizes[--split];
    }
    KhatriRao<T> left{whole.rank};
    KhatriRao<T> right{whole.rank, whole.weights};
    for (unsigned mode = 0; mode < whole.count; ++mode) {
        (mode < split ? left : right).add(whole.matrices[mode], whole.sizes[mode]);
    }
    return {left, rowsOf(right, 0, columns, room, place), columns};
}

template class Factors<float>;
template class Factors<double>;
template MatrixModel<float> asMatrix(const KhatriRao<float>&, GrowingWorkspace<float>&, Place);
template MatrixModel<double> asMatrix(const KhatriRao<double>&, GrowingWorkspace<double>&, Place);

} // namespace TensorKernels::detail
