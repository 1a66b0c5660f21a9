#include "console.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <map>

#include <fmt/format.h>

#include <gpulab/detail/parallel.h>
#include <gpulab/files/output.h>
#include <gpulab/harness/text_table.h>

namespace GpuLab::Harness {

void Console::line(const std::string& text) const {
    if (!silent_) {
        showProgress("");
        Files::writeStandardOutput(text + "\n");
    }
}

void Console::banner(const std::string& title) const {
    const std::string stars(title.size() + 6, '*');
    line(fmt::format("\n{0}\n** {1} **\n{0}", stars, title));
}

void Console::outcome(const Row& row) const {
    if (row.isSkipped) {
        line("    skipped");
        return;
    }
    if (row.isEmulated) {
        line(fmt::format("   emulated: no time    (n = {})", describeSize(row.size)));
    } else if (row.measured.timing.runs > 0) {
        line(fmt::format("   elapsed time: {}ms    ({} Measured)",
                         threeDigits(row.measured.timing.ms),
                         row.processor == Processor::Gpu ? "CUDA" : "std::chrono"));
    }
    const Verdict& verdict = row.measured.verdict;
    if (verdict.passed()) {
        line("    passed ");
        return;
    }
    line("    " + verdict.detail);
    if (const std::optional<Reproduction>& again = row.reproduction) {
        if (again->size) {
            line(fmt::format("    smallest failing size: {}{}", *again->size,
                             again->detail == verdict.detail ? "" : ", where " + again->detail));
        }
        line("    to repeat it: " + again->command);
    }
    line(verdict.kind == Verdict::Kind::WrongCount ? "    FAIL COUNT " : "    FAIL VALUE ");
}

void Console::failure(const Row& row) const {
    if (!row.measured.verdict.passed()) {
        line(fmt::format("==== {}, {}{} ====", row.rung, row.caseName,
                         row.size > 0 ? ", n = " + describeSize(row.size) : ""));
        outcome(row);
    }
}

void Console::table(const std::vector<std::vector<std::string>>& cells) const {
    line(formatTable(cells));
}

void Console::comparison(std::span<const Row> rows) const {
    const bool countsFlops = rows.front().gigaflopsPerSecond.has_value();
    std::vector<std::vector<std::string>> cells{
        {"n = " + describeSize(rows.front().size), "on", "ms", "spread", "speed-up",
         countsFlops ? "GFLOP/s" : "GB/s", "of limit", "ms with transfers"}};
    if (std::ranges::any_of(rows,
                            [](const Row& row) { return row.measured.planningMs.has_value(); })) {
        cells.front().emplace_back("planning ms");
    }
    for (const Row& row : rows) {
        const Measurement& measured = row.measured;
        const std::string where = row.processor == Processor::Gpu ? "GPU" : "CPU";
        if (!measured.verdict.passed()) {
            cells.push_back({row.rung, where, "FAIL"});
            continue;
        }
        const double rate = row.gigaflopsPerSecond.value_or(row.gigabytesPerSecond);
        cells.push_back(
            {row.rung, where, threeDigits(measured.timing.ms),
             measured.timing.runs > 1 ? fmt::format("{:.0f}%", 100 * measured.timing.spread) : "-",
             row.speedUp ? threeDigits(*row.speedUp) + "x" : "-",
             rate > 0 ? threeDigits(rate) : "-",
             std::isnormal(row.shareOfLimit) ? fmt::format("{:.1f}%", 100 * row.shareOfLimit) : "-",
             measured.withTransfersMs ? threeDigits(*measured.withTransfersMs) : "-"});
        if (measured.planningMs) {
            cells.back().push_back(threeDigits(*measured.planningMs));
        }
    }
    line("");
    table(cells);
}

void Console::counts(std::span<const Row> rows) const {
    std::vector<std::vector<std::string>> cells{{"n = " + describeSize(rows.front().size), "on",
                                                 "launches", "sectors", "bank conflicts",
                                                 "active lanes"}};
    for (const Row& row : rows) {
        const Emulator::Counts& found = row.measured.counts;
        const std::optional<double> share = row.activeShare();
        if (!row.measured.verdict.passed()) {
            cells.push_back({row.rung, "emulated", "FAIL"});
            continue;
        }
        if (found.launches == 0) { // Thrust runs on the host.
            cells.push_back({row.rung, "emulated", "-", "-", "-", "-"});
            continue;
        }
        cells.push_back({row.rung, "emulated", std::to_string(found.launches),
                         std::to_string(found.sectors), std::to_string(found.bankConflicts),
                         share ? fmt::format("{:.0f}%", 100 * *share) : "-"});
    }
    line("");
    table(cells);
}

void Console::bySize(const Ladder& ladder, std::span<const Row> rows) const {
    std::vector<std::string> ran = ladder.summary.value_or(Summary{}).rungs;
    std::erase_if(ran, [&](auto& rung) { return std::ranges::count(rows, rung, &Row::rung) == 0; });
    if (ran.size() < 2) {
        return;
    }
    const std::array names{ran.back(), ran[ran.size() - 2]};
    std::map<std::size_t, std::array<const Row*, 2>> pairs;
    std::array<std::string, 2> titles;
    for (const Row& row : rows) {
        for (std::size_t side = 0; side < names.size(); ++side) {
            if (row.rung == names[side] && row.measured.verdict.passed()) {
                pairs[row.size][side] = &row;
                titles[side] = row.processor == Processor::Gpu ? "GPU" : "CPU";
            }
        }
    }
    line("");
    if (titles[0] == "GPU" && titles[1] == "CPU") {
        line(fmt::format("  GPU: {}; CPU: {}", names[0], names[1]));
    } else {
        titles = names;
    }
    const std::string& answer = ladder.summary->answer;
    std::vector<std::vector<std::string>> cells{{"N", titles[0] + " ms", titles[1] + " ms",
                                                 "speed-up", titles[0] + " " + answer,
                                                 titles[1] + " " + answer}};
    for (const auto& [size, pair] : pairs) {
        if (pair[0] != nullptr && pair[1] != nullptr) {
            const double fast = pair[0]->measured.timing.ms;
            const double slow = pair[1]->measured.timing.ms;
            cells.push_back({describeSize(size), threeDigits(fast), threeDigits(slow),
                             threeDigits(slow / fast) + "x",
                             fmt::format("{:.9f}", pair[0]->answer.value_or(NAN)),
                             fmt::format("{:.9f}", pair[1]->answer.value_or(NAN))});
        }
    }
    table(cells);
}

void Console::byCase(const Ladder& ladder, std::span<const Row> rows) const {
    std::vector<std::vector<std::string>> cells{{ladder.summary->answer}};
    for (const Row& row : rows) {
        if (cells.front().back() != row.rung) {
            cells.front().push_back(row.rung);
        }
        const auto isOfCase = [&](const auto& line) { return line.front() == row.caseName; };
        if (std::ranges::none_of(cells, isOfCase)) {
            cells.push_back({row.caseName});
        }
        std::vector<std::string>& line = *std::ranges::find_if(cells, isOfCase);
        line.resize(cells.front().size());
        line.back() = threeDigits(row.answer.value_or(NAN));
    }
    if (!rows.empty()) {
        line("");
        table(cells);
    }
}

std::vector<Picture> Console::report(const Ladder& ladder, std::span<const Row> rows) const {
    std::vector<Figure> figures;
    for (const Row& row : rows) {
        if (row.measured.verdict.passed()) {
            figures.push_back({row.rung, row.size, row.measured.timing.ms, row.answer});
        }
    }
    if (!ladder.report || figures.empty()) {
        return {};
    }
    Report made = ladder.report(figures);
    line("\n" + made.text);
    return std::move(made.pictures);
}

void Console::skips(const Results& results, const Ladder& ladder) const {
    std::map<std::string, std::string> namesByReason;
    for (const Skip& skip : results.skips) {
        if (skip.ladder == ladder.key) {
            std::string& names = namesByReason[skip.reason];
            names += (names.empty() ? "" : ", ") + skip.rung;
        }
    }
    for (const auto& [reason, names] : namesByReason) {
        line(fmt::format("skipped ({}): {}", reason, names));
    }
}

void Console::summary(const Results& results) const {
    line("");
    if (!libraries_.empty()) {
        line(libraries_);
    }
    const char* const limit =
        std::ranges::any_of(results.rows,
                            [](const Row& row) { return row.gigaflopsPerSecond.has_value(); })
            ? "a large matrix product, or a copy"
            : "a copy";
    if (results.cpuCopySpeed) {
        line(fmt::format("CPU: {} thread(s); the limit is {}, at {} GB/s", detail::threadCount(),
                         limit, threeDigits(*results.cpuCopySpeed)));
    }
    if (results.gpuCopySpeed) {
        line(fmt::format("GPU: {}, CUDA {}; the limit is {}, at {} GB/s", gpuInfo().name,
                         gpuInfo().toolkit, limit, threeDigits(*results.gpuCopySpeed)));
    }
    if (results.emulated() > 0) {
        line(fmt::format("GPU: emulated. {} of the verdicts are of kernels that ran on the CPU",
                         results.emulated()));
    }
    line(fmt::format("{} passed, {} failed, {} skipped", results.passed(), results.failed(),
                     results.skipped()));
}

} // namespace GpuLab::Harness
