#include "commands/tensor_command.h"

#include <fmt/ranges.h>

#include <gpulab/files/printable.h>
#include <gpulab/harness/text_table.h>

#include "commands/factor_plots.h"
#include "tensor/source.h"

namespace TensorKernels::Driver {

using GpuLab::InputError;
using namespace GpuLab::Harness;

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

void TensorCommand::declare(Arguments& arguments) {
    shared_.declareFiles(arguments, "A real .npy array with 3 to 8 axes",
                         (kind_.single.empty() ? "" : kind_.single + ".npy, ") + kind_.eachMode +
                             "_0.npy and so on");
    arguments.option("--rank", ranks_, kind_.rankHelp, {});
    arguments.number("--tolerance", tolerance_, kind_.toleranceHelp);
    if (!kind_.iterationsHelp.empty()) {
        arguments.count("--iterations", iterations_, kind_.iterationsHelp);
        arguments.number("--stop", stop_,
                         "An iteration that gains less fit than this is the last (default: 1e-8)");
    }
    arguments.flag("--rebuild", rebuilds_, "With -o: write the model's tensor too, as rebuilt.npy");
    arguments.option("--plot", plot_, "The PNG file to draw the factors in", {});
}

std::optional<Operand> TensorCommand::read(const Options& options, const char* fileFlag,
                                           const std::string& mask) {
    if (!shared_.hasFiles()) {
        for (const auto& [isGiven, name] : {std::pair{!ranks_.empty(), "--rank"},
                                            {tolerance_.has_value(), "--tolerance"},
                                            {iterations_.has_value(), "--iterations"},
                                            {stop_.has_value(), "--stop"},
                                            {rebuilds_, "--rebuild"},
                                            {!plot_.empty(), "--plot"}}) {
            fileFlag = isGiven ? name : fileFlag;
        }
        shared_.runDriver(kind_.ladders(), options, fileFlag,
                          [](std::size_t n) { return Json{{"shape", {n, n, n}}}; });
        return std::nullopt;
    }
    if (ranks_.empty() && !tolerance_) {
        throw InputError("give --rank or --tolerance");
    }
    if (tolerance_ && !(*tolerance_ >= 0 && *tolerance_ < 1)) {
        throw InputError("--tolerance is a relative error, from 0 to below 1");
    }
    if (iterations_ > 1'000'000'000U) {
        throw InputError("--iterations is at most 1e9");
    }
    if (rebuilds_ && !shared_.writes(options)) {
        throw InputError("--rebuild needs -o, the folder for rebuilt.npy");
    }
    std::vector<std::string> names{kind_.single};
    std::erase(names, "");
    for (std::size_t mode = 0; mode < detail::mostModes; ++mode) {
        names.push_back(fmt::format("{}_{}", kind_.eachMode, mode));
    }
    if (rebuilds_) {
        names.emplace_back("rebuilt");
    }
    Operand operand = std::move(shared_.read(1, names, options, {mask, plot_}).front());
    shape_ = operand.shape();
    requireTensorShape(detail::Call(operand.name, GpuLab::Device::Cpu), shape_);

    constexpr double finestForFloats = 1e-5;
    worksInFloats_ = operand.isSingle() && tolerance_.value_or(1) >= finestForFloats;
    if (operand.isSingle() && !worksInFloats_ && !operand.isComplex()) {
        note(options, "float32 cannot resolve that tolerance, so the model is float64");
    }
    return operand;
}

void TensorCommand::call(const Options& options, const std::function<GpuLab::Device()>& work) {
    struct Clearing {
        ~Clearing() { showProgress(""); }
    } const clearing;
    sinceShown_ = {};
    shared_.call(options, work);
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

void TensorCommand::warn(const Found& found, const Options& options) const {
    if (!found.converged) {
        note(options, fmt::format("warning: the fit was still rising after {} iteration(s); "
                                  "--iterations allows more",
                                  found.iterations));
    }
    if (tolerance_ && found.error > *tolerance_) {
        note(options,
             fmt::format("warning: the error is {:.3g}, and misses --tolerance {:.3g}; {}",
                         found.error, *tolerance_,
                         found.error < 1e-13 ? "that is finer than rounding" : kind_.remedy));
    }
}

void TensorCommand::finish(Found found, const Options& options, const Outcome& more,
                           const std::function<std::string()>& picture) const {
    warn(found, options);
    const std::size_t entries = detail::productOf(shape_);
    std::size_t numbers = 0;
    for (const Result& result : found.results) {
        numbers += detail::productOf(result.array.shape);
    }
    const double compression = static_cast<double>(entries) / static_cast<double>(numbers);
    Outcome outcome{fmt::format("{} of {}, {}", kind_.title, detail::describeSizes(shape_),
                                worksInFloats_ ? "float32" : "float64"),
                    std::move(found.results),
                    {{"shape", shape_},
                     {"ranks", found.ranks},
                     {"fit", 1 - found.error},
                     {"error", found.error},
                     {"compression", compression},
                     {"iterations", found.iterations},
                     {"converged", found.converged}}};
    if (tolerance_) {
        outcome.keys["tolerance_met"] = found.error <= *tolerance_;
    }
    outcome.keys.update(more.keys);
    outcome.text = more.text + fmt::format("rank{}: {}\nfit: {:.8f} (relative error {:.3g})\n"
                                           "compression: {}x ({} numbers for {})\niterations: {}\n",
                                           found.ranks.size() > 1 ? "s" : "",
                                           fmt::join(found.ranks, ", "), 1 - found.error,
                                           found.error, threeDigits(compression), numbers, entries,
                                           found.iterations == 0
                                               ? "none, a direct method"
                                               : fmt::format("{}, {}converged", found.iterations,
                                                             found.converged ? "" : "not "));
    if (!plot_.empty()) {
        outcome.picture = {plot_, picture ? picture() : plotFactors(outcome.results)};
    }
    if (found.rebuilt) {
        outcome.results.push_back(std::move(*found.rebuilt));
    }
    shared_.finish(outcome, options);

    std::vector<std::string> unwritten(rebuilds_ ? 0 : 1, "rebuilt");
    for (std::size_t mode = shape_.size(); mode < detail::mostModes; ++mode) {
        unwritten.push_back(fmt::format("{}_{}", kind_.eachMode, mode));
    }
    shared_.noteLeftovers(unwritten, options);
}

} // namespace TensorKernels::Driver
