// `tensor_kernels tucker` and `tensor_kernels tt`.
#include <fmt/ranges.h>

#include <tensor_kernels/tensor_train.h>
#include <tensor_kernels/tucker.h>

#include "commands/commands.h"
#include "commands/tensor_command.h"

namespace TensorKernels::Driver {
namespace {

using namespace GpuLab::Harness;

constexpr const char* toleranceHelp =
    "Choose ranks that keep the relative error within this. --rank then limits them";

struct TuckerMethod {
    using Wanted = TuckerOptions;

    static TensorCommand::Kind kind() {
        return {"Tucker",      "core",
                "factor",      "The core's sizes: one for all axes, or one for each",
                toleranceHelp, "The most sweeps of HOOI, which improve the fit (default: 0)",
                tuckerLadders};
    }

    static Shape ranksIn(const Shape& given, std::size_t) { return given; }

    template <class T>
    static auto decompose(const std::vector<T>& x, const Shape& shape, const Wanted& wanted,
                          GpuLab::Device device) {
        return tucker(x, shape, wanted, device);
    }

    template <class T>
    static void moveArrays(TuckerModel<T>& model, Found& summary) {
        summary.ranks = model.core.shape;
        summary.add("core", std::move(model.core));
        summary.add("factor", std::move(model.factors));
    }
};

struct TrainMethod {
    using Wanted = TrainOptions;

    static TensorCommand::Kind kind() {
        return {"Tensor train", "",
                "core",         "The ranks between the axes: one for all, or one for each gap",
                toleranceHelp,  "",
                trainLadders};
    }

    // TensorLy's lists have a 1 at each end.
    static Shape ranksIn(const Shape& given, std::size_t modes) {
        if (given.size() != modes + 1) {
            return given;
        }
        if (given.front() != 1 || given.back() != 1) {
            throw GpuLab::InputError("with a rank for each end of the train, both must be 1");
        }
        return {given.begin() + 1, given.end() - 1};
    }

    template <class T>
    static auto decompose(const std::vector<T>& x, const Shape& shape, const Wanted& wanted,
                          GpuLab::Device device) {
        return tensorTrain(x, shape, wanted, device);
    }

    template <class T>
    static void moveArrays(TrainModel<T>& model, Found& summary) {
        for (std::size_t mode = 1; mode < model.cores.size(); ++mode) {
            summary.ranks.push_back(model.cores[mode].shape.front());
        }
        summary.add("core", std::move(model.cores));
    }
};

template <class Method>
class CompressionFlags {
public:
    void declare(Arguments& arguments) { shared_.declare(arguments); }

    void run(const Options& options) {
        const Shape given = parseRanks(shared_.rankText(), false);
        std::optional<Operand> operand = shared_.read(options);
        if (!operand) {
            return;
        }
        const Shape ranks = Method::ranksIn(given, operand->shape().size());
        Found found = shared_.worksInFloats() ? decompose<float>(*operand, ranks, options)
                                              : decompose<double>(*operand, ranks, options);
        if (!shared_.tolerance() &&
            found.ranks != (ranks.size() == 1 ? Shape(found.ranks.size(), ranks[0]) : ranks)) {
            note(options,
                 fmt::format("the ranks are lowered to {}: more could add nothing, given the "
                             "sizes and the other ranks",
                             fmt::join(found.ranks, ",")));
        }
        shared_.finish(std::move(found), options);
    }

private:
    template <class T>
    Found decompose(Operand& operand, const Shape& ranks, const Options& options) {
        std::vector<T> x;
        try {
            x = operand.take<T>();
        } catch (const GpuLab::InputError& error) {
            const std::string cause = error.what();
            throw GpuLab::InputError(cause + (cause.find("] is NaN") == std::string::npos
                                                  ? ""
                                                  : "; cp can leave missing entries out, and fill "
                                                    "them in with --rebuild"));
        }
        typename Method::Wanted wanted{ranks, shared_.tolerance()};
        shared_.fill(wanted);
        decltype(Method::decompose(x, {}, wanted, options.device)) found;
        shared_.call(options, [&] {
            found = Method::decompose(x, operand.shape(), wanted, options.device);
            return found.device;
        });
        x = std::vector<T>();
        Found summary = shared_.summaryOf(found, {});
        Method::moveArrays(found.model, summary);
        return summary;
    }

    TensorCommand shared_{Method::kind()};
};

} // namespace

Command tuckerCommand() {
    return commandOf<CompressionFlags<TuckerMethod>>("tucker",
                                                     "The Tucker decomposition of a tensor");
}

Command trainCommand() {
    return commandOf<CompressionFlags<TrainMethod>>("tt",
                                                    "The tensor-train decomposition of a tensor");
}

} // namespace TensorKernels::Driver
