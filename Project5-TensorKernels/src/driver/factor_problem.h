// What the problems of QR and of the SVD share: the matrices, and running a rung or a peer on them.
#pragma once

#include "driver/factor_ladders.h"
#include "driver/kernel_problem.h"
#include "driver/residuals.h"

namespace TensorKernels::Driver {

template <class T, class Job>
class FactorProblem : public KernelProblem<T> {
public:
    bool suits(std::size_t rung) const override {
        return rungs_[rung].suits == nullptr || rungs_[rung].suits(recipe_);
    }

    std::optional<double> plan(std::size_t rung) override {
        plan_.reset();
        if (rungs_[rung].plan != nullptr) {
            plan_ = rungs_[rung].plan(jobFor(rung));
        }
        return std::nullopt;
    }

    void prepare(Processor processor) override {
        KernelProblem<T>::prepare(processor);
        if (plan_) {
            plan_->load();
        }
    }

    void run(std::size_t rung, unsigned) override {
        lastRung_ = rung;
        plan_ ? plan_->run() : rungs_[rung].run(jobFor(rung));
    }

    Verdict check(Processor processor) override {
        deliver();
        return KernelProblem<T>::check(processor);
    }

    Verdict checkAgain(Processor processor) override {
        deliver();
        return KernelProblem<T>::checkAgain(processor);
    }

    double workDone(std::size_t rung) const override {
        return static_cast<double>(shapeFor(rung).count) / static_cast<double>(shape().count);
    }

    std::optional<double> answer() const override { return units_; }

protected:
    struct Residual {
        const char* name;
        double size;
    };

    FactorProblem(const MatrixRecipe& recipe, std::uint64_t seed,
                  const std::vector<FactorRung<Job>>& rungs)
        : KernelProblem<T>(describeMatrices(recipe.shape),
                           {recipe.shape.count, recipe.shape.rows, recipe.shape.columns}),
          recipe_(recipe), rungs_(rungs) {
        GpuLab::HostBuffer<T> a = makeMatrices<T>(recipe, seed);
        exponent_ = detail::largestExponent(a.data(), a.size(), {});
        this->addInput(std::move(a));
    }

    /// With the outputs on that processor.
    virtual Job jobOn(Processor processor, const T* a, MatrixShape shape) = 0;
    /// The job's arrays are in host memory.
    virtual Verdict judgeFactors(const Job& job, const FactorRung<Job>& rung) = 0;

    MatrixShape shape() const { return recipe_.shape; }
    int exponent() const { return exponent_; }

    Verdict judgeResiduals(std::initializer_list<Residual> residuals) {
        constexpr double mostForApproximate = 0.05;
        const double unit = roundingUnit<T>(shape());
        Verdict verdict;
        double worst = 0;
        for (const auto& [name, size] : residuals) {
            verdict = verdict.passed() ? judgeResidual(name, size, unit) : verdict;
            worst = worseOf(worst, size);
        }
        verdict.isNear = !verdict.passed() && worst <= mostForApproximate;
        units_ = worst / unit;
        return verdict;
    }

private:
    MatrixShape shapeFor(std::size_t rung) const {
        return {shape().rows, shape().columns, std::min(shape().count, rungs_[rung].mostMatrices)};
    }

    Job jobFor(std::size_t rung) {
        const Processor processor = rungs_[rung].info.processor;
        return jobOn(processor, this->input(0, processor), shapeFor(rung));
    }

    void deliver() {
        if (plan_) {
            plan_->deliver();
        }
    }

    bool runsOnOurThreads() const override { return shape().count > 1; }

    Verdict judge(Processor) override {
        return judgeFactors(jobOn(Processor::Cpu, this->valuesOf(0), shapeFor(lastRung_)),
                            rungs_[lastRung_]);
    }

    MatrixRecipe recipe_;
    const std::vector<FactorRung<Job>>& rungs_;
    int exponent_ = 0;
    std::size_t lastRung_ = 0;
    double units_ = 0;
    Peers::OwnedPlan plan_;
};

} // namespace TensorKernels::Driver
