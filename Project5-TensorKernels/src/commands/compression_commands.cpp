// `tensor_kernels tucker` and `tensor_kernels tt`.
#include <fmt/ranges.h>

#include <tensor_kernels/tensor_train.h>
#include <tensor_kernels/tucker.h>

#include "commands/commands.h"
#include "commands/gap_flags.h"
#include "tensor/modes.h"

namespace TensorKernels::Driver {
namespace {

using namespace GpuLab::Harness;

constexpr const char* toleranceHelp =
    "Choose ranks that keep the relative error within this. --rank then limits them";

struct AsTucker {
    using Wanted = TuckerOptions;
    static constexpr bool takesGaps = true;

    static Method::Kind kind() {
        return {"Tucker",
                "core",
                "factor",
                "The core's sizes: one for all axes, or one for each",
                toleranceHelp,
                "The most sweeps of HOOI, which improve the fit (default: 0, or with missing "
                "entries 500)",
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

struct AsTrain {
    using Wanted = TrainOptions;
    static constexpr bool takesGaps = false;

    static Method::Kind kind() {
        Method::Kind train{
            "Tensor train", "",
            "core",         "The ranks between the axes: one for all, or one for each gap",
            toleranceHelp,  "",
            trainLadders};
        train.mostModes = detail::mostTrainModes;
        return train;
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

template <class Form>
class Compression final : public Method {
public:
    Kind kind() const override { return Form::kind(); }

    void declare(Arguments& arguments) override {
        if (Form::takesGaps) {
            gaps_.declare(arguments);
        }
    }

    Needs check(const Request&) const override { return gaps_.check(); }

    Found decompose(Operand& operand, const Request& request) const override {
        const Shape ranks = Form::ranksIn(request.ranks, operand.shape().size());
        Found found = request.worksInFloats ? decomposeAs<float>(operand, ranks, request)
                                            : decomposeAs<double>(operand, ranks, request);
        if (!request.tolerance &&
            found.ranks != (ranks.size() == 1 ? Shape(found.ranks.size(), ranks[0]) : ranks)) {
            note(request.options,
                 fmt::format("the ranks are lowered to {}: more could add nothing, given the "
                             "sizes and the other ranks",
                             fmt::join(found.ranks, ",")));
        }
        return found;
    }

private:
    template <class T>
    Found decomposeAs(Operand& operand, const Shape& ranks, const Request& request) const {
        std::vector<T> x = Form::takesGaps
                               ? operand.takeUnchecked<T>()
                               : operand.take<T>("; cp can leave missing entries out, as can "
                                                 "tucker, and fill them in with --rebuild");
        const std::size_t missing =
            Form::takesGaps ? gaps_.apply(x, operand.shape(), request.options) : 0;
        typename Form::Wanted wanted{ranks, request.tolerance};
        request.fill(wanted);
        decltype(Form::decompose(x, {}, wanted, {})) found;
        request.timed([&] {
            found = Form::decompose(x, operand.shape(), wanted, request.options.device);
            return found.device;
        });
        x = std::vector<T>();
        Found summary = request.summaryOf(found);
        if (Form::takesGaps) {
            reportGaps(missing, operand.shape(), summary);
        }
        Form::moveArrays(found.model, summary);
        return summary;
    }

    GapFlags gaps_;
};

} // namespace

Command tuckerCommand() {
    return tensorCommand<Compression<AsTucker>>("tucker", "The Tucker decomposition of a tensor");
}

Command trainCommand() {
    return tensorCommand<Compression<AsTrain>>("tt", "The tensor-train decomposition of a tensor");
}

} // namespace TensorKernels::Driver
