// The calls on host data: prepare, train, solve, and turn the result back into the caller's units.
#include <algorithm>
#include <cmath>

#include "api/checks.h"
#include "api/conclude.h"
#include "api/levels.h"
#include "api/training.h"

namespace RobustGD {
namespace {

using namespace detail;
using GpuLab::Device;
using GpuLab::InputError;

// The reverse of what conclude() does to weights.
void standardiseWeights(std::span<double> weights, std::span<const Frame> frames) {
    std::vector<Frame> reversed(frames.size() - 1);
    std::ranges::transform(frames.subspan(1), reversed.begin(), [](const Frame& frame) {
        return Frame{-frame.centre / frame.unit, 1 / frame.unit};
    });
    undoFrames(weights, reversed);
    weights[0] -= frames[0].centre;
    for (double& weight : weights) {
        weight /= frames[0].unit;
    }
}

void fitPrepared(const Data& data, Prepared& prepared, const Options& options, bool onGpu) {
    const Descent descent = descentOf(options.training, options.method);
    const bool isPlain = options.method == Method::TrimmedGd;
    const auto ofModel = [&](auto& weights, std::size_t m) {
        return std::span(weights).subspan(m * prepared.weightCount, prepared.weightCount);
    };
    const Trained trained =
        options.method == Method::Auto ? trainStandardised(prepared, descent, onGpu)
        : isPlain ? trainAsGiven(data, prepared, descent, onGpu)
                  : Trained{std::vector<double>(prepared.fits.size() * prepared.weightCount), {}};
    std::vector<double> starts = trained.weights;
    for (std::size_t m = 0; m < prepared.fits.size() && isPlain; ++m) {
        standardiseWeights(ofModel(starts, m), prepared.framesOf(m));
    }
    const Solved solved = solve(prepared, options, starts, onGpu);

    parallelFor(prepared.fits.size(), [&](std::size_t m, std::size_t) {
        Fit& fit = prepared.fits[m];
        if (fit.status != Status::Ok) {
            return;
        }
        if (solved.outcomes[m].status != Status::Ok) {
            fit.status = solved.outcomes[m].status;
            fit.culprit = solved.outcomes[m].culprit + (prepared.throughOrigin ? 1 : 0);
        } else if (isPlain && trained.statuses[m] == Status::Diverged) {
            fit.status = Status::Diverged;
        } else {
            fit = conclude(prepared, solved, m, options.method);
        }
        if (isPlain && fit.status == Status::Ok) {
            std::ranges::copy(ofModel(trained.weights, m), fit.coefficients.begin());
        }
    });
}

std::vector<Fit> fitAll(const std::string& call, const Data& data,
                        std::span<const std::uint32_t> groups, std::size_t groupCount,
                        const Options& options) {
    Prepared prepared = checkedFor(call, [&] {
        checkOptions(options, data.x.size());
        checkData(data, options.method);
        return prepare(data, groups, groupCount, options);
    });
    if (options.method == Method::Auto) {
        bringRareLevelsForward(prepared);
    }
    std::size_t largest = 0;
    for (std::size_t m = 0; m < prepared.fits.size(); ++m) {
        largest = std::max(largest, prepared.sizeOf(m));
    }
    const Cost cost =
        costOfFits(prepared.fits.size(), prepared.sampleCount(), largest, options.method);
    const Device used = Call(call, options.device).run(cost, [&](Place place) {
        if (prepared.sampleCount() > 0) {
            fitPrepared(data, prepared, options, place.onGpu);
        }
    });
    for (Fit& fit : prepared.fits) {
        fit.device = used;
    }
    return std::move(prepared.fits);
}

} // namespace

Fit fit(const Data& data, const Options& options) {
    const std::string call = "RobustGD::fit";
    Fit result = std::move(fitAll(call, data, {}, 1, options).front());
    if (result.status != Status::Ok) {
        throw InputError(call, describe(result.status));
    }
    return result;
}

std::vector<Fit> fitGroups(const Data& data, std::span<const std::uint32_t> groups,
                           std::size_t groupCount, const Options& options) {
    const std::string call = "RobustGD::fitGroups";
    if (groups.size() != data.y.size()) {
        throw InputError(call, "y has " + std::to_string(data.y.size()) +
                                   " values, and groups has " + std::to_string(groups.size()));
    }
    if (const auto bad =
            std::ranges::find_if(groups, [&](auto group) { return group >= groupCount; });
        bad != groups.end()) {
        throw InputError(call, "groups[" + std::to_string(bad - groups.begin()) + "] is " +
                                   std::to_string(*bad) + ", and there are " +
                                   std::to_string(groupCount));
    }
    return fitAll(call, data, groups, groupCount, options);
}

std::vector<std::vector<double>> indicatorsOf(std::span<const std::uint32_t> levels,
                                              std::size_t levelCount) {
    if (levelCount < 2 || levelCount > maxWeights) {
        throw InputError("RobustGD::indicatorsOf: there are " + std::to_string(levelCount) +
                         " level(s); there must be from 2 to " + std::to_string(maxWeights));
    }
    std::vector<std::vector<double>> columns(levelCount - 1, std::vector<double>(levels.size()));
    for (std::size_t level = 1; level < levelCount; ++level) {
        std::ranges::transform(levels, columns[level - 1].begin(), [&](std::uint32_t each) {
            return each >= levelCount ? NAN : each == level ? 1.0 : 0.0;
        });
    }
    return columns;
}

} // namespace RobustGD
