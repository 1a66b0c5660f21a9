// Task 3: Monte Carlo dice.
#include <cmath>
#include <map>

#include <fmt/format.h>

#include <gpulab/harness/text_table.h>
#include <gpulab/plot/plot.h>

#include "driver/dice_problem.h"
#include "driver/ladders.h"

namespace Tasks::Driver {
namespace {

const std::vector<DiceRung>& diceRungs() {
    static const std::vector<DiceRung> rungs{
        {{{.name = "cpu dice", .stopsAfter = std::size_t{1} << 28}, detail::cpuDice}},
        {{{.name = "threaded cpu dice", .stopsAfter = std::size_t{1} << 36}, detail::threadedDice}},
        {{{"curand dice", Processor::Gpu}, GPULAB_IF_CUDA(detail::curandDice)}, true},
        {{{"tuned dice", Processor::Gpu}, GPULAB_IF_CUDA(detail::tunedDice)}},
    };
    return rungs;
}

void submittedDice(const detail::DiceJob& job) {
    deliver(callSubmitted<decltype(Submission::cpuDice)>(job.trials, job.dice,
                                                         job.target + job.dice, job.seed),
            job.hits);
}

// The sweeps leave a submission's rungs out.
std::vector<DiceRung> allDiceRungs() {
    std::vector<DiceRung> rungs = diceRungs();
    for (const Processor processor : {Processor::Cpu, Processor::Gpu}) {
        rungs.push_back({{submittedRung("Dice", processor), submittedDice}, true});
    }
    return rungs;
}

ProblemMaker experimentsOf(std::uint64_t dice, std::uint64_t target) {
    return [=](std::size_t trials, std::uint64_t seed) {
        return makeDiceProblem(allDiceRungs(), {dice, target, trials, seed});
    };
}

Ladder diceLadderOf(std::string key, std::string title, unsigned dice,
                    const std::vector<DiceRung>& rungs) {
    Ladder ladder = ladderOf<Rung<detail::DiceJob>>(std::move(key), std::move(title),
                                                    {rungs.begin(), rungs.end()});
    ladder.makeProblem = experimentsOf(dice, 3 * dice);
    ladder.unit = "trials";
    return ladder;
}

Report reportErrors(unsigned dice, const std::vector<Figure>& figures) {
    using namespace GpuLab::Plot;
    const double exact = exactProbability(dice, 3 * dice);
    std::map<std::size_t, double>
        estimates; // Of the last rung that ran: ours, unless only cuRAND's did.
    for (const Figure& figure : figures) {
        estimates[figure.size] = figure.answer.value_or(NAN);
    }
    std::vector<std::vector<std::string>> cells{{"trials", "estimate", "error", "95% within"}};
    for (const DiceRung& rung : diceRungs()) {
        cells.front().push_back(rung.info.name + " ms");
    }
    Series errors{"error", Style::Line};
    Series bound{"95% of errors are below", Style::Dashed};
    for (const auto& [trials, estimate] : estimates) {
        const auto n = static_cast<double>(trials);
        errors.points.push_back({n, std::abs(estimate - exact)});
        bound.points.push_back({n, 1.96 * std::sqrt(exact * (1 - exact) / n)});
        cells.push_back({describeSize(trials), fmt::format("{:.7f}", estimate),
                         fmt::format("{:.1e}", errors.points.back().y),
                         fmt::format("{:.1e}", bound.points.back().y)});
        for (const DiceRung& rung : diceRungs()) {
            const Figure* const figure = findFigure(figures, rung.info.name, trials);
            cells.back().push_back(figure == nullptr ? "-" : threeDigits(figure->ms));
        }
    }
    errors.colour = Blue;
    bound.colour = Grey;
    return {formatTable(cells),
            {{fmt::format("dice{}_error.png", dice),
              renderPng({fmt::format("The estimate that {} {} {}: error against trials", dice,
                                     dice == 1 ? "die shows" : "dice total", 3 * dice),
                         {"trials", Scale::Log2},
                         {"distance from the exact probability", Scale::Log10},
                         {errors, bound}})}}};
}

} // namespace

Ladder diceLadder() {
    Ladder ladder = diceLadderOf("dice", "MONTE CARLO DICE TESTS", 3, allDiceRungs());
    ladder.driverSize = std::size_t{1} << 22;
    ladder.emulatedSize = std::size_t{1} << 20;
    ladder.cases = [](std::size_t trials) {
        return std::vector<Case>{
            {"3 dice", trials},
            {"1 die", trials / 2 + 1, experimentsOf(1, 3)},
            // Faces from 0 to 5 would give those two the right chance.
            {"2 dice, total 12", trials / 2 + 1, experimentsOf(2, 12)},
            {"10 dice", trials / 4 + 1, experimentsOf(10, 30)},
            {"1000 dice, total 3500", trials / 400 + 1, experimentsOf(1000, 3500)}};
    };
    ladder.summary = Summary{{}, "estimate"};
    ladder.headlines = {{"dice", std::size_t{1} << 30, "tuned dice", {{"curand dice", "cuRAND"}}}};
    return ladder;
}

Ladder diceSweep(unsigned dice) {
    Ladder ladder = diceLadderOf(
        fmt::format("dice{}", dice),
        fmt::format("{} {} BY TRIALS TESTS", dice, dice == 1 ? "DIE" : "DICE"), dice, diceRungs());
    ladder.driverSize = std::size_t{1} << 22;
    ladder.benchSizes = powersOfTwo(10, 30, 2);
    ladder.cases = [](std::size_t largest) { return casesUpTo(powersOfTwo(10, 40, 4), largest); };
    ladder.report = [dice](const std::vector<Figure>& figures) {
        return reportErrors(dice, figures);
    };
    return ladder;
}

} // namespace Tasks::Driver
