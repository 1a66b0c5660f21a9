#include "commands/tensor_command.h"

#include <fmt/ranges.h>

#include <gpulab/files/printable.h>
#include <gpulab/harness/text_table.h>

#include "commands/factor_plots.h"
#include "tensor/source.h"

namespace TensorKernels::Driver {

using GpuLab::InputError;
using namespace GpuLab::Harness;

namespace {

// "3", "4,5,6", or with `takesRanges` also "1:6", which has both ends.
Shape parseRanks(const std::string& text, bool takesRanges) {
    const auto refuse = [&] {
        throw InputError(fmt::format("--rank takes whole numbers from 1, as in {}, and is \"{}\"",
                                     takesRanges ? "3, 2,4,8 or 1:6" : "3 or 4,8,8",
                                     GpuLab::Files::printable(text)));
    };
    const auto rankIn = [&](const std::string& digits) {
        if (digits.empty() || digits.size() > 9 ||
            digits.find_first_not_of("0123456789") != std::string::npos || parseSize(digits) == 0) {
            refuse();
        }
        return parseSize(digits);
    };
    Shape ranks;
    for (std::size_t start = 0; !text.empty() && start <= text.size();) {
        const std::string item = text.substr(start, text.find(',', start) - start);
        const std::size_t colon = takesRanges ? item.find(':') : std::string::npos;
        const std::size_t first = rankIn(item.substr(0, colon));
        const std::size_t last =
            colon == std::string::npos ? first : rankIn(item.substr(colon + 1));
        if (last < first || last - first > 1 << 16) {
            refuse();
        }
        for (std::size_t rank = first; rank <= last; ++rank) {
            ranks.push_back(rank);
        }
        start += item.size() + 1;
    }
    return ranks;
}

class TensorCommand {
public:
    void declare(Arguments& arguments, std::shared_ptr<Method> method);

    void run(const Options& options) {
        request_.options = options;
        request_.ranks = parseRanks(ranks_, kind_.takesRanges);
        const Method::Needs needs = method_->check(request_);
        if (!shared_.hasFiles()) {
            runDriver(needs.fileFlag);
            return;
        }
        checkFlags();
        Operand operand = read(needs.otherInput);
        request_.show = std::bind_front(&TensorCommand::show, this);
        request_.timed = std::bind_front(&TensorCommand::call, this);
        report(method_->decompose(operand, request_));
        noteLeftovers();
    }

private:
    void runDriver(const char* fileFlag) const;
    void checkFlags() const;
    Operand read(const std::string& otherInput);
    void call(const std::function<GpuLab::Device()>& work);
    void show(const std::string& stage, const Progress& progress);
    void warn(const Found& found) const;
    void report(Found found) const;
    void noteLeftovers() const;

