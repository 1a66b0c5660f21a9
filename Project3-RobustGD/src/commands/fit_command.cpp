#include "commands/commands.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include <gpulab/error.h>
#include <gpulab/files/file.h>
#include <gpulab/files/output.h>
#include <gpulab/files/printable.h>
#include <gpulab/harness/file_flags.h>

#include "api/checks.h"
#include "commands/report.h"

namespace RobustGD::Driver {
namespace {

using namespace GpuLab;

struct FitArguments {
    std::string path;
    ColumnFlags columns;
    std::string method = "auto";
    std::optional<std::size_t> degree;
    std::optional<double> epsilon;
    std::optional<double> zLimit;
    std::optional<double> huberDelta;
    std::optional<double> learningRate;
    std::optional<std::size_t> batch;
    std::optional<std::size_t> steps;
    bool noIntercept = false;
    std::string predict;
    std::string plot;
    std::string output;
    Harness::TextFlags text;
};

Options optionsOf(const FitArguments& arguments, const Harness::Options& flags) {
    const Training usual;
    const Options options{
        static_cast<Method>(std::ranges::find(methodNames, arguments.method) - methodNames.begin()),
        arguments.degree.value_or(1),
        {arguments.epsilon.value_or(usual.epsilon), arguments.zLimit.value_or(usual.zLimit),
         arguments.huberDelta, arguments.learningRate.value_or(usual.learningRate),
         arguments.batch.value_or(usual.batch), arguments.steps.value_or(usual.steps)},
        flags.seed,
        flags.device,
        arguments.noIntercept};
    RobustGD::detail::checkOptions(options, 1);

    const bool trains = options.method == Method::Auto || options.method == Method::TrimmedGd;
    const auto mention = [&](bool isGiven, const char* flag, bool isUsed) {
        if (isGiven && !isUsed) {
            Harness::note(flags, "--method " + arguments.method + " has no use for " + flag);
        }
    };
    mention(arguments.epsilon.has_value(), "--epsilon", trains || options.method == Method::Lts);
    mention(arguments.huberDelta.has_value(), "--huber-delta",
            trains || options.method == Method::Huber);
    mention(arguments.zLimit.has_value(), "--z-limit", trains);
    mention(arguments.learningRate.has_value(), "--learning-rate", trains);
    mention(arguments.batch.has_value(), "--batch", trains);
    mention(arguments.steps.has_value(), "--steps", trains);
    return options;
}

void checkOutputs(const FitArguments& arguments, const Harness::Options& flags) {
    Harness::checkPlotFlag(arguments.plot, arguments.path, flags);
    Harness::checkOutputFlag(arguments.output, arguments.path, flags);
    if (Harness::isSameFile(arguments.plot, arguments.output)) {
        throw InputError("-o and --plot are the same file");
    }
    if (!arguments.predict.empty()) {
        Harness::checkPlotFlag(arguments.plot, arguments.predict, flags);
        Harness::checkOutputFlag(arguments.output, arguments.predict, flags);
    }
    if (arguments.predict == "-" && arguments.path == "-") {
        throw InputError("the table and --predict cannot both be standard input");
    }
}

void noteRowsLeftOut(const Findings& findings, const Harness::Options& flags) {
    const Sheet& sheet = findings.sheet;
    const auto weightless = static_cast<std::uint64_t>(
        sheet.weights ? std::ranges::count(sheet.weights->values, 0.0) : 0);
    Harness::printSkipped(sheet.fileName, sheet.skipped, findings.dropped - weightless, flags);
    if (weightless > 0) {
        Harness::note(flags, sheet.fileName + ": dropped " + std::to_string(weightless) +
                                 " for a weight of 0");
    }
}

void requireSomeFit(const Findings& findings) {
    if (std::ranges::count(findings.fits, Status::Ok, &Fit::status) > 0) {
        return;
    }
    throw InputError(findings.sheet.fileName + ": " +
                     (findings.fits.empty()
                          ? "no row has a group"
                          : (findings.sheet.group ? "no group has a fit; in the first, " : "") +
                                findings.whyNoFit(findings.fits.front())));
}

void warnOfDoubt(const Findings& findings, Doubt doubt, const Harness::Options& flags) {
    const auto first = std::ranges::find(findings.fits, doubt, &Fit::doubt);
    if (first == findings.fits.end()) {
        return;
    }
    std::string where;
    if (findings.sheet.group) {
        const auto group = static_cast<std::size_t>(first - findings.fits.begin());
        where = "in " + std::to_string(std::ranges::count(findings.fits, doubt, &Fit::doubt)) +
                " group(s), first in \"" + Files::printable(findings.nameOfGroup(group)) + "\", ";
    }
    Harness::note(flags, "warning: " + where + describe(doubt));
}

void warn(const Findings& findings, const Harness::Options& flags) {
    const auto unfitted = std::ranges::count_if(
        findings.fits, [](const Fit& fit) { return fit.status != Status::Ok; });
    if (unfitted > 0) {
        Harness::note(flags, "no fit for " + std::to_string(unfitted) + " of the " +
                                 std::to_string(findings.fits.size()) + " groups");
    }
    if (!findings.converged()) {
        Harness::note(flags, findings.options.method == Method::TrimmedGd
                                 ? "training did not converge; raise --steps, or use --method auto"
                                 : "a fit did not converge, or its inliers leave a coefficient "
                                   "open; try a smaller --epsilon");
    }
    warnOfDoubt(findings, Doubt::ExactFit, flags);
    warnOfDoubt(findings, Doubt::ManyOutliers, flags);
    // The summary of one fit shows the centred form by itself.
    if ((flags.json || findings.sheet.group) && std::ranges::any_of(findings.fits, losesDigits)) {
        Harness::note(flags, "so far from x = 0 the coefficients cancel, and lose the curve; use "
                             "centred_coefficients of --json, or the fitted values of -o");
    }
}

// Returns readFrom(source), with the reader's notes printed before and after.
template <class ReadFrom>
Sheet readWithNotes(Source source, const Harness::Options& flags, ReadFrom readFrom) {
    Harness::printNotes(source.table().takeAccount(), flags);
    Sheet sheet = readFrom(source);
    const Files::Account account = source.table().takeAccount();
    Harness::printNotes(account, flags);
    sheet.skipped = account.skipped;
    return sheet;
}

void predict(Findings& findings, const FitArguments& arguments, const Harness::Options& flags) {
    Files::TextOptions text = arguments.text.options();
    text.headerLine.reset(); // That was a line of the other file.
    findings.predict(
        readWithNotes(Source::ofNewRows(arguments.predict, text, findings.sheet.x.front().name),
                      flags, [&](Source& source) { return readNewRows(source, findings.sheet); }));
    const auto unknown = std::ranges::count_if(findings.predictions->values,
                                               [](double value) { return std::isnan(value); });
    if (unknown > 0) {
        Harness::note(flags, "no prediction for " + std::to_string(unknown) +
                                 " row(s) that lack a value, or whose group has no fit");
    }
}

void runFit(const FitArguments& arguments, const Harness::Options& flags) {
    checkOutputs(arguments, flags);
    const Options options = optionsOf(arguments, flags);
    const bool writesRows = !arguments.output.empty() && arguments.predict.empty();
    Sheet sheet =
        readWithNotes(Source(arguments.path, arguments.text.options()), flags, [&](Source& source) {
            return readSheet(source, arguments.columns, writesRows);
        });
    Harness::showProgress("fitting " + std::to_string(sheet.rowCount) + " rows");
    Findings findings(std::move(sheet), options);
    Harness::showProgress("");
    noteRowsLeftOut(findings, flags);
    requireSomeFit(findings);
    warn(findings, flags);
    if (!arguments.predict.empty()) {
        predict(findings, arguments, flags);
    }

    Files::writeFiles({Files::outputOf(arguments.plot, [&] { return plotOf(findings); }),
                       Files::outputOf(arguments.output, [&] { return csvOf(findings); })});
    if (!Harness::isStandardOutput(arguments.output)) {
        Files::writeStandardOutput(flags.json ? jsonOf(findings) : summaryOf(findings));
    }
}

void declare(FitArguments& arguments, Harness::Arguments& declared) {
    declared.positional("FILE", arguments.path,
                        "CSV, other text in columns, or .npy; - is standard input");
    declared.option(
        "-x,--x", arguments.columns.x,
        "The predictors: names, or positions from 1, with commas between; or . for all the "
        "other columns. A column of text is a category",
        {});
    declared.option("-y,--y", arguments.columns.y, "The column to predict", {});
    declared.count("--degree", arguments.degree,
                   "Fit a polynomial in the one predictor (default: 1)");
    declared.option("--group", arguments.columns.group, "Fit each value of this column apart", {});
    declared.option("--weights", arguments.columns.weights,
                    "A column of weights (inverse variances)", {});
    declared.flag("--no-intercept", arguments.noIntercept, "Fit through the origin");
    declared.option("--label", arguments.columns.label, "A column that names the rows", {});
    declared.option("--predict", arguments.predict,
                    "Predict y for the rows of this table; -o then writes those", {});
    declared.option("--method", arguments.method, "How to fit (default: auto)",
                    {methodNames.begin(), methodNames.end()});
    declared.number("--epsilon", arguments.epsilon,
                    "The share of rows that may be wrong, up to 0.5 (default: 0.49)");
    declared.option("--plot", arguments.plot, "Draw the fit and its residuals in this PNG file",
                    {});
    declared.option("-o,--output", arguments.output,
                    "Write each row's fitted value, residual, outlier flag and weight as CSV", {});
    declared.number("--z-limit", arguments.zLimit,
                    "Training drops residuals beyond this z-score (default: 2)");
    declared.number(
        "--huber-delta", arguments.huberDelta,
        "The hardest pull of a residual (default: 1 for auto, 10 for trimmed-gd, 1.345 for huber)");
    declared.number("--learning-rate", arguments.learningRate, "Of training (default: 0.01)");
    declared.count("--batch", arguments.batch,
                   "Rows in a step of training, up to 1024 (default: 128)");
    declared.count("--steps", arguments.steps,
                   "Of training; auto stops sooner if it can (default: 10000)");
    arguments.text.declareForTable(declared);
}

} // namespace

Harness::Command fitCommand() {
    return Harness::commandOf<FitArguments>(
        "fit", "Fit a table's columns although many rows are wrong; --seed sets the shuffle",
        declare, runFit);
}

} // namespace RobustGD::Driver
