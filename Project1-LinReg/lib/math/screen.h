// Which points count. Clean data skips this: a NaN or an infinity spoils the sums of its piece, and
// only such a piece is read again point by point.
#pragma once

#include <cfloat>
#include <cmath>

#include <gpulab/detail/host_device.h>
#include <linreg/detail/moments.h>
#include <linreg/fit.h>

namespace LinReg::detail {

GPULAB_HOST_DEVICE inline bool isFinite(double value) {
    return fabs(value) <= DBL_MAX;
}

GPULAB_HOST_DEVICE inline bool isNan(double value) {
    return !(fabs(value) >= 0);
}

/// Any point that is not finite reaches the residuals.
GPULAB_HOST_DEVICE inline bool isSpoiled(const Moments& moments) {
    return !isFinite(moments.rss);
}

/// A Tally's fault, packed so that the smallest is the first.
struct Fault {
    std::uint64_t index;
    unsigned column; ///< 0 for x, 1 for y, 2 for the weights.
    Status status;

    GPULAB_HOST_DEVICE std::uint64_t pack() const {
        return index << 8 | column << 4 | static_cast<unsigned>(status);
    }
    GPULAB_HOST_DEVICE static Fault unpack(std::uint64_t packed) {
        return {packed >> 8, static_cast<unsigned>(packed >> 4 & 15),
                static_cast<Status>(packed & 15)};
    }
};

/// For Moments of a piece whose first point is point `first` of the whole.
inline Moments placedAt(Moments moments, std::uint64_t first) {
    if (moments.tally.fault != noFault) {
        moments.tally.fault += first << 8;
    }
    return moments;
}

/// Whether the point is used. It enters the tally, unless its weight is 0.
GPULAB_HOST_DEVICE inline bool admit(double x, double y, double weight, std::uint64_t index,
                                     bool dropNan, Tally& tally) {
    if (weight == 0) {
        return false;
    }
    if (isFinite(x) && isFinite(y) && isFinite(weight) && weight > 0) {
        ++tally.count;
        return true;
    }
    const auto isInfinite = [](double value) { return fabs(value) > DBL_MAX; };
    Fault fault{index, isNan(x) ? 0U : isNan(y) ? 1U : 2U, Status::NotANumber};
    if (isInfinite(x) || isInfinite(y) || isInfinite(weight)) {
        fault = {index, isInfinite(x) ? 0U : isInfinite(y) ? 1U : 2U, Status::Infinite};
    } else if (weight < 0) {
        fault = {index, 2, Status::NegativeWeight};
    } else if (dropNan) {
        ++tally.dropped;
        return false;
    }
    tally.fault = fault.pack() < tally.fault ? fault.pack() : tally.fault;
    return false;
}

} // namespace LinReg::detail
