#include "driver/train_problem.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <gpulab/detail/current_gpu.h>
#include <gpulab/detail/if_cuda.h>

#include "train/rungs.h"

namespace RobustGD::Driver {
namespace {

using GpuLab::Harness::bufferOf;
using GpuLab::Harness::Verdict;

constexpr std::size_t wholeReferenceRuns = 8;

// Errors are shares of the curve's variance. On the driver's data, trimmed descent ends at 0.02 to
// 0.04 in the median, and least squares at 5 to 30.
constexpr double maxMedianError = 0.1;
constexpr double maxErrorFromReference = 0.002;
constexpr std::size_t fewestForMedian = 10;

} // namespace

TrainProblem::TrainProblem(std::span<const Rung> rungs, const std::vector<DataSet>& sets,
                           const detail::Descent& descent, Check check)
    : rungs_(rungs), descent_(descent), check_(check), samples_(samplesOf(sets)),
      columns_(bufferOf<float>(samples_.columns)),
      offsets_(bufferOf<std::uint64_t>(samples_.offsets)) {
    for (const DataSet& set : sets) {
        curves_.push_back(set.curve);
    }
    // From the first model to the last.
    const std::size_t count =
        check == Check::Weights ? sets.size() : std::min(sets.size(), wholeReferenceRuns);
    const auto modelOf = [&](std::size_t i) {
        return i == 0 ? 0 : i * (sets.size() - 1) / (count - 1);
    };
    std::vector<ReferenceRun> runs(count);
    detail::parallelFor(count, [&](std::size_t i, std::size_t) {
        runs[i] = referenceRun(samples_, modelOf(i), descent);
    });
    for (std::size_t i = 0; i < count; ++i) {
        if (check == Check::Curves || runs[i].isDecisive) {
            references_[modelOf(i)] = std::move(runs[i]);
        }
    }
}

std::string TrainProblem::preview() const {
    std::string text =
        fmt::format("{} model(s) of {} weights, {} samples in all; {} steps of {}; {} checked "
                    "against the reference",
                    samples_.modelCount(), samples_.weightCount, samples_.offsets.back(),
                    descent_.steps, descent_.batch, references_.size());
    if (GpuLab::detail::hasCudaStarted() && GpuLab::hasGpu() && check_ == Check::Curves) {
        const detail::Job job = samples_.jobAt(samples_.columns.data(), nullptr, descent_);
        GPULAB_ON_GPU(text +=
                      fmt::format("\n    shared memory for each model: {} bytes by block, {} tuned",
                                  detail::blockSharedBytes(job), detail::tunedSharedBytes(job)));
    }
    return text;
}

void TrainProblem::prepare(Processor processor) {
    columns_.on(processor);
    offsets_.on(processor);
    weights_[processor].poison();
}

void TrainProblem::run(std::size_t rung, unsigned) {
    const Processor processor = rungs_[rung].info.processor;
    detail::Job job = samples_.jobAt(columns_.on(processor), offsets_.on(processor), descent_);
    job.weights = weights_[processor].data();
    rungs_[rung].run(job);
}

Verdict TrainProblem::checkWeights(std::span<const double> weights) const {
    if (references_.empty()) {
        return Verdict::wrong(
            "rounding could change the trimming of every model; try another seed");
    }
    for (const auto& [model, right] : references_) {
        for (std::size_t j = 0; j < right.weights.size(); ++j) {
            const std::size_t i = model * samples_.weightCount + j;
            if (std::abs(weights[i] - right.weights[j]) > right.tolerance) {
                return Verdict::wrong(
                    fmt::format("a[{0}] = {1:.9g}, b[{0}] = {2:.9g}, which may differ by {3:.1e}",
                                i, right.weights[j], weights[i], right.tolerance));
            }
        }
    }
    return {};
}

Verdict TrainProblem::checkCurves(std::span<const double> weights) {
    const auto fitted = [&](std::size_t model) {
        return weights.subspan(model * samples_.weightCount, samples_.weightCount);
    };
    std::vector<double> errors(curves_.size());
    detail::parallelFor(errors.size(), [&](std::size_t model, std::size_t) {
        errors[model] = curveError(curves_[model], fitted(model));
    });
    std::ranges::sort(errors);
    medianError_ = errors[errors.size() / 2];
    if (errors.size() >= fewestForMedian && *medianError_ > maxMedianError) {
        return Verdict::wrong(fmt::format("the median error is {:.3g}, and may be {}",
                                          *medianError_, maxMedianError));
    }
    for (const auto& [model, right] : references_) {
        if (const double error = curveError(right.weights, fitted(model));
            error > maxErrorFromReference) {
            return Verdict::wrong(
                fmt::format("model {} is {:.3g} from the reference's curve, and may be {}", model,
                            error, maxErrorFromReference));
        }
    }
    return {};
}

Verdict TrainProblem::check(Processor processor) {
    medianError_.reset();
    if (Verdict input =
            GpuLab::Harness::firstFailure({columns_.check(processor), offsets_.check(processor)});
        !input.passed()) {
        return input;
    }
    const std::span<const float> found = weights_.onHost(processor);
    if (const auto bad =
            std::ranges::find_if(found, [](float weight) { return !std::isfinite(weight); });
        bad != found.end()) {
        return Verdict::wrong(fmt::format("b[{}] = {}", bad - found.begin(), *bad));
    }
    const std::vector<double> weights(found.begin(), found.end());
    const Verdict verdict = check_ == Check::Weights ? checkWeights(weights) : checkCurves(weights);
    return verdict.passed() ? weights_[processor].checkGuards() : verdict;
}

void TrainProblem::upload() {
    columns_.upload();
    offsets_.upload();
}

void TrainProblem::download() {
    weights_.download();
}

} // namespace RobustGD::Driver
