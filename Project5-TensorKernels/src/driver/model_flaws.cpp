#include "driver/tensor_problem.h"

namespace TensorKernels::Driver {
namespace {

template <class T>
bool hasShape(const Tensor<T>& array, const Shape& shape) {
    return array.shape == shape && array.values.size() == detail::productOf(shape);
}

// The last axis numbers the columns.
template <class T>
bool hasUnitColumns(const Tensor<T>& array, bool areOrthogonal) {
    const std::size_t rank = array.shape.back();
    const std::size_t rows = array.values.size() / rank;
    const double bound = 30 * detail::epsilonOf<T> * (static_cast<double>(rank) + std::sqrt(rows));
    for (std::size_t p = 0; p < rank; ++p) {
        for (std::size_t q = areOrthogonal ? 0 : p; q <= p; ++q) {
            double sum = p == q ? -1 : 0;
            for (std::size_t i = 0; i < rows; ++i) {
                sum += static_cast<double>(array.values[i * rank + p]) * array.values[i * rank + q];
            }
            if (!(std::abs(sum) <= bound)) {
                return false;
            }
        }
    }
    return true;
}

template <class T>
std::string flawOfFactors(const std::vector<Tensor<T>>& factors, const Shape& shape,
                          const Shape& ranks, bool areOrthogonal) {
    if (factors.size() != shape.size() || ranks.size() != shape.size()) {
        return "the model has the wrong number of modes";
    }
    for (std::size_t mode = 0; mode < shape.size(); ++mode) {
        if (ranks[mode] == 0 || !hasShape(factors[mode], {shape[mode], ranks[mode]})) {
            return fmt::format("factor {} has the wrong shape", mode);
        }
        if (!hasUnitColumns(factors[mode], areOrthogonal)) {
            return fmt::format("the columns of factor {} are not {}", mode,
                               areOrthogonal ? "orthonormal" : "of length 1");
        }
    }
    return "";
}

template <class T>
std::vector<T> joined(std::vector<T> numbers, const std::vector<Tensor<T>>& arrays) {
    for (const Tensor<T>& array : arrays) {
        numbers.insert(numbers.end(), array.shape.begin(), array.shape.end());
        numbers.insert(numbers.end(), array.values.begin(), array.values.end());
    }
    return numbers;
}

} // namespace

template <class T>
std::vector<T> numbersOf(const CpModel<T>& model) {
    return joined(model.weights, model.factors);
}

template <class T>
std::vector<T> numbersOf(const TuckerModel<T>& model) {
    return joined(model.core.values, model.factors);
}

template <class T>
std::vector<T> numbersOf(const TrainModel<T>& model) {
    return joined({}, model.cores);
}

template <class T>
std::string flawOf(const CpModel<T>& model, const Shape& shape) {
    if (!std::ranges::is_sorted(model.weights, std::greater{}) ||
        !std::ranges::all_of(model.weights, [](T weight) { return weight >= 0; })) {
        return "the weights must fall towards 0";
    }
    return flawOfFactors(model.factors, shape, Shape(shape.size(), model.weights.size()), false);
}

template <class T>
std::string flawOf(const TuckerModel<T>& model, const Shape& shape) {
    return hasShape(model.core, model.core.shape)
               ? flawOfFactors(model.factors, shape, model.core.shape, true)
               : "the core does not fill its shape";
}

template <class T>
std::string flawOf(const TrainModel<T>& model, const Shape& shape) {
    if (model.cores.size() != shape.size()) {
        return "the model has the wrong number of modes";
    }
    std::size_t rank = 1;
    for (std::size_t mode = 0; mode < shape.size(); ++mode) {
        const Tensor<T>& core = model.cores[mode];
        const bool isLast = mode + 1 == shape.size();
        if (core.values.empty() ||
            !hasShape(core, {rank, shape[mode], isLast ? 1 : core.shape.back()})) {
            return fmt::format("core {} has the wrong shape", mode);
        }
        if (!isLast && !hasUnitColumns(core, true)) {
            return fmt::format("the columns of core {} are not orthonormal", mode);
        }
        rank = core.shape.back();
    }
    return "";
}

template std::vector<float> numbersOf(const CpModel<float>&);
template std::vector<double> numbersOf(const CpModel<double>&);
template std::vector<float> numbersOf(const TuckerModel<float>&);
template std::vector<double> numbersOf(const TuckerModel<double>&);
template std::vector<float> numbersOf(const TrainModel<float>&);
template std::vector<double> numbersOf(const TrainModel<double>&);
template std::string flawOf(const CpModel<float>&, const Shape&);
template std::string flawOf(const CpModel<double>&, const Shape&);
template std::string flawOf(const TuckerModel<float>&, const Shape&);
template std::string flawOf(const TuckerModel<double>&, const Shape&);
template std::string flawOf(const TrainModel<float>&, const Shape&);
template std::string flawOf(const TrainModel<double>&, const Shape&);

} // namespace TensorKernels::Driver
