// What the user is told of bad input.
#include <array>
#include <string>

#include <gpulab/error.h>

#include "api/calls.h"
#include "api/errors.h"

namespace LinReg {

const char* describe(Status status) {
    switch (status) {
    case Status::Ok:
        return "the fit succeeded";
    case Status::TooFewPoints:
        return "a line needs at least two points";
    case Status::ConstantX:
        return "x is constant, so no line fits";
    case Status::NotANumber:
        return "a value is NaN";
    case Status::Infinite:
        return "a value is infinite";
    case Status::NegativeWeight:
        return "a weight is negative";
    case Status::OutOfRange:
        return "the values or weights are too large or too small for 64-bit sums; rescale them";
    case Status::BadOffsets:
        break;
    }
    return "the offsets must never fall, nor pass the number of points";
}

namespace detail {

void checkColumns(std::string_view call, const Columns& columns) {
    const auto check = [&](const Strided& column, const char* name) {
        if (column.size != columns.x.size) {
            throw GpuLab::InputError(
                call, "x has " + std::to_string(columns.x.size) + " values and " + name + " has " +
                          std::to_string(column.size) + "; they must be the same length");
        }
        if (column.size != 0 && column.data == nullptr) {
            throw GpuLab::InputError(call, std::string(name) + " is a null pointer");
        }
    };
    check(columns.x, "x");
    check(columns.y, "y");
    if (columns.weighted) {
        check(columns.weights, "weights");
    }
}

void checkOffsets(std::string_view call, std::span<const std::uint64_t> offsets, std::size_t size) {
    for (std::size_t i = 0; i < offsets.size(); ++i) {
        if (offsets[i] > size || (i > 0 && offsets[i] < offsets[i - 1])) {
            throw GpuLab::InputError(
                call, "offsets[" + std::to_string(i) + "] is " + std::to_string(offsets[i]) + "; " +
                          describe(Status::BadOffsets) + ", " + std::to_string(size));
        }
    }
}

void refuseFault(std::string_view call, const Moments& moments) {
    if (moments.tally.fault == noFault) {
        return;
    }
    const Fault fault = Fault::unpack(moments.tally.fault);
    const std::string value =
        std::array{"x[", "y[", "weights["}.at(fault.column) + std::to_string(fault.index) + "] is ";
    throw GpuLab::InputError(
        call, value + (fault.status == Status::Infinite ? "infinite"
                       : fault.status == Status::NegativeWeight
                           ? "negative"
                           : "NaN; pass drop_nan=True (in C++, set dropNan) to leave "
                             "such points out"));
}

Fit solveOrThrow(std::string_view call, const Moments& moments, bool throughOrigin, Device used) {
    const Fit fit = solve(moments, throughOrigin, used);
    if (fit.status == Status::TooFewPoints) {
        throw GpuLab::InputError(
            call, describe(fit.status) +
                      std::string(fit.n == 0 ? ", and there are none" : ", and there is one") +
                      (fit.dropped > 0 ? " after dropping " + std::to_string(fit.dropped) : ""));
    }
    if (fit.status != Status::Ok) {
        throw GpuLab::InputError(
            call, describe(fit.status) + (fit.dropped > 0 ? " (" + std::to_string(fit.dropped) +
                                                                " were dropped for a missing value)"
                                                          : ""));
    }
    return fit;
}

} // namespace detail
} // namespace LinReg
