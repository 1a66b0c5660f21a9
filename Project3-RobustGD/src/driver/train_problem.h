// Models to train, with the means to judge the result: the problem that both ladders pose.
#pragma once

#include <map>

#include <gpulab/harness/rung_table.h>

#include "driver/reference.h"

namespace RobustGD::Driver {

using Rung = GpuLab::Harness::Rung<detail::Job>;

class TrainProblem final : public GpuLab::Harness::Problem {
    using Processor = GpuLab::Harness::Processor;
    using Verdict = GpuLab::Harness::Verdict;

public:
    enum class Check {
        /// For a few steps: each weight is within rounding of the reference's. A model whose
        /// trimming rounding could change is left out, but one must remain.
        Weights,
        /// For a whole run, in which rounding does change the trimming: the curves are close to the
        /// reference's, of which there is time for a few, and in the median to the true ones.
        Curves,
    };

    /// `rungs` must outlive the problem.
    TrainProblem(std::span<const Rung> rungs, const std::vector<DataSet>& sets,
                 const detail::Descent& descent, Check check);

    double bytesMoved() const override { return 0; } // Memory is not the limit.
    std::string preview() const override;
    void prepare(Processor processor) override;
    void run(std::size_t rung, unsigned blockSize) override;
    Verdict check(Processor processor) override;
    /// The median error against the true curves.
    std::optional<double> answer() const override { return medianError_; }
    void upload() override;
    void download() override;

private:
    std::size_t weightTotal() const { return samples_.modelCount() * samples_.weightCount; }
    Verdict checkWeights(std::span<const double> weights) const;
    Verdict checkCurves(std::span<const double> weights);

    std::span<const Rung> rungs_;
    detail::Descent descent_;
    Check check_;
    Samples samples_;
    GpuLab::Harness::Input<float> columns_;
    GpuLab::Harness::Input<std::uint64_t> offsets_;
    GpuLab::Harness::Output<float> weights_{weightTotal()};
    std::vector<std::vector<double>> curves_;
    std::map<std::size_t, ReferenceRun> references_; // By model.
    std::optional<double> medianError_;
};

} // namespace RobustGD::Driver
