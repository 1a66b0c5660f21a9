#include "commands/kernel_command.h"

#include <filesystem>

#include <fmt/ranges.h>

#include <gpulab/files/file.h>
#include <gpulab/files/npy.h>
#include <gpulab/files/output.h>
#include <gpulab/harness/driver.h>
#include <gpulab/harness/text_table.h>
#include <gpulab/timer.h>

#include "core/passes.h"

namespace TensorKernels::Driver {
namespace {

using namespace GpuLab;

bool isAllFinite(const Files::Values& values) {
    return std::visit(
        []<class V>(const std::vector<V>& each) {
            using T = typename detail::RealOf<V>::Type;
            if constexpr (std::floating_point<T>) {
                const std::size_t size = each.size() * (Files::isComplex<V> ? 2 : 1);
                return detail::largestExponent(reinterpret_cast<const T*>(each.data()), size, {}) !=
                       detail::notFinite;
            }
            return true;
        },
        values);
}

} // namespace

template <class T>
std::string abridged(const T* values, std::size_t size) {
    constexpr std::size_t shown = 10;
    std::string text;
    for (std::size_t i = 0; i < size; ++i) {
        if (i == shown - 1 && size > shown) {
            text += " ...";
            i = size - 1;
        }
        text += fmt::format(" {:.6g}", values[i]);
    }
    return text;
}

template std::string abridged(const float*, std::size_t);
template std::string abridged(const double*, std::size_t);

void KernelCommand::declareFiles(Harness::Arguments& arguments, const std::string& filesHelp,
                                 const std::string& resultsHelp) {
    arguments.positionals("FILE", files_, filesHelp + "; - is standard input");
    arguments.option("-o,--output", directory_, "The folder to write " + resultsHelp + " in", {});
}

void KernelCommand::declare(Harness::Arguments& arguments, const std::string& filesHelp,
                            const std::string& resultsHelp) {
    declareFiles(arguments, filesHelp, resultsHelp);
    textFlags_.declareForTable(arguments);
    arguments.flag("--row-names", hasRowNames_, "Leave out a table's first column");
}

void KernelCommand::runDriver(const Ladders& ladders, Harness::Options options,
                              const char* fileFlag,
                              const std::function<Json(std::size_t)>& keysFor) const {
    if (fileFlag != nullptr) {
        throw InputError(std::string(fileFlag) + " needs a FILE");
    }
    if (options.size == 0) {
        throw InputError("-N must be at least 1");
    }
    if (!directory_.empty()) {
        options.outDirectory = directory_;
    }
    const auto driven =
        std::ranges::find_if(ladders, [](auto& ladder) { return ladder.isDriven(); });
    const Json keys =
        options.json ? keysFor(options.size.value_or(driven->driverSize)) : Json::object();
    if (!Harness::runDriver(ladders, options, keys)) {
        throw Harness::FailedCheck("a check failed");
    }
}

std::string KernelCommand::pathOf(const std::string& resultName) const {
    return (std::filesystem::path(directory_) / (resultName + ".npy")).string();
}

void KernelCommand::requireKept(const std::string& path,
                                const std::vector<std::string>& resultNames,
                                const std::string& plot) const {
    for (const std::string& name : resultNames) {
        if (!directory_.empty() && Harness::isSameFile(path, pathOf(name))) {
            throw InputError("-o would overwrite " + path + ", the data");
        }
    }
    if (plot.ends_with(".npy")) {
        throw InputError("--plot writes PNG; end the name in .png");
    }
    Harness::checkPlotFlag(plot, path, {});
}

std::vector<Operand> KernelCommand::read(std::size_t count,
                                         const std::vector<std::string>& resultNames,
                                         const Harness::Options& options,
                                         const OtherFiles& others) {
    if (files_.size() != count) {
        throw InputError(
            fmt::format("this takes {} file(s), and was given {}", count, files_.size()));
    }
    Harness::refuseEmulation(options);
    if (options.size || !options.only.empty() || !options.junit.empty()) {
        throw InputError(
            "-N, --only and --junit are for the driver, which runs when no file is given");
    }
    if (std::ranges::count(files_, "-") + (others.input == "-" ? 1 : 0) > 1) {
        throw InputError("only one of the files can be standard input");
    }
    if (directory_.empty()) {
        directory_ = options.outDirectory;
    }
    if (directory_.ends_with(".npy") || Harness::isStandardOutput(directory_)) {
        const auto shown =
            std::span(resultNames).first(std::min<std::size_t>(resultNames.size(), 3));
        throw InputError(fmt::format("-o names a folder, which gets {}.npy{}",
                                     fmt::join(shown, ".npy, "),
                                     shown.size() < resultNames.size() ? " and so on" : ""));
    }
    requireKept(others.input, resultNames, others.plot);
    std::vector<Operand> operands;
    for (const std::string& path : files_) {
        requireKept(path, resultNames, others.plot);
        Files::ArrayFile file =
            Files::readArrayFile(Files::InputFile(path), textFlags_.options(), hasRowNames_);
        Harness::printNotes(file.account, options);
        Harness::printSkipped(Files::displayName(path), file.account.skipped, 0, options);
        skipped_ += file.account.skipped;
        operands.push_back({Files::displayName(path), std::move(file.array), file.isText});
        subject_ += (subject_.empty() ? "" : " times ") + operands.back().name;
    }
    return operands;
}

void KernelCommand::call(const Harness::Options& options, const std::function<Device()>& work) {
    std::vector<double> times(options.repeats.value_or(1));
    for (double& ms : times) {
        const CpuTimer timer;
        try {
            device_ = Harness::rephrased(subject_ + ": ", work);
        } catch (const ConvergenceError& error) {
            throw Harness::FailedCheck(subject_ + ": " + error.cause());
        }
        ms = timer.elapsedMs();
    }
    std::ranges::sort(times);
    ms_ = times[(times.size() - 1) / 2];
}

void KernelCommand::finish(const Outcome& outcome, const Harness::Options& options) const {
    for (const Result& result : outcome.results) {
        if (!isAllFinite(result.array.values)) {
            throw InputError(subject_ + ": the result overflows its type; scale the input down");
        }
    }
    Json json = outcome.keys;
    json.update({{"skipped", Harness::skippedJson(skipped_)},
                 {"device", Harness::nameOf(device_)},
                 {"ms", ms_},
                 {"files", Json::array()}});
    std::string text = fmt::format("{}, on the {} in {} ms\n{}", outcome.title,
                                   device_ == Device::Gpu ? "GPU" : "CPU",
                                   Harness::threeDigits(ms_), outcome.text);
    std::vector<Files::Output> outputs;
    std::string bytes; // Of one file at a time.
    for (const Result& result : outcome.results) {
        if (!directory_.empty()) {
            outputs.push_back({pathOf(result.name), [&]() -> std::string_view {
                                   bytes = std::string();
                                   return bytes = Files::formatNpy(result.array);
                               }});
            json["files"].push_back(pathOf(result.name));
            text +=
                fmt::format("wrote {} ({})\n", pathOf(result.name),
                            result.array.shape.empty() ? "one number"
                                                       : detail::describeSizes(result.array.shape));
        }
    }
    if (outcome.picture) {
        outputs.push_back({outcome.picture->fileName,
                           [&]() -> std::string_view { return outcome.picture->png; }});
        json["files"].push_back(outcome.picture->fileName);
        text += "wrote " + outcome.picture->fileName + "\n";
    }
    Files::writeFiles(outputs, directory_);
    if (directory_.empty()) {
        text += outcome.picture ? "" : "nothing was written; ";
        text += "-o DIR saves the result\n";
    }
    Files::writeStandardOutput(options.json ? Harness::toText(json) : text);
}

void KernelCommand::noteLeftovers(const std::vector<std::string>& names,
                                  const Harness::Options& options) const {
    std::vector<std::string> found;
    for (const std::string& name : names) {
        if (std::error_code error;
            !directory_.empty() && std::filesystem::exists(pathOf(name), error)) {
            found.push_back(name + ".npy");
        }
    }
    if (!found.empty()) {
        Harness::note(options,
                      fmt::format("warning: {} also holds {}, which this run did not write",
                                  directory_, fmt::join(found, ", ")));
    }
}

} // namespace TensorKernels::Driver
