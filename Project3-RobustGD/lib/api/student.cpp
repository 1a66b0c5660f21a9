// The two tails of Student's t are the regularised incomplete beta function I_x(freedom / 2, 1 /
// 2), at x = freedom / (freedom + t^2).
#include "api/student.h"

#include <cmath>
#include <numbers>

namespace RobustGD::detail {
namespace {

// B(a, 1/2). std::lgamma writes to a global, so is not for threads; and its digits would cancel.
double betaWithHalf(double a) {
    const double ratio = a < 100 ? std::tgamma(a) / std::tgamma(a + 0.5)
                                 : std::exp(1 / (8 * a) - 1 / (192 * a * a * a)) / std::sqrt(a);
    return ratio / std::numbers::inv_sqrtpi;
}

// x^a (1 - x)^b / (a B(a, b) I_x(a, b)), as the continued fraction 1 + d1 / (1 + d2 / (1 + ...)),
// by Lentz's method. It converges fast for x below the mean of the beta distribution.
double betaFraction(double a, double b, double x) {
    double value = 1;
    double upper = 1;
    double lower = 0;
    for (int k = 1; k < 1000; ++k) {
        const double m = std::floor(k / 2.0);
        const double d =
            (k % 2 == 1 ? -(a + m) * (a + b + m) : m * (b - m)) * x / ((a + k - 1) * (a + k));
        upper = 1 + d / upper;
        lower = 1 / (1 + d * lower);
        value *= upper * lower;
        if (k % 2 == 1 && std::abs(upper * lower - 1) < 1e-14) {
            break;
        }
    }
    return value;
}

} // namespace

double twoSidedPValue(double t, double freedom) {
    const double odds = t * t / freedom;
    if (!std::isfinite(odds)) {
        return std::isnan(odds) ? odds : 0;
    }
    const double a = freedom / 2;
    const double x = 1 / (1 + odds);
    const double front = std::exp(-a * std::log1p(odds)) * std::sqrt(odds * x) / betaWithHalf(a);
    return x < (a + 1) / (a + 2.5) ? front / (a * betaFraction(a, 0.5, x))
                                   : 1 - 2 * front / betaFraction(0.5, a, odds * x);
}

} // namespace RobustGD::detail
