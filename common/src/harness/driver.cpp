// The test driver: the course's lines, a section for each ladder.
#include <algorithm>

#include <gpulab/files/file.h>

#include "console.h"
#include "export.h"
#include "modes.h"

namespace GpuLab::Harness {
namespace {

void runSection(const Ladder& ladder, Runner& runner, const Console& console) {
    if (std::ranges::none_of(ladder.rungs,
                             [&](const auto& rung) { return runner.isChosen(rung); })) {
        return;
    }
    const std::vector<Case> cases = ladder.cases(runner.options().size.value_or(ladder.driverSize));
    std::vector<std::unique_ptr<Problem>> problems;
    problems.reserve(cases.size());
    for (const Case& posed : cases) {
        problems.push_back(ladder.makeProblem(posed.size, runner.options().seed));
    }
    console.banner(ladder.title);
    console.line("    " + problems.front()->preview());

    std::vector<Row> tabled;
    std::vector<Row> all;
    for (std::size_t rung = 0; rung < ladder.rungs.size(); ++rung) {
        const RungInfo& info = ladder.rungs[rung];
        for (std::size_t i = 0; i < cases.size() && runner.isChosen(info); ++i) {
            if (cases[i].size > info.stopsAfter) {
                continue;
            }
            if (const auto reason = runner.obstacle(info, cases[i].size)) {
                runner.skip(ladder, info.name, *reason);
                continue;
            }
            const bool first = i == 0;
            console.line("==== " + info.name +
                         (first && info.omitsCaseName ? "" : ", " + cases[i].name) + " ====");
            const Row row =
                runner.measure(ladder, rung, *problems[i], cases[i], defaultBlockSize, first);
            console.outcome(row);
            all.push_back(row);
            if (first) {
                tabled.push_back(row);
            }
        }
    }
    console.skips(runner.results(), ladder);
    if (!tabled.empty()) {
        console.comparison(tabled);
    }
    console.bySize(ladder, all);
}

} // namespace

bool runDriver(std::span<const Ladder> ladders, const Options& options) {
    Runner runner(options, ladders);
    const Console console(options);
    if (!options.outDirectory.empty()) {
        Files::makeDirectory(options.outDirectory);
    }
    for (const Ladder& ladder : ladders) {
        runSection(ladder, runner, console);
    }
    const Results& results = runner.results();
    if (!options.outDirectory.empty()) {
        Files::writeFile(options.outDirectory + "/" + options.program + "_tests.csv",
                         resultsAsCsv(results));
    }
    console.summary(results);
    if (options.json) {
        Files::writeStandardOutput(resultsAsJson(results, options, false));
    }
    return results.failed() == 0;
}

} // namespace GpuLab::Harness
