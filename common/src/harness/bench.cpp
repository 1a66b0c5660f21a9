// `bench`: time against size, time against block size, the headlines and the grid.
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <gpulab/error.h>
#include <gpulab/files/output.h>

#include "bench_plots.h"
#include "comparer.h"
#include "console.h"
#include "export.h"
#include "modes.h"
#include "standings.h"

namespace GpuLab::Harness {
namespace {

constexpr std::size_t slowRungLimit = std::size_t{1} << 24;
constexpr std::size_t blockSweepSize = std::size_t{1} << 24;
constexpr std::array blockSizes{32U, 64U, 128U, 256U, 512U, 1024U};

class Bench {
public:
    Bench(std::span<const Ladder> ladders, const Options& options, const BenchOptions& bench)
        : options_(options), bench_(bench), runner_(options, ladders, Mode::Bench),
          console_(options), comparer_(runner_.ladders(), bench, runner_, console_),
          directory_(options.outDirectory.empty() ? "results" : options.outDirectory) {
        Files::makeDirectory(directory_);
    }

    std::span<const Ladder> ladders() const { return runner_.ladders(); }

    void run(const Ladder& ladder) {
        const bool sweeps =
            !bench_.headlinesOnly && bench_.keys.empty() && !ladder.benchSizes.empty();
        if (std::ranges::none_of(ladder.rungs,
                                 [&](auto& rung) { return runner_.isChosen(rung); }) ||
            (!sweeps && !comparer_.hasWorkIn(ladder))) {
            return;
        }
        console_.banner(ladder.title.substr(0, ladder.title.rfind(" TESTS")) + " BENCHMARK");
        if (sweeps) {
            sweepSizes(ladder);
        }
        if (bench_.blockSizes) {
            sweepBlockSizes(ladder);
        }
        comparer_.run(ladder);
        console_.skips(runner_.results(), ladder);
    }

    bool finish() {
        const Results& results = runner_.results();
        printHeadlines(results, console_);
        if (!results.cells.empty()) {
            printGrid(results, console_);
            Files::writeFile(directory_ + "/" + options_.program + "_grid.png", drawGrid(results));
        }
        const std::string json = resultsAsJson(results, options_, true);
        Files::writeFile(directory_ + "/" + options_.program + ".json", json);
        Files::writeFile(directory_ + "/" + options_.program + ".csv", resultsAsCsv(results));
        writeJunit(results, options_);
        console_.line("\nThe tables and plots are in " + directory_);
        console_.summary(results);
        showProgress("");
        if (options_.json) {
            Files::writeStandardOutput(json);
        }
        return results.failed() == 0;
    }

private:
    // The chosen rungs that are `wanted` and can run. The others of them are noted as skipped.
    template <class Wanted>
    std::vector<std::size_t> runnable(const Ladder& ladder, std::size_t size, Wanted wanted) {
        std::vector<std::size_t> rungs;
        for (std::size_t rung = 0; rung < ladder.rungs.size(); ++rung) {
            const RungInfo& info = ladder.rungs[rung];
            if (!wanted(info)) {
                continue;
            }
            if (const auto reason = runner_.obstacle(info, size)) {
                runner_.skip(ladder, info.name, *reason, describeSize(size));
            } else {
                rungs.push_back(rung);
            }
        }
        return rungs;
    }

    // A size that the user did not ask for is skipped if it does not fit.
    std::vector<Row> measureAll(const Ladder& ladder, const Case& posed,
                                const std::vector<std::size_t>& rungs,
                                std::span<const unsigned> blocks, bool withTransfers) {
        std::vector<Row> rows;
        std::unique_ptr<Problem> problem;
        for (const std::size_t rung : rungs) {
            const std::string& name = ladder.rungs[rung].name;
            showProgress(name + ", n = " + describeSize(posed.size));
            try {
                if (!problem) {
                    problem = ladder.makeProblem(posed.size, options_.seed);
                }
                if (!problem->suits(ladder.rowOf(rung))) {
                    continue;
                }
                for (const unsigned block : blocks) {
                    const Row row =
                        runner_.measure(ladder, rung, *problem, posed, block, withTransfers);
                    console_.failure(row);
                    if (!row.isSkipped) {
                        rows.push_back(row);
                    }
                }
            } catch (const OutOfMemoryError&) {
                if (options_.size) {
                    throw;
                }
                runner_.skip(ladder, name, "out of memory at " + describeSize(posed.size),
                             posed.name);
            }
        }
        return rows;
    }

    void sweepSizes(const Ladder& ladder) {
        std::vector<std::size_t> sizes = ladder.benchSizes;
        if (const std::optional<std::size_t> largest = options_.size) {
            std::erase_if(sizes, [limit = *largest](std::size_t size) { return size >= limit; });
            sizes.push_back(*largest);
        }
        std::vector<Row> all;
        for (const std::size_t size : sizes) {
            const auto rungs = runnable(ladder, size, [&](const RungInfo& rung) {
                return runner_.isChosen(rung) && rung.takes(size) &&
                       !(rung.isSlow && size > slowRungLimit);
            });
            const auto rows = measureAll(ladder, {"size", size}, rungs,
                                         std::span(&defaultBlockSize, 1), !ladder.report);
            if (!rows.empty() && !ladder.report) {
                console_.comparison(rows);
            }
            all.insert(all.end(), rows.begin(), rows.end());
        }
        console_.bySize(ladder, all);
        for (const auto& [name, png] : console_.report(ladder, all)) {
            Files::writeFile(directory_ + "/" + name, png);
        }
        plotTimes(ladder, all, Sweep::Size, directory_ + "/" + ladder.key + "_size.png");
    }

    void sweepBlockSizes(const Ladder& ladder) {
        const Case posed{"block size",
                         std::min(blockSweepSize, options_.size.value_or(blockSweepSize))};
        const auto rungs = runnable(ladder, posed.size, [&](const RungInfo& rung) {
            return runner_.isChosen(rung) && rung.usesBlockSize;
        });
        const auto rows = measureAll(ladder, posed, rungs, blockSizes, false);
        if (rows.empty()) {
            return;
        }
        std::vector<std::vector<std::string>> cells{
            {"ms by block size, n = " + describeSize(posed.size)}};
        for (const unsigned block : blockSizes) {
            cells.front().push_back(std::to_string(block));
        }
        for (const Row& row : rows) {
            if (row.rung != cells.back().front()) {
                cells.emplace_back(cells.front().size(), "skipped").front() = row.rung;
            }
            const Measurement& measured = row.measured;
            const auto column =
                std::ranges::find(blockSizes, row.blockSize.value_or(0)) - blockSizes.begin();
            cells.back().at(1 + static_cast<std::size_t>(column)) =
                measured.verdict.passed() ? threeDigits(measured.timing.ms) : "FAIL";
        }
        console_.line("");
        console_.table(cells);
        plotTimes(ladder, rows, Sweep::BlockSize,
                  directory_ + "/" + ladder.key + "_block_size.png");
    }

    const Options& options_;
    const BenchOptions& bench_;
    Runner runner_;
    Console console_;
    Comparer comparer_;
    std::string directory_;
};

} // namespace

bool runBench(std::span<const Ladder> ladders, const Options& options, const BenchOptions& bench) {
    Bench benchmark(ladders, options, bench);
    for (const Ladder& ladder : benchmark.ladders()) {
        benchmark.run(ladder);
    }
    return benchmark.finish();
}

} // namespace GpuLab::Harness
