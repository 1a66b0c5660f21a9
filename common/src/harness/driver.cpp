// The test driver: the course's lines, a section for each ladder.
#include <algorithm>

#include <gpulab/error.h>
#include <gpulab/files/output.h>

#include "console.h"
#include "emulation.h"
#include "export.h"
#include "modes.h"

namespace GpuLab::Harness {
namespace {

void writePictures(const Ladder& ladder, const Options& options, const Console& console) {
    console.line("");
    for (const auto& [name, png] : ladder.pictures(options.seed)) {
        const bool wasAsked = !options.outDirectory.empty();
        const std::string path = wasAsked ? options.outDirectory + "/" + name : name;
        try {
            Files::writeFile(path, png);
            console.line("wrote " + path);
        } catch (const InputError& error) {
            if (wasAsked) {
                throw;
            }
            note(options, error.what() + std::string("; choose a folder with --out"));
        }
    }
}

std::string headingOf(const RungInfo& info, const std::string& caseName) {
    return "==== " + info.name + (caseName.empty() ? "" : ", " + caseName) + " ====";
}

void runAwkwardSizes(const Ladder& ladder, std::size_t rung, Problem& any, Runner& runner,
                     const Console& console) {
    const RungInfo& info = ladder.rungs[rung];
    if (const auto reason = runner.obstacle(info, 1)) {
        runner.skip(ladder, info.name, *reason, awkwardCase);
        return;
    }
    console.line(headingOf(info, awkwardCase));
    console.outcome(
        runner.measure(ladder, rung, any, {awkwardCase, 1, {}, true}, defaultBlockSize, false));
}

std::string whyNotPosed(const RungInfo& info, std::size_t size) {
    return size > info.stopsAfter ? "it is given sizes up to " + std::to_string(info.stopsAfter)
                                  : "its signature does not cover this -N";
}

// The twin poses the problems, at a size of their own. Returns the rows of the first case.
std::vector<Row> runEmulated(const Ladder& ladder, Runner& runner, const Console& console) {
    const std::vector<Case> cases = ladder.casesAt(emulatedSizeOf(ladder, runner.options()), true);
    std::vector<Trial> trials;
    for (std::size_t rung = 0; rung < ladder.rungs.size(); ++rung) {
        const RungInfo& info = ladder.rungs[rung];
        if (!runner.isChosen(info) || !runner.emulates(info)) {
            continue;
        }
        for (const Case& posed : cases) {
            if (const auto reason = runner.obstacle(info, posed.size)) {
                runner.skip(ladder, info.name, *reason, posed.name);
            } else {
                trials.push_back({rung, posed});
            }
        }
        if (info.isSubmitted() && ladder.isQuickWhenSmall) {
            trials.push_back({rung, {awkwardCase, 1}});
        }
    }

    std::vector<Row> tabled;
    const std::vector<std::optional<Row>> rows = runner.emulate(ladder, trials);
    for (std::size_t i = 0; i < trials.size(); ++i) {
        const RungInfo& info = ladder.rungs[trials[i].rung];
        const Case& posed = trials[i].posed;
        const bool isFirst = posed.name == cases.front().name && !ladder.report;
        if (rows[i] && (!ladder.report || !rows[i]->measured.verdict.passed())) {
            console.line(headingOf(info, posed.name));
            console.outcome(*rows[i]);
        }
        if (rows[i] && isFirst) {
            tabled.push_back(*rows[i]);
        } else if (isFirst && info.isSubmitted() && !runner.results().hasSkipped(ladder, info)) {
            runner.skip(ladder, info.name, whyNotPosed(info, posed.size), posed.name);
        }
    }
    return tabled;
}

void runSection(const Ladder& ladder, Runner& runner, const Console& console) {
    if (!ladder.isDriven() || std::ranges::none_of(ladder.rungs, [&](const auto& rung) {
            return runner.isChosen(rung);
        })) {
        return;
    }
    const std::vector<Case> cases = ladder.cases(runner.options().size.value_or(ladder.driverSize));
    std::vector<std::unique_ptr<Problem>> problems;
    problems.reserve(cases.size());
    for (const Case& posed : cases) {
        const ProblemMaker& make = posed.makeProblem ? posed.makeProblem : ladder.makeProblem;
        problems.push_back(make(posed.size, runner.options().seed));
    }
    console.banner(ladder.title);
    console.line("    " + problems.front()->preview());

    std::vector<Row> tabled;
    std::vector<Row> all;
    for (std::size_t rung = 0; rung < ladder.rungs.size(); ++rung) {
        const RungInfo& info = ladder.rungs[rung];
        if (runner.emulates(info)) {
            continue;
        }
        for (std::size_t i = 0; i < cases.size() && runner.isChosen(info); ++i) {
            if (!info.takes(cases[i].size) || !problems[i]->suits(ladder.rowOf(rung))) {
                if (i == 0 && info.isSubmitted()) { // Its author expects the case of -N.
                    runner.skip(ladder, info.name, whyNotPosed(info, cases[i].size), cases[i].name);
                }
                continue;
            }
            if (const auto reason = runner.obstacle(info, cases[i].size)) {
                runner.skip(ladder, info.name, *reason, cases[i].name);
                continue;
            }
            const bool first = i == 0 && !ladder.report;
            const std::string heading =
                headingOf(info, first && info.omitsCaseName ? "" : cases[i].name);
            if (!ladder.report) {
                console.line(heading);
            }
            const Row row =
                runner.measure(ladder, rung, *problems[i], cases[i], defaultBlockSize, first);
            if (!ladder.report || !row.measured.verdict.passed()) {
                if (ladder.report) {
                    console.line(heading);
                }
                console.outcome(row);
            }
            if (row.isSkipped) {
                continue;
            }
            all.push_back(row);
            if (first) {
                tabled.push_back(row);
            }
        }
        if (info.isSubmitted() && runner.isChosen(info) && ladder.isQuickWhenSmall) {
            runAwkwardSizes(ladder, rung, *problems.front(), runner, console);
        }
    }
    const std::vector<Row> emulated = runEmulated(ladder, runner, console);
    console.skips(runner.results(), ladder);
    if (!tabled.empty()) {
        console.comparison(tabled);
    }
    if (!emulated.empty()) {
        console.counts(emulated);
    }
    if (ladder.summary) {
        ladder.summary->rungs.empty() ? console.byCase(ladder, all) : console.bySize(ladder, all);
    }
    console.report(ladder, all);
    if (ladder.pictures) {
        writePictures(ladder, runner.options(), console);
    }
}

} // namespace

bool runDriver(std::span<const Ladder> ladders, const Options& options, const Json& moreKeys) {
    Runner runner(options, ladders, Mode::Driver);
    const Console console(options);
    if (!options.outDirectory.empty()) {
        Files::makeDirectory(options.outDirectory);
    }
    for (const Row& row : runner.results().rows) { // Of a submission that has nothing to run.
        console.failure(row);
    }
    for (const Ladder& ladder : runner.ladders()) {
        runSection(ladder, runner, console);
    }
    const Results& results = runner.results();
    if (!options.outDirectory.empty()) {
        Files::writeFile(options.outDirectory + "/" + options.program + "_tests.csv",
                         resultsAsCsv(results));
    }
    writeJunit(results, options);
    if (std::ranges::any_of(results.skips,
                            [](const Skip& skip) { return skip.reason.starts_with("no GPU"); })) {
        console.line("\nThe GPU rungs could run on the CPU, but " + howToGetEmulator() + ".");
    }
    console.summary(results);
    if (options.json) {
        Files::writeStandardOutput(resultsAsJson(results, options, false, moreKeys));
    }
    return results.failed() == 0;
}

} // namespace GpuLab::Harness
