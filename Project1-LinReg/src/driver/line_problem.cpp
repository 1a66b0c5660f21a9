#include "driver/line_problem.h"

#include <cmath>
#include <limits>

#include <fmt/format.h>

#include <linreg/linreg.h>

#include "peers/peers.h"

namespace LinReg::Driver {

using GpuLab::Harness::Verdict;
using Task = Rung::Task;

LineProblem::LineProblem(std::span<const Rung> rungs, GpuLab::HostBuffer<double> points,
                         Setup setup)
    : rungs_(rungs), setup_(setup), size_(points.size() / 2),
      points_(std::move(points), setup.offset),
      right_(referenceFit(points_.values().first(size_), points_.values().last(size_))) {}

double LineProblem::bytesMoved() const {
    return static_cast<double>(points_.values().size_bytes());
}

std::string LineProblem::preview() const {
    const std::span<const double> values = points_.values();
    const auto point = [&](std::size_t i) {
        return fmt::format("({:.0f}, {:.2f}) ", values[i], values[size_ + i]);
    };
    return "[ " + point(0) + (size_ > 2 ? point(1) : "") + (size_ > 3 ? "... " : "") +
           point(size_ - 1) + "]";
}

void LineProblem::prepare(Processor processor) {
    points_.on(processor);
    fit_[processor].poison();
    sum_[processor].poison();
    if (processor == Processor::Gpu && setup_.roomForCopy) {
        copy_[processor].poison();
    }
    fitFromHost_ = {};
}

void LineProblem::run(std::size_t rung, unsigned blockSize) {
    const Rung& row = rungs_[rung];
    const Processor processor = row.info.processor;
    const double* points = points_.on(processor);
    task_ = row.task;
    isLineAlone_ = row.info.isSubmitted();
    if (task_ == Task::Fit) {
        row.run({points, points + size_, size_, fit_[processor].data(), nullptr, blockSize});
    } else if (task_ == Task::FitFromHost) {
        fitFromHost_ = fit(points_.values().first(size_), points_.values().last(size_),
                           {.device = GpuLab::Device::Gpu});
    } else if (task_ == Task::Sum) {
        GPULAB_ON_GPU(detail::cubSum(points, static_cast<int>(2 * size_), sum_[processor].data()));
    } else {
        GPULAB_ON_GPU(
            detail::plainCopyToGpu(points_.values().data(), copy_[processor].data(), 2 * size_));
    }
}

// The fit's line passes through the mean point, and the example's x has a known sum.
Verdict LineProblem::checkSum(double found) const {
    const auto count = static_cast<double>(size_);
    const double sumX = count * (count - 1) / 2;
    const double sum = sumX + right_.fit.slope * sumX + right_.fit.intercept * count;
    if (std::abs(found - sum) <= count * std::numeric_limits<double>::epsilon() * sum) {
        return {};
    }
    return {Verdict::Kind::WrongValue, fmt::format("sum: a = {}, b = {}", sum, found)};
}

Verdict LineProblem::check(Processor processor) {
    intercept_.reset();
    if (Verdict input = points_.check(processor); !input.passed()) {
        return input;
    }
    if (task_ == Task::Copy) {
        return copy_[processor].compare(points_.reference());
    }
    if (task_ == Task::Sum) {
        return checkSum(sum_[processor].at(0));
    }
    const Fit found = task_ == Task::Fit ? fit_[processor].at(0) : fitFromHost_;
    intercept_ = found.intercept;
    const Verdict verdict = isLineAlone_ ? right_.judgeLine(found) : right_.judge(found);
    return verdict.passed() ? fit_[processor].checkGuards() : verdict;
}

void LineProblem::upload() {
    points_.upload();
}

void LineProblem::download() {
    fit_.download();
}

} // namespace LinReg::Driver
