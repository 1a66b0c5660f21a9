// What `cp`, `tucker` and `tt` share: their flags, the progress line, and the report.
#pragma once

#include <gpulab/timer.h>
#include <tensor_kernels/tensor.h>

#include "commands/kernel_command.h"

namespace TensorKernels::Driver {

/// "3", "4,5,6", or with `takesRanges` also "1:6", which has both ends. Throws InputError.
Shape parseRanks(const std::string& text, bool takesRanges);

/// A decomposition, whatever its type and model.
struct Found {
    Shape ranks;
    std::vector<Result> results; ///< The model's arrays.
    double error = 0;
    unsigned iterations = 0;
    bool converged = true;
    std::optional<Result> rebuilt{};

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

class TensorCommand {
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
    };

    explicit TensorCommand(Kind kind) : kind_(std::move(kind)) {}

    void declare(GpuLab::Harness::Arguments& arguments);

    /// Reads the tensor. Without a file it runs the driver, and returns nothing. `fileFlag` names
    /// another flag that was given and needs a file, or is null. `mask` is another file to keep.
    std::optional<Operand> read(const GpuLab::Harness::Options& options,
                                const char* fileFlag = nullptr, const std::string& mask = "");

    const std::string& rankText() const { return ranks_; }
    std::optional<double> tolerance() const { return tolerance_; }
    /// Whether the work is in floats: the tensor is, and they can meet the tolerance.
    bool worksInFloats() const { return worksInFloats_; }

    /// Sets what the flags give of a library call's options.
    template <class Options>
    void fill(Options& options, const std::string& stage = "") {
        if constexpr (requires { options.stop; }) {
            options.iterations = static_cast<unsigned>(iterations_.value_or(options.iterations));
            options.stop = stop_.value_or(std::min(options.stop, tolerance_.value_or(1) / 1000));
        }
        options.onProgress = [this, stage](const Progress& progress) { show(stage, progress); };
    }

    /// Times work(), which runs once, or -r times.
    void call(const GpuLab::Harness::Options& options, const std::function<GpuLab::Device()>& work);

    /// All but the model's arrays.
    template <class Model>
    Found summaryOf(const Decomposition<Model>& found, Shape ranks) const {
        Found summary{std::move(ranks), {}, found.error, found.iterations, found.converged};
        if (rebuilds_) {
            auto whole = rebuild(found.model);
            summary.rebuilt = {"rebuilt", {std::move(whole.shape), std::move(whole.values)}};
        }
        return summary;
    }

    /// Warns, writes and reports. `more` has keys and lines to add, and `picture` replaces the
    /// factors'.
    void finish(Found found, const GpuLab::Harness::Options& options, const Outcome& more = {},
                const std::function<std::string()>& picture = {}) const;

private:
    void show(const std::string& stage, const Progress& progress);
    void warn(const Found& found, const GpuLab::Harness::Options& options) const;

    Kind kind_;
    KernelCommand shared_;
    std::string ranks_;
    std::optional<double> tolerance_;
    std::optional<std::size_t> iterations_;
    std::optional<double> stop_;
    std::string plot_;
    bool rebuilds_ = false;
    Shape shape_;
    bool worksInFloats_ = false;
    GpuLab::CpuTimer sinceShown_;
};

} // namespace TensorKernels::Driver
