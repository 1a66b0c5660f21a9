// Seeded data sets: noisy polynomials, with a share of the samples spoiled in one of four ways.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "job.h"

namespace RobustGD::Driver {

/// With span = the range of the clean y, whose top is hi:
enum class Scenario {
    Random,   ///< x drawn again, and y anywhere from the lowest to hi + span.
    Parallel, ///< y + span.
    Cluster,  ///< x from 0.8 to 1, and y from hi + 0.9 span to hi + span.
    Segment,  ///< The middle samples by x, with y + span.
};

inline constexpr std::array scenarioNames{"random", "parallel", "cluster", "segment"};

inline const char* nameOf(Scenario scenario) {
    return scenarioNames.at(static_cast<std::size_t>(scenario));
}

struct Recipe {
    Scenario scenario = Scenario::Random;
    double epsilon = 0.49;
    double noise = 1; ///< Times the curve's standard deviation.
    std::size_t samples = 1024;
    unsigned weightCount = 6;
};

/// x is uniform in [-1, 1], and the curve's weights in [-10, 10]. The samples are in random order.
struct DataSet {
    std::vector<double> curve; ///< Its weights, the constant first.
    std::vector<double> x;
    std::vector<double> y;
    std::vector<bool> isSpoiled;
};

/// `index` picks one of a seed's data sets.
DataSet makeDataSet(const Recipe& recipe, std::uint64_t seed, std::uint64_t index);

double valueAt(std::span<const double> weights, double x);

/// The mean squared distance between two polynomials on [-1, 1], over the variance of the first.
double curveError(std::span<const double> curve, std::span<const double> fitted);

/// Many models' samples, as a Job holds them.
struct Samples {
    unsigned weightCount = 0;
    std::vector<float> columns; ///< y, and then each feature.
    std::vector<std::uint64_t> offsets{0};

    std::size_t modelCount() const { return offsets.size() - 1; }
    /// With pointers to copies of `columns` and `offsets`, and none to the weights.
    detail::Job jobAt(const float* columnsAt, const std::uint64_t* offsetsAt,
                      const detail::Descent& descent) const;
};

/// The features are the powers of x.
Samples samplesOf(std::span<const DataSet> sets);

} // namespace RobustGD::Driver
