// What the problems of the three decompositions share.
#pragma once

#include <gpulab/detail/host_memory.h>

#include "driver/kernel_problem.h"
#include "driver/ladders.h"
#include "driver/submitted_models.h"
#include "driver/test_tensors.h"
#include "peers/peers.h"
#include "tensor/source.h"

namespace TensorKernels::Driver {

/// Over the planted tensor, in norm.
inline constexpr double plantedNoise = 0.01;

/// On a CPU, plain loops take too long past this size of cube.
inline constexpr std::size_t largestForPlainLoops = 256;

inline GpuLab::Harness::Ladder onCubes(GpuLab::Harness::Ladder ladder) {
    ladder.driverSize = 64;
    ladder.emulatedSize = 16;
    ladder.benchSizes = {64, 200, 512};
    ladder.unit = "entries along each axis";
    return ladder;
}

/// n x n x n. Throws InputError or OutOfMemoryError if that cannot be tested.
inline Shape cubeOf(std::size_t n) {
    if (n == 0) {
        throw GpuLab::InputError("-N must be at least 1");
    }
    GpuLab::detail::requireHostMemory(detail::productOf({n, n, n, 6 * sizeof(double)}),
                                      "testing " + detail::describeSizes({n, n, n}));
    return {n, n, n};
}

/// A problem on a tensor of that shape, at that rank.
using TensorMaker = OwnedProblem (*)(const Shape&, std::size_t rank, std::uint64_t seed);

/// Adds cells for three and four modes, with the ranks from 2 to 256 for which takes(shape, rank).
GpuLab::Harness::Grid withTensorCells(GpuLab::Harness::Grid grid, TensorMaker ofFloats,
                                      TensorMaker ofDoubles,
                                      bool (*takes)(const Shape&, std::size_t rank));

/// Its input is a tensor, and its output a model that no guard is needed for.
template <class T>
class TensorProblem : public KernelProblem<T> {
public:
    std::optional<GpuLab::Harness::FlopCount> flopCount(Processor) const override {
        return std::nullopt;
    }

protected:
    explicit TensorProblem(const Tensor<T>& tensor)
        : KernelProblem<T>(detail::describeSizes(tensor.shape), tensor.shape),
          shape_(tensor.shape) {
        GpuLab::HostBuffer<T> values(tensor.values.size());
        detail::parallelRanges(values.size(), [&](std::size_t begin, std::size_t end) {
            std::copy_n(&tensor.values[begin], end - begin, values.data() + begin);
        });
        this->addInput(std::move(values));
    }

    double flops() const override { return 0; }
    bool runsOnOurThreads() const override { return true; }
    const Shape& shape() const { return shape_; }

private:
    Shape shape_;
};

template <class T, class Model>
struct ModelRung {
    /// `x` is in the place. It is empty for a problem that the rung is not for.
    using Run =
        std::function<Decomposition<Model>(std::span<const T> x, const Shape&, detail::Place)>;

    ModelRung(GpuLab::Harness::RungInfo what, Run how)
        : info(std::move(what)), run(std::move(how)) {}

    GpuLab::Harness::RungInfo info;
    Run run;
    /// A peer's, in place of `run`.
    std::function<Peers::OwnedPlan(const Peers::GpuTensor<T>&, Decomposition<Model>& result)> plan;
    bool isTimedByIteration = false;
};

/// Why a model's arrays are not as its header promises, or nothing.
template <class T>
std::string flawOf(const CpModel<T>& model, const Shape& shape);
template <class T>
std::string flawOf(const TuckerModel<T>& model, const Shape& shape);
template <class T>
std::string flawOf(const TrainModel<T>& model, const Shape& shape);

/// All of a model's numbers, in order.
template <class T>
std::vector<T> numbersOf(const CpModel<T>& model);
template <class T>
std::vector<T> numbersOf(const TuckerModel<T>& model);
template <class T>
std::vector<T> numbersOf(const TrainModel<T>& model);

/// A rung must come within `bound` of the whole tensor, and say truly how near it came.
template <class T, class Model>
class ModelProblem final : public TensorProblem<T> {
public:
    /// `given` is `whole`, or that with gaps.
    ModelProblem(const Tensor<T>& given, Tensor<T> whole, double bound,
                 std::vector<ModelRung<T, Model>> rungs)
        : TensorProblem<T>(given), whole_(std::move(whole.values)), bound_(bound),
          rungs_(std::move(rungs)) {}
    ModelProblem(const Tensor<T>& given, double bound, std::vector<ModelRung<T, Model>> rungs)
        : ModelProblem(given, {}, bound, std::move(rungs)) {}

