#include "driver/fit_problem.h"

#include <algorithm>

#include <fmt/format.h>

namespace RobustGD::Driver {
namespace {

using GpuLab::Device;
using GpuLab::Harness::Verdict;

constexpr double maxRatio = 3;
// A fit with this error has missed the curve; least squares' is 0.7 to 30. A tenth of them may.
constexpr double lostError = 0.5;

} // namespace

GroupedSets::GroupedSets(std::span<const DataSet> sets, bool onlyUnspoiled)
    : count_(sets.size()), degree_(sets.front().curve.size() - 1) {
    for (std::size_t m = 0; m < sets.size(); ++m) {
        for (std::size_t i = 0; i < sets[m].x.size(); ++i) {
            if (!onlyUnspoiled || !sets[m].isSpoiled[i]) {
                x_.push_back(sets[m].x[i]);
                y_.push_back(sets[m].y[i]);
                groups_.push_back(static_cast<std::uint32_t>(m));
            }
        }
    }
}

std::vector<Fit> GroupedSets::fit(Options options) const {
    options.degree = degree_;
    return fitGroups({{x_}, y_}, groups_, count_, options);
}

FitProblem::FitProblem(std::vector<DataSet> sets, double epsilon)
    : sets_(std::move(sets)), all_(sets_), epsilon_(epsilon),
      oracleError_(sortedErrors(
          GroupedSets(sets_, true)
              .fit({.method = Method::Ols, .device = Device::Cpu}))[sets_.size() / 2]) {}

std::string FitProblem::preview() const {
    return fmt::format(
        "models of {} samples, from host arrays; the median error may be {} times that "
        "of an oracle, which knows the wrong ones",
        sets_.front().x.size(), maxRatio);
}

void FitProblem::run(std::size_t rung, unsigned) {
    fits_ = all_.fit(
        {.training = {.epsilon = epsilon_}, .device = rung == 0 ? Device::Cpu : Device::Gpu});
}

// A fit that is missing, or not finite, has an infinite error.
std::vector<double> FitProblem::sortedErrors(std::span<const Fit> fits) const {
    std::vector<double> errors(fits.size());
    detail::parallelFor(fits.size(), [&](std::size_t m, std::size_t) {
        const double error = curveError(sets_[m].curve, fits[m].coefficients);
        errors[m] = fits[m].status == Status::Ok && !std::isnan(error) ? error : HUGE_VAL;
    });
    std::ranges::sort(errors);
    return errors;
}

Verdict FitProblem::judge(std::span<const Fit> fits) {
    ratio_.reset();
    if (fits.size() != sets_.size()) {
        return {Verdict::Kind::WrongCount,
                fmt::format("expected {} elements, got {}", sets_.size(), fits.size())};
    }
    const std::vector<double> errors = sortedErrors(fits);
    const double median = errors[errors.size() / 2];
    ratio_ = median / oracleError_;
    if (std::isinf(errors.back())) {
        return Verdict::wrong("a model has no fit");
    }
    if (errors.size() >= fewestModels && !(*ratio_ <= maxRatio)) {
        return Verdict::wrong(fmt::format("the median error is {:.3g}, and the oracle's {:.3g}",
                                          median, oracleError_));
    }
    const auto lost =
        static_cast<std::size_t>(errors.end() - std::ranges::lower_bound(errors, lostError));
    return 10 * lost <= errors.size()
               ? Verdict{}
               : Verdict::wrong(
                     fmt::format("{} of {} fits missed their curves", lost, errors.size()));
}

} // namespace RobustGD::Driver
