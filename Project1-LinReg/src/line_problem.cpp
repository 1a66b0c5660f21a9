#include "line_problem.h"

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
    : rungs_(rungs), setup_(setup), size_(points.size() / 2), points_(std::move(points), 2 * size_),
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
    std::unique_ptr<Arrays>& arrays = on(processor);
    if (!arrays) {
        arrays = std::make_unique<Arrays>(
            Arrays{{processor, 2 * size_, setup_.offset},
                   {processor, 1},
                   {processor, 1},
                   {processor, processor == Processor::Gpu && setup_.roomForCopy ? 2 * size_ : 0}});
        arrays->points.write(points_.values());
    }
    arrays->fit.poison();
    arrays->sum.poison();
    arrays->copy.poison();
    fitFromHost_ = {};
}

void LineProblem::run(std::size_t rung, unsigned blockSize) {
    const Rung& row = rungs_[rung];
    const Arrays& arrays = *on(row.info.processor);
    double* points = arrays.points.data();
    task_ = row.task;
    isLineAlone_ = row.info.isSubmitted();
    if (task_ == Task::Fit) {
        row.fit({points, points + size_, size_, arrays.fit.data(), nullptr, blockSize});
    } else if (task_ == Task::FitFromHost) {
        fitFromHost_ = fit(points_.values().first(size_), points_.values().last(size_),
                           {.device = GpuLab::Device::Gpu});
    }
#ifdef GPULAB_HAS_CUDA
    if (task_ == Task::Sum) {
        detail::cubSum(points, static_cast<int>(2 * size_), arrays.sum.data());
    } else if (task_ == Task::Copy) {
        detail::plainCopyToGpu(points_.values().data(), arrays.copy.data(), 2 * size_);
    }
#endif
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
    Arrays& arrays = *on(processor);
    intercept_.reset();
    if (const Verdict input = arrays.points.compare(points_); !input.passed()) {
        on(processor).reset(); // The next rung gets a fresh copy.
        return {Verdict::Kind::WrongValue, "the input was changed: " + input.detail};
    }
    if (task_ == Task::Copy) {
        return arrays.copy.compare(points_);
    }
    if (task_ == Task::Sum) {
        return checkSum(arrays.sum.at(0));
    }
    const Fit found = task_ == Task::Fit ? arrays.fit.at(0) : fitFromHost_;
    intercept_ = found.intercept;
    const Verdict verdict = isLineAlone_ ? right_.judgeLine(found) : right_.judge(found);
    return verdict.passed() ? arrays.fit.checkGuards() : verdict;
}

void LineProblem::upload() {
    on(Processor::Gpu)->points.write(points_.values());
}

void LineProblem::download() {
    *on(Processor::Cpu)->fit.data() = on(Processor::Gpu)->fit.at(0);
}

} // namespace LinReg::Driver
