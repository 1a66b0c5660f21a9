// From points to their Moments, by measuring twice.
//
// The textbook formula subtracts (sum of x)^2 / n from the sum of x^2. For x near 10^8 the two
// agree in most of their digits, and the difference is rounding error. So every sum here is of
// distances from a Frame: first from one of the points, which gives a rough line, and then from
// that line. The second sums are of residuals, which are as small as the noise, and nothing large
// is left to cancel.
#pragma once

#include <cmath>
#include <cstring>

#include <gpulab/detail/host_device.h>
#include <linreg/detail/moments.h>

namespace LinReg::detail {

/// With u = x - x0, a point is c = u - centre along the frame, and r = y - y0 - slope * u - level
/// above it.
struct Frame {
    double x0 = 0;
    double y0 = 0;
    double centre = 0;
    double slope = 0;
    double level = 0;
};

/// Weighted sums of 1, c, r and their products. T is double, or a CPU vector of them.
template <class T>
struct SumsOf {
    T w, c, r, cc, cr, rr;

    GPULAB_HOST_DEVICE void add(const Frame& frame, const T& x, const T& y, const T& weight) {
        const T u = x - frame.x0;
        const T along = u - frame.centre;
        const T above = ((y - frame.y0) - u * frame.slope) - frame.level;
        const T weightedAlong = weight * along;
        const T weightedAbove = weight * above;
        w += weight;
        c += weightedAlong;
        r += weightedAbove;
        cc += weightedAlong * along;
        cr += weightedAlong * above;
        rr += weightedAbove * above;
    }

    GPULAB_HOST_DEVICE void operator+=(const SumsOf& other) {
        w += other.w;
        c += other.c;
        r += other.r;
        cc += other.cc;
        cr += other.cr;
        rr += other.rr;
    }
};

using Sums = SumsOf<double>;

/// 0 in place of an overflow: points of constant x, or of next to no weight, have no say in a
/// slope.
GPULAB_HOST_DEVICE inline double inverse(double value) {
    return value > 1e-300 ? 1 / value : 0;
}

/// The sxx of points whose x differ by so little that the squares underflow. 0 means constant x.
inline constexpr double vanishingSxx = 1e-307;

/// Rounding can leave a sum of squares just below 0. NaN stays NaN.
GPULAB_HOST_DEVICE inline double notNegative(double value) {
    return value < 0 ? 0 : value;
}

/// To 40 bits. Any near slope serves a frame, since slopeLow takes the rest, and this turns
/// 1.9999999999999998 into 2, from which points on an exact line have residuals of exactly 0.
GPULAB_HOST_DEVICE inline double roundedSlope(double slope) {
    std::uint64_t bits = 0;
    memcpy(&bits, &slope, sizeof(bits));
    bits = (bits + 0x1000) & ~std::uint64_t{0x1FFF};
    memcpy(&slope, &bits, sizeof(bits));
    return slope;
}

/// The tally is left to the caller.
GPULAB_HOST_DEVICE inline Moments momentsOf(const Frame& frame, const Sums& sums) {
    const double perWeight = inverse(sums.w);
    const double meanC = sums.c * perWeight;
    const double meanR = sums.r * perWeight;
    const double sxx = notNegative(sums.cc - sums.c * meanC);
    const double sxr = sums.cr - sums.c * meanR;
    const double tilt = sxr * inverse(sxx);
    return {.weight = sums.w,
            .x0 = frame.x0,
            .y0 = frame.y0,
            .meanX = frame.centre + meanC,
            .sxx = sxx,
            .slope = frame.slope,
            .slopeLow = tilt,
            .level = frame.level + meanR,
            .rss = notNegative(sums.rr - sums.r * meanR - tilt * sxr)};
}

/// The frame of the second sweep, from the first sweep's sums about the point (x0, y0).
GPULAB_HOST_DEVICE inline Frame roughLine(double x0, double y0, const Sums& sums) {
    const Moments rough = momentsOf({x0, y0}, sums);
    const double slope = roundedSlope(rough.slopeLow);
    return {x0, y0, rough.meanX, slope, rough.level - slope * rough.meanX};
}

/// Every point is rounded at the size of the origin, so the best origin is the nearest to x = 0.
/// But among far points that outweigh it, it would cost them the digits that tell them apart.
GPULAB_HOST_DEVICE inline bool mayBeOrigin(double weight, double heaviest) {
    return weight > 0 && 1024 * weight >= heaviest;
}

/// sweep(frame) returns the Sums of the points. (x0, y0) is one of them.
template <class Sweep>
GPULAB_HOST_DEVICE Moments measureTwice(double x0, double y0, const Tally& tally, Sweep sweep) {
    const Frame frame = roughLine(x0, y0, sweep(Frame{x0, y0}));
    Moments moments = momentsOf(frame, sweep(frame));
    moments.tally = tally;
    return moments;
}

} // namespace LinReg::detail
