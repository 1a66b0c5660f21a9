// `tasks dice`.
#include <cmath>
#include <memory>

#include <fmt/format.h>

#include <gpulab/error.h>
#include <gpulab/files/output.h>
#include <gpulab/harness/file_flags.h>
#include <gpulab/harness/json.h>
#include <tasks/dice.h>

#include "commands/commands.h"
#include "driver/statistics.h"

namespace Tasks::Driver {
namespace {

using namespace GpuLab;

struct DiceArguments {
    std::optional<std::size_t> dice;
    std::optional<std::size_t> trials;
    std::optional<std::size_t> target;
};

// Such as " = 25/216", while a double holds the count.
std::string fractionOf(double exact, std::uint64_t dice) {
    const double outcomes = std::pow(6.0, static_cast<double>(dice));
    return dice > 15 || exact == 0 ? ""
                                   : fmt::format(" = {:.0f}/{:.0f}", exact * outcomes, outcomes);
}

void runDice(const DiceArguments& arguments, const Harness::Options& options) {
    Harness::checkOutputFlag("", {}, options);
    Experiment experiment{arguments.dice.value_or(3)};
    experiment.target = arguments.target.value_or(experiment.target);
    experiment.trials = arguments.trials.value_or(options.size.value_or(experiment.trials));
    experiment.seed = options.seed;
    const auto showShare = [&](std::uint64_t done) {
        Harness::showProgress(fmt::format("{}% of the trials", 100 * done / experiment.trials));
    };
    const Estimate found =
        rephrased("", [&] { return rollDice(experiment, options.device, showShare); });
    Harness::showProgress("");
    const double exact = exactProbability(experiment.dice, experiment.target);
    if (experiment.target < experiment.dice || experiment.target > 6 * experiment.dice) {
        Harness::note(options, fmt::format("only totals from {} to {} can come up", experiment.dice,
                                           6 * experiment.dice));
    } else if (exact == 0) {
        Harness::note(options, "the exact probability is too small for a double, and shows as 0");
    }
    const Harness::Verdict verdict = checkHits(found.hits, experiment.trials, exact);
    const bool isInside = found.low <= exact && exact <= found.high;
    Files::writeStandardOutput(
        options.json
            ? Harness::toText({{"dice", experiment.dice},
                               {"target", experiment.target},
                               {"trials", experiment.trials},
                               {"hits", found.hits},
                               {"estimate", found.probability},
                               {"exact", exact},
                               {"ci_low", found.low},
                               {"ci_high", found.high},
                               {"passed", verdict.passed()},
                               {"seed", experiment.seed},
                               {"device", nameOf(found.device)}})
            : fmt::format("{} of {} trials of {} dice total {}, on the {}\n"
                          "estimate      {:.9g}\n95% interval  {:.9g} to {:.9g}\nexact         "
                          "{:.9g}{}\n{}\n",
                          found.hits, experiment.trials, experiment.dice, experiment.target,
                          found.device == Device::Gpu ? "GPU" : "CPU", found.probability, found.low,
                          found.high, exact, fractionOf(exact, experiment.dice),
                          !verdict.passed() ? "FAIL VALUE"
                          : isInside ? "passed: the interval holds the exact probability"
                                     : "passed: the interval misses, as 1 in 20 must, but by no "
                                       "more than chance"));
    if (!verdict.passed()) {
        throw Harness::FailedCheck(verdict.detail);
    }
}

} // namespace

Harness::Command diceCommand() {
    return Harness::commandOf<DiceArguments>(
        "dice", "How often some dice add up to a target; --seed picks the rolls",
        [](DiceArguments& arguments, Harness::Arguments& declared) {
            declared.count("--dice", arguments.dice, "From 1 to 1000 (default: 3)");
            declared.count("--trials", arguments.trials, "Up to 2^40 (default: 1e6)");
            declared.count("--target", arguments.target, "The total (default: 3 for each die)");
        },
        runDice);
}

} // namespace Tasks::Driver