    bool suits(std::size_t rung) const override { return rungs_[rung].run || rungs_[rung].plan; }

    std::optional<double> plan(std::size_t rung) override {
        plan_.reset();
        if (rungs_[rung].plan) {
            plan_ = rungs_[rung].plan({this->input(0, Processor::Gpu), this->shape()}, planned_);
        }
        return std::nullopt;
    }

    void prepare(Processor processor) override {
        TensorProblem<T>::prepare(processor);
        found_.reset();
    }

    void run(std::size_t rung, unsigned) override {
        if (plan_) {
            plan_->run();
            return;
        }
        const Processor processor = rungs_[rung].info.processor;
        found_ = rungs_[rung].run({this->input(0, processor), detail::productOf(this->shape())},
                                  this->shape(), {processor == Processor::Gpu});
    }

    double workDone(std::size_t rung) const override {
        return rungs_[rung].isTimedByIteration && found_ ? found_->iterations : 1;
    }

    std::optional<double> answer() const override {
        return found_ ? std::optional(found_->error) : std::nullopt;
    }

    std::optional<Decomposition<Model>>& found() { return found_; }

private:
    Verdict judge(Processor) override {
        if (plan_) {
            plan_->deliver();
            found_ = planned_;
        }
        if (!found_) {
            return Verdict::wrong("there is no model");
        }
        std::pair numbers{numbersOf(found_->model), found_->error};
        if (numbers == passed_) {
            return {};
        }
        Verdict verdict = judgeModel();
        if (verdict.passed()) {
            passed_ = std::move(numbers);
        }
        return verdict;
    }

    Verdict judgeModel() {
        if (const std::string flaw = flawOf(found_->model, this->shape()); !flaw.empty()) {
            return Verdict::wrong(flaw);
        }
        if (!(found_->error <= bound_)) {
            return Verdict::wrong(
                fmt::format("the error is {:.3g}, and may be {:.3g}", found_->error, bound_));
        }
        const T* const x = whole_.empty() ? this->valuesOf(0) : whole_.data();
        const std::size_t size = detail::productOf(this->shape());
        const Entries entryAt = entriesOf(found_->model);
        const double sampled = sampledSize(
            size, [&](std::size_t i) { return x[i] - entryAt(indexOf(i, this->shape())); });
        const double norm = std::sqrt(detail::compare<T>(x, size, 0, nullptr, {}).squares /
                                      static_cast<double>(size));
        if (!(std::abs(sampled - found_->error * norm) <=
              (0.1 * found_->error + 30 * detail::epsilonOf<T>)*norm)) {
            return Verdict::wrong(
                fmt::format("the error is given as {:.3g}, and entries show {:.3g}", found_->error,
                            sampled / norm));
        }
        return {};
    }

    std::vector<T> whole_;
    double bound_;
    std::vector<ModelRung<T, Model>> rungs_;
    std::optional<Decomposition<Model>> found_;
    std::optional<std::pair<std::vector<T>, double>> passed_; // The last model to, and its error.
    Decomposition<Model> planned_;
    Peers::OwnedPlan plan_;
};

} // namespace TensorKernels::Driver
