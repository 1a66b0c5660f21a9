#include "tensor/source.h"

#include <gpulab/detail/host_memory.h>

namespace TensorKernels::detail {

void requireTensorShape(const TensorCall& call, const Shape& shape, std::size_t most) {
    if (shape.size() < 3 || shape.size() > most) {
        call.refuse("the array is " + std::to_string(shape.size()) + "-D, and a tensor has 3 to " +
                    std::to_string(most) + " axes" +
                    (shape.size() == 2 ? "; a matrix is decomposed by svd" : ""));
    }
    if (productOf(shape) == 0) {
        call.refuse("the array is " + describeSizes(shape) + ", and has no entries");
    }
    Shape others = shape;
    others.erase(std::ranges::min_element(others));
    call.requireInt("the number of entries over the smallest size", productOf(others));
}

void requireModelArray(const TensorCall& call, const std::string& name, const Shape& shape,
                       std::size_t axes, std::size_t values) {
    if (shape.size() != axes || values == 0 || productOf(shape) != values) {
        call.refuse(name + " must have " + std::to_string(axes) +
                    " axes and a value for each entry; it is " + describeSizes(shape) +
                    ", and has " + std::to_string(values));
    }
}

void requireRebuildable(const TensorCall& call, const Shape& shape, std::size_t entryBytes,
                        std::size_t most) {
    requireTensorShape(call, shape, most);
    requireHostMemory(byteCount(productOf(shape), entryBytes),
                      "a tensor of " + describeSizes(shape));
}

void requireStop(const TensorCall& call, double stop) {
    if (!(stop >= 0 && stop < 1)) {
        call.refuse("the gain in fit to stop at must be from 0 to below 1");
    }
}

Shape checkedRanks(const TensorCall& call, const Shape& ranks, std::size_t count,
                   std::optional<double> tolerance) {
    if (tolerance && !(*tolerance >= 0 && *tolerance < 1)) {
        call.refuse("the tolerance is a relative error, and must be from 0 to below 1");
    }
    if (ranks.empty() && !tolerance) {
        call.refuse("it needs ranks or a tolerance");
    }
    if (ranks.size() > 1 && ranks.size() != count) {
        call.refuse("this tensor takes 1 rank or " + std::to_string(count) + ", and was given " +
                    std::to_string(ranks.size()));
    }
    if (std::ranges::count(ranks, 0) > 0) {
        call.refuse("each rank must be at least 1");
    }
    return ranks.size() > 1 ? ranks : Shape(count, ranks.empty() ? SIZE_MAX : ranks[0]);
}

template <class T>
Source<T>::Source(const TensorCall& call, const T* x, Shape shape, Gaps gaps, Place place)
    : call_(call), x_(x), shape_(std::move(shape)), place_(place),
      totals_(compare<T>(x, size(), 0, nullptr, place)) {
    if (hasGaps() && gaps == Gaps::Refused) {
        call.requireFinite("X", x, shape_, place);
    }
    if (std::isinf(totals_.largest)) {
        T* const withoutGaps = copy_.get(size());
        compare<T>(x, size(), 0, withoutGaps, place);
        call.requireFinite("X", withoutGaps, shape_, place);
    }
    if (totals_.missing == static_cast<double>(size())) {
        call.refuse("every entry is missing");
    }
    constexpr int top = std::numeric_limits<T>::max_exponent;
    if (totals_.largest > 0 && std::abs(std::ilogb(totals_.largest)) > top / 4) {
        exponent_ = std::clamp(std::ilogb(totals_.largest), 2 - top, top - 2);
        T* const scaled = copy_.get(size());
        scaleValues(x, size(), scaled, scaleFor<T>(exponent_), place);
        x_ = scaled;
        totals_ = compare<T>(x_, size(), 0, nullptr, place);
    }
}

template <class T>
void Source<T>::undoScale(std::vector<T>& values) const {
    if (exponent_ != 0) {
        scaleValues(values.data(), values.size(), values.data(), scaleFor<T>(-exponent_), {});
        if (largestExponent(values.data(), values.size(), {}) == notFinite) {
            call_.refuse("a result overflows its type; scale the input down");
        }
    }
}

template class Source<float>;
template class Source<double>;

} // namespace TensorKernels::detail
