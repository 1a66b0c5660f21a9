#include "api/checks.h"

#include <algorithm>
#include <cstdio>
#include <string>

#include <gpulab/error.h>

namespace RobustGD::detail {
namespace {

// Beyond it, even well spread powers are collinear to double precision's tolerance.
constexpr double maxDegree = 20;

template <class T>
T within(const char* name, T value, double low, double high) {
    const auto number = static_cast<double>(value);
    if (!(number >= low && number <= high)) {
        char text[160];
        std::snprintf(text, sizeof(text), "%s is %.10g; it must be from %.10g to %.10g", name,
                      number, low, high);
        throw GpuLab::InputError(text);
    }
    return value;
}

float positive(const char* name, double value) {
    return static_cast<float>(within(name, value, 1e-30, 1e30));
}

} // namespace

Descent descentOf(const Training& training, Method method) {
    const bool isAuto = method == Method::Auto;
    const double usualDelta = isAuto ? 1 : method == Method::Huber ? 1.345 : 10;
    return {.epsilon = within("epsilon", training.epsilon, 0, 0.5),
            .zLimit = positive("the z-score limit", training.zLimit),
            .huberDelta = positive("the Huber delta", training.huberDelta.value_or(usualDelta)),
            .learningRate = positive("the learning rate", training.learningRate),
            .batch = static_cast<unsigned>(within("the batch", training.batch, 1, maxBatch)),
            .steps = static_cast<unsigned>(within("the number of steps", training.steps, 1, 1e9)),
            .start = isAuto ? 0.0F : 1.0F,
            .tolerance = isAuto ? static_cast<float>(2 * training.learningRate) : 0};
}

void checkOptions(const Options& options, std::size_t predictorCount) {
    descentOf(options.training, options.method);
    within("the degree", options.degree, 0, maxDegree);
    within("the number of predictors", predictorCount, 1, maxWeights - 1);
    if (predictorCount > 1 && options.degree != 1) {
        throw GpuLab::InputError("a polynomial takes one predictor, and there are " +
                                 std::to_string(predictorCount));
    }
    if (options.throughOrigin && options.degree == 0) {
        throw GpuLab::InputError("a polynomial of degree 0 with no intercept has nothing to fit");
    }
    if (options.throughOrigin && options.method == Method::TrimmedGd) {
        throw GpuLab::InputError("trimmed gradient descent always fits an intercept");
    }
}

void checkData(const Data& data, Method method) {
    const auto requireLength = [&](std::size_t length, const char* subject) {
        if (length != data.y.size()) {
            throw GpuLab::InputError("y has " + std::to_string(data.y.size()) + " values, and " +
                                     subject + " has " + std::to_string(length));
        }
    };
    for (const std::span<const double>& x : data.x) {
        requireLength(x.size(), "a predictor");
    }
    if (data.weights.empty()) {
        return;
    }
    requireLength(data.weights.size(), "weights");
    if (method == Method::TrimmedGd) {
        throw GpuLab::InputError("trimmed gradient descent takes no weights");
    }
    if (const auto bad = std::ranges::find_if(data.weights, [](double each) { return each < 0; });
        bad != data.weights.end()) {
        throw GpuLab::InputError("weights[" + std::to_string(bad - data.weights.begin()) +
                                 "] is negative");
    }
}

} // namespace RobustGD::detail
