// Data sets for the whole of Method::Auto, from host arrays to coefficients, with the means to
// judge the result.
#pragma once

#include <gpulab/harness/ladder.h>
#include <robust_gd/robust_gd.h>

#include "driver/scenarios.h"

namespace RobustGD::Driver {

/// One fitGroups() of all the sets. The oracle is Method::Ols with `onlyUnspoiled`.
class GroupedSets {
public:
    explicit GroupedSets(std::span<const DataSet> sets, bool onlyUnspoiled = false);

    /// With the degree of the sets' curves.
    std::vector<Fit> fit(Options options) const;

private:
    std::vector<double> x_;
    std::vector<double> y_;
    std::vector<std::uint32_t> groups_;
    std::size_t count_;
    std::size_t degree_;
};

/// Rung 0 is the CPU and rung 1 the GPU.
class FitProblem final : public GpuLab::Harness::Problem {
    using Processor = GpuLab::Harness::Processor;

public:
    /// The median of fewer errors would pass the limit by chance.
    static constexpr std::size_t fewestModels = 40;

    FitProblem(std::vector<DataSet> sets, double epsilon);

    double bytesMoved() const override { return 0; } // Memory is not the limit.
    std::string preview() const override;
    void prepare(Processor) override { fits_.clear(); }
    void run(std::size_t rung, unsigned blockSize) override;
    GpuLab::Harness::Verdict check(Processor) override { return judge(fits_); }
    /// The median error over the oracle's.
    std::optional<double> answer() const override { return ratio_; }
    // The call is on host data, so its time has the transfers already.
    void upload() override {}
    void download() override {}

    GpuLab::Harness::Verdict judge(std::span<const Fit> fits);

private:
    std::vector<double> sortedErrors(std::span<const Fit> fits) const;

    std::vector<DataSet> sets_;
    GroupedSets all_;
    double epsilon_;
    double oracleError_;
    std::vector<Fit> fits_;
    std::optional<double> ratio_;
};

} // namespace RobustGD::Driver
