// `cp`, `tucker` and `tt` run one way: TensorCommand checks the flags and reads the tensor, its
// Method decomposes it, and TensorCommand reports what was Found.
#pragma once

#include <gpulab/timer.h>
#include <tensor_kernels/tensor.h>

#include "commands/kernel_command.h"
#include "tensor/modes.h"

namespace TensorKernels::Driver {

/// A decomposition, whatever its type and model.
struct Found {
    Shape ranks;
    std::vector<Result> results; ///< The model's arrays.
    double error = 0;
    unsigned iterations = 0;
    bool converged = true;
    std::optional<Result> rebuilt{};
    Json moreKeys = Json::object();
    std::string moreText{};                 ///< Whole lines, to come first.
    std::function<std::string()> picture{}; ///< If not that of the factors.

    template <class T>
    void add(const std::string& name, Tensor<T> array) {
        results.push_back({name, {std::move(array.shape), std::move(array.values)}});
    }

    /// As name_0, name_1 and so on.
    template <class T>
    void add(const std::string& name, std::vector<Tensor<T>> arrays) {
        for (std::size_t mode = 0; mode < arrays.size(); ++mode) {
            add(name + "_" + std::to_string(mode), std::move(arrays[mode]));
        }
    }
};

/// What the flags that the three share ask for.
struct Request {
    GpuLab::Harness::Options options;
    Shape ranks; ///< As they were given.
    std::optional<double> tolerance;
    std::optional<std::size_t> iterations;
    std::optional<double> stop;
    bool rebuilds = false;
    bool worksInFloats = false; ///< The tensor is of floats, and they can meet the tolerance.
    /// Times the library's work, which it runs once, or -r times.
    std::function<void(const std::function<GpuLab::Device()>&)> timed;
    std::function<void(const std::string& stage, const Progress&)> show;

    /// Sets those of a library call's options.
    template <class Options>
    void fill(Options& wanted, const std::string& stage = "") const {
        if constexpr (requires { wanted.stop; }) {
            wanted.iterations = static_cast<unsigned>(iterations.value_or(wanted.iterations));
            wanted.stop = stop.value_or(std::min(wanted.stop, tolerance.value_or(1) / 1000));
        }
        wanted.onProgress = [this, stage](const Progress& progress) { show(stage, progress); };
    }

    /// All but the model's ranks and arrays.
    template <class Model>
    Found summaryOf(const Decomposition<Model>& found) const {
        Found summary{{}, {}, found.error, found.iterations, found.converged};
        if (rebuilds) {
            auto whole = rebuild(found.model);
            summary.rebuilt = {"rebuilt", {std::move(whole.shape), std::move(whole.values)}};
        }
        return summary;
    }
};

class Method {
public:
    struct Kind {
        std::string title;
        std::string single; ///< The name of the model's one array that belongs to no mode, if any.
        std::string eachMode; ///< That of those that do.
        std::string rankHelp;
        std::string toleranceHelp;
        std::string iterationsHelp; ///< Empty if it does not iterate.
        Ladders (*ladders)();
        const char* remedy = "--rank can allow higher ranks"; ///< For a tolerance that is missed.
        bool takesRanges = false;                             ///< Of ranks, as in 1:6.
        std::size_t mostModes = detail::mostModes;
    };

    /// What a method's own flags come to.
    struct Needs {
        const char* fileFlag = nullptr; ///< One that was given, and needs a file.
        std::string otherInput{};       ///< A file that no result may replace.
    };

    virtual ~Method() = default;

    virtual Kind kind() const = 0;
    virtual void declare(GpuLab::Harness::Arguments&) {}
    /// Throws InputError, before any file is read.
    virtual Needs check(const Request&) const { return {}; }
    virtual Found decompose(Operand& operand, const Request& request) const = 0;
};

GpuLab::Harness::Command tensorCommand(std::string name, const std::string& help,
                                       std::shared_ptr<Method> (*makeMethod)());

template <class Which>
GpuLab::Harness::Command tensorCommand(std::string name, const std::string& help) {
    return tensorCommand(std::move(name), help,
                         []() -> std::shared_ptr<Method> { return std::make_shared<Which>(); });
}

} // namespace TensorKernels::Driver
