#include "core/call.h"

#include <climits>

#include "core/openblas.h"

namespace TensorKernels::detail {

void TensorCall::requireInt(const char* what, std::size_t first, std::size_t second) const {
    if (productOf({first, second}) > INT_MAX) {
        refuse(std::string(what) + " must be below 2^31, and is " +
               describeSizes(second == 1 ? Sizes{first} : Sizes{first, second}));
    }
}

GpuLab::Device TensorCall::compute(Cost cost, const std::function<void(Place)>& work) {
    if (!isResident()) {
        limitBlasAfterFork();
        reserveBlasMemory(name());
    }
    try {
        return run(cost, work);
    } catch (const ConvergenceError& error) {
        throw ConvergenceError(name(), error.cause());
    }
}

template <class T>
int TensorCall::requireFinite(const char* name, const T* values, const Sizes& shape, Place place,
                              std::size_t parts, const char* remedyForNan) const {
    std::size_t size = productOf(shape) * parts;
    if (const int exponent = largestExponent(values, size, place); exponent != notFinite) {
        return exponent;
    }
    std::size_t first = 0;
    while (size > 1) {
        const std::size_t half = size / 2;
        const bool isInFirstHalf = largestExponent(values + first, half, place) == notFinite;
        first += isInFirstHalf ? 0 : half;
        size = isInFirstHalf ? half : size - half;
    }
    const bool isNan = std::isnan(fetch(values + first, 1, place).front());
    std::string index;
    first /= parts;
    for (std::size_t axis = shape.size(); axis-- > 0; first /= shape[axis]) {
        index.insert(0, (axis > 0 ? ", " : "") + std::to_string(first % shape[axis]));
    }
    refuse(std::string(name) + "[" + index + "] is " + (isNan ? "NaN" : "infinite") +
           ", and every entry must be a finite number" + (isNan ? remedyForNan : ""));
}

template int TensorCall::requireFinite(const char*, const float*, const Sizes&, Place, std::size_t,
                                       const char*) const;
template int TensorCall::requireFinite(const char*, const double*, const Sizes&, Place, std::size_t,
                                       const char*) const;

} // namespace TensorKernels::detail