    std::shared_ptr<Method> method_;
    Method::Kind kind_{};
    KernelCommand shared_;
    Request request_;
    std::string ranks_;
    std::string plot_;
    Shape shape_;
    GpuLab::CpuTimer sinceShown_;
};

void TensorCommand::declare(Arguments& arguments, std::shared_ptr<Method> method) {
    method_ = std::move(method);
    kind_ = method_->kind();
    shared_.declareFiles(arguments,
                         fmt::format("A real .npy array with 3 to {} axes", kind_.mostModes),
                         (kind_.single.empty() ? "" : kind_.single + ".npy, ") + kind_.eachMode +
                             "_0.npy and so on");
    arguments.option("--rank", ranks_, kind_.rankHelp, {});
    arguments.number("--tolerance", request_.tolerance, kind_.toleranceHelp);
    if (!kind_.iterationsHelp.empty()) {
        arguments.count("--iterations", request_.iterations, kind_.iterationsHelp);
        arguments.number("--stop", request_.stop,
                         "An iteration that gains less fit than this is the last (default: 1e-8)");
    }
    arguments.flag("--rebuild", request_.rebuilds,
                   "With -o: write the model's tensor too, as rebuilt.npy");
    arguments.option("--plot", plot_, "The PNG file to draw the factors in", {});
    method_->declare(arguments);
}

void TensorCommand::runDriver(const char* fileFlag) const {
    for (const auto& [isGiven, name] : {std::pair{!ranks_.empty(), "--rank"},
                                        {request_.tolerance.has_value(), "--tolerance"},
                                        {request_.iterations.has_value(), "--iterations"},
                                        {request_.stop.has_value(), "--stop"},
                                        {request_.rebuilds, "--rebuild"},
                                        {!plot_.empty(), "--plot"}}) {
        fileFlag = isGiven ? name : fileFlag;
    }
    shared_.runDriver(kind_.ladders(), request_.options, fileFlag,
                      [](std::size_t n) { return Json{{"shape", {n, n, n}}}; });
}

void TensorCommand::checkFlags() const {
    if (ranks_.empty() && !request_.tolerance) {
        throw InputError("give --rank or --tolerance");
    }
    if (request_.tolerance && !(*request_.tolerance >= 0 && *request_.tolerance < 1)) {
        throw InputError("--tolerance is a relative error, from 0 to below 1");
    }
    if (request_.iterations > 1'000'000'000U) {
        throw InputError("--iterations is at most 1e9");
    }
    if (request_.rebuilds && !shared_.writes(request_.options)) {
        throw InputError("--rebuild needs -o, the folder for rebuilt.npy");
    }
}

Operand TensorCommand::read(const std::string& otherInput) {
    std::vector<std::string> names{kind_.single};
    std::erase(names, "");
    for (std::size_t mode = 0; mode < kind_.mostModes; ++mode) {
        names.push_back(fmt::format("{}_{}", kind_.eachMode, mode));
    }
    if (request_.rebuilds) {
        names.emplace_back("rebuilt");
    }
    Operand operand =
        std::move(shared_.read(1, names, request_.options, {otherInput, plot_}).front());
    shape_ = operand.shape();
    requireTensorShape(detail::TensorCall(operand.name, GpuLab::Device::Cpu), shape_,
                       kind_.mostModes);

    constexpr double finestForFloats = 1e-5;
    request_.worksInFloats =
        operand.isSingle() && request_.tolerance.value_or(1) >= finestForFloats;
    if (operand.isSingle() && !request_.worksInFloats && !operand.isComplex()) {
        note(request_.options, "float32 cannot resolve that tolerance, so the model is float64");
    }
    return operand;
}

void TensorCommand::call(const std::function<GpuLab::Device()>& work) {
    struct Clearing {
        ~Clearing() { showProgress(""); }
    } const clearing;
    sinceShown_ = {};
    shared_.call(request_.options, work);
}

void TensorCommand::show(const std::string& stage, const Progress& progress) {
    if (sinceShown_.elapsedMs() < 200) {
        return;
    }
    sinceShown_ = {};
    showProgress(
        stage + (progress.start > 0 ? fmt::format("start {}, ", progress.start + 1) : "") +
        (progress.iterations == 0
             ? fmt::format("mode {} of {}", progress.modes + 1, shape_.size())
             : fmt::format("iteration {}, fit {:.8f}", progress.iterations, 1 - progress.error)));
}

void TensorCommand::warn(const Found& found) const {
    if (!found.converged) {
        note(request_.options,
             fmt::format("warning: the fit was still rising after {} iteration(s); "
                         "--iterations allows more",
                         found.iterations));
    }
    if (request_.tolerance && found.error > *request_.tolerance) {
        note(request_.options,
             fmt::format("warning: the error is {:.3g}, and misses --tolerance {:.3g}; {}",
                         found.error, *request_.tolerance,
                         found.error < 1e-13 ? "that is finer than rounding" : kind_.remedy));
    }
}

void TensorCommand::report(Found found) const {
    warn(found);
    const std::size_t entries = detail::productOf(shape_);
    std::size_t numbers = 0;
    for (const Result& result : found.results) {
        numbers += detail::productOf(result.array.shape);
    }
    const double compression = static_cast<double>(entries) / static_cast<double>(numbers);
    Outcome outcome{fmt::format("{} of {}, {}", kind_.title, detail::describeSizes(shape_),
                                request_.worksInFloats ? "float32" : "float64"),
                    std::move(found.results),
                    {{"shape", shape_},
                     {"ranks", found.ranks},
                     {"fit", 1 - found.error},
                     {"error", found.error},
                     {"compression", compression},
                     {"iterations", found.iterations},
                     {"converged", found.converged}}};
    if (request_.tolerance) {
        outcome.keys["tolerance_met"] = found.error <= *request_.tolerance;
    }
    outcome.keys.update(found.moreKeys);
    outcome.text =
        found.moreText +
        fmt::format("rank{}: {}\nfit: {:.8f} (relative error {:.3g})\n"
                    "compression: {}x ({} numbers for {})\niterations: {}\n",
                    found.ranks.size() > 1 ? "s" : "", fmt::join(found.ranks, ", "),
                    1 - found.error, found.error, threeDigits(compression), numbers, entries,
                    found.iterations == 0 ? "none, a direct method"
                                          : fmt::format("{}, {}converged", found.iterations,
                                                        found.converged ? "" : "not "));
    if (!plot_.empty()) {
        outcome.picture = {plot_, found.picture ? found.picture() : plotFactors(outcome.results)};
    }
    if (found.rebuilt) {
        outcome.results.push_back(std::move(*found.rebuilt));
    }
    shared_.finish(outcome, request_.options);
}

void TensorCommand::noteLeftovers() const {
    std::vector<std::string> unwritten(request_.rebuilds ? 0 : 1, "rebuilt");
    for (std::size_t mode = shape_.size(); mode < kind_.mostModes; ++mode) {
        unwritten.push_back(fmt::format("{}_{}", kind_.eachMode, mode));
    }
    shared_.noteLeftovers(unwritten, request_.options);
}

} // namespace

Command tensorCommand(std::string name, const std::string& help,
                      std::shared_ptr<Method> (*makeMethod)()) {
    return commandOf<TensorCommand>(std::move(name), help + alsoRunsDriver,
                                    [=](TensorCommand& command, Arguments& arguments) {
                                        command.declare(arguments, makeMethod());
                                    });
}

} // namespace TensorKernels::Driver
