// The calls on host data: prepare, train, solve, and turn the result back into the caller's units.
#include <algorithm>
#include <numeric>

#include <gpulab/transfer.h>

#include "api/checks.h"
#include "api/coverage.h"
#include "api/training.h"

namespace RobustGD {
namespace {

using namespace detail;
using GpuLab::Device;
using GpuLab::InputError;

struct Solved {
    std::vector<double> weights;
    std::vector<std::uint8_t> flags;
    std::vector<Outcome> outcomes;
};

Solved solve(const Prepared& prepared, const Options& options, std::vector<double> starts,
             bool onGpu) {
    Solved solved{std::move(starts), std::vector<std::uint8_t>(prepared.rows.size()),
                  std::vector<Outcome>(prepared.fits.size())};
    parallelFor(
        options.method == Method::Auto ? prepared.fits.size() : 0, [&](std::size_t m, std::size_t) {
            if (const std::size_t size = std::min(prepared.sizeOf(m), contestSamples); size > 0) {
                markEvenly(prepared, m, std::span(solved.flags).subspan(prepared.offsets[m], size));
            }
        });
    const auto taskOn = [&](const auto& columns, const auto& offsets, const auto& resolutions,
                            auto& weights, auto& flags, auto& outcomes) {
        return Task{.columns = columns.data(),
                    .sampleCount = prepared.rows.size(),
                    .offsets = offsets.data(),
                    .resolutions = resolutions.data(),
                    .modelCount = prepared.fits.size(),
                    .weightCount = prepared.weightCount,
                    .isPolynomial = prepared.isPolynomial(),
                    .method = options.method,
                    .epsilon = options.training.epsilon,
                    .huberDelta = descentOf(options.training, options.method).huberDelta,
                    .seed = options.seed,
                    .weights = weights.data(),
                    .flags = flags.data(),
                    .outcomes = outcomes.data()};
    };
    if (onGpu) {
        using GpuLab::toGpu;
        const auto columns = toGpu(prepared.columns);
        const auto offsets = toGpu(prepared.offsets);
        const auto resolutions = toGpu(prepared.resolutions);
        auto weights = toGpu(solved.weights);
        auto flags = toGpu(solved.flags);
        auto outcomes = toGpu(solved.outcomes);
        const Task task = taskOn(columns, offsets, resolutions, weights, flags, outcomes);
        GPULAB_ON_GPU(solveOnGpu(task));
        GpuLab::download(weights, solved.weights);
        GpuLab::download(flags, solved.flags);
        GpuLab::download(outcomes, solved.outcomes);
        return solved;
    }
    solveOnCpu(taskOn(prepared.columns, prepared.offsets, prepared.resolutions, solved.weights,
                      solved.flags, solved.outcomes));
    return solved;
}

// The reverse of what finish() does to weights.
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

Status findCoefficients(Fit& fit, std::span<const double> weights, std::span<const Frame> frames) {
    fit.centredCoefficients.assign(weights.begin(), weights.end());
    std::vector<Frame> units;
    std::vector<Frame> shifts;
    for (const Frame& frame : frames.subspan(1)) {
        fit.centres.push_back(frame.centre);
        units.push_back({0, frame.unit});
        shifts.push_back({frame.centre, 1});
    }
    for (double& coefficient : fit.centredCoefficients) {
        coefficient *= frames[0].unit;
    }
    undoFrames(fit.centredCoefficients, units);
    for (std::size_t j = 1; j < weights.size(); ++j) {
        if (std::abs(weights[j]) > 1e-14 && !std::isnormal(fit.centredCoefficients[j])) {
            return Status::OutOfRange;
        }
    }
    fit.centredCoefficients[0] += frames[0].centre;
    fit.coefficients = fit.centredCoefficients;
    undoFrames(fit.coefficients, shifts);
    const bool areFinite =
        std::ranges::all_of(fit.coefficients, [](double value) { return std::isfinite(value); });
    return areFinite && std::isfinite(fit.scale) ? Status::Ok : Status::OutOfRange;
}

void listSamples(Fit& fit, const Prepared& prepared, const Solved& solved, std::size_t m,
                 Method method) {
    for (std::size_t i = prepared.offsets[m]; i < prepared.offsets[m + 1]; ++i) {
        if ((solved.flags[i] & Inlier) == 0) {
            fit.outliers.push_back(prepared.rows[i]);
        }
        if ((solved.flags[i] & InSubset) != 0 && method == Method::Lts) {
            fit.subset.push_back(prepared.rows[i]);
        }
    }
    std::ranges::sort(fit.outliers);
    std::ranges::sort(fit.subset);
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
    const Solved solved = solve(prepared, options, std::move(starts), onGpu);

    parallelFor(prepared.fits.size(), [&](std::size_t m, std::size_t) {
        Fit& fit = prepared.fits[m];
        const Outcome& outcome = solved.outcomes[m];
        if (fit.status != Status::Ok) {
            return;
        }
        Fit found = fit;
        found.scale = outcome.scale * prepared.framesOf(m)[0].unit;
        found.converged = outcome.converged;
        fit.culprit = outcome.culprit;
        if (outcome.status != Status::Ok) {
            fit.status = outcome.status;
        } else if (isPlain && trained.statuses[m] == Status::Diverged) {
            fit.status = Status::Diverged;
        } else {
            fit.status = findCoefficients(found, ofModel(solved.weights, m), prepared.framesOf(m));
        }
        if (fit.status == Status::Ok) {
            listSamples(found, prepared, solved, m, options.method);
            if (isPlain) {
                std::ranges::copy(ofModel(trained.weights, m), found.coefficients.begin());
            }
            fit = std::move(found);
        }
    });
}

std::vector<Fit> fitAll(const std::string& call, const Data& data,
                        std::span<const std::uint32_t> groups, std::size_t groupCount,
                        const Options& options) {
    Prepared prepared = checkedFor(call, [&] {
        checkOptions(options, data.x.size());
        for (const std::span<const double>& x : data.x) {
            if (x.size() != data.y.size()) {
                throw InputError("y has " + std::to_string(data.y.size()) +
                                 " values, and a predictor has " + std::to_string(x.size()));
            }
        }
        return prepare(data, groups, groupCount, options);
    });
    std::size_t largest = 0;
    for (std::size_t m = 0; m < prepared.fits.size(); ++m) {
        largest = std::max(largest, prepared.sizeOf(m));
    }
    const Cost cost =
        costOfFits(prepared.fits.size(), prepared.rows.size(), largest, options.method);
    const Device used = Call(call, options.device).run(cost, [&](Place place) {
        if (!prepared.rows.empty()) {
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

} // namespace RobustGD
