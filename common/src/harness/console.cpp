#include "console.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <map>

#include <fmt/format.h>

#include <gpulab/detail/parallel.h>
#include <gpulab/files/file.h>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace GpuLab::Harness {

std::string describeSize(std::size_t size) {
    return size >= 1024 && std::has_single_bit(size) ? fmt::format("2^{}", std::countr_zero(size))
                                                     : std::to_string(size);
}

std::string threeDigits(double value) {
    if (!std::isfinite(value)) {
        return "-";
    }
    const int magnitude = value > 0 ? static_cast<int>(std::floor(std::log10(value * 1.0005))) : 2;
    return fmt::format("{:.{}f}", value, std::clamp(2 - magnitude, 0, 6));
}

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
    line(fmt::format("   elapsed time: {}ms    ({} Measured)", threeDigits(row.measured.timing.ms),
                     row.processor == Processor::Gpu ? "CUDA" : "std::chrono"));
    const Verdict& verdict = row.measured.verdict;
    if (verdict.passed()) {
        line("    passed ");
        return;
    }
    line("    " + verdict.detail);
    line(verdict.kind == Verdict::Kind::WrongCount ? "    FAIL COUNT " : "    FAIL VALUE ");
}

void Console::table(const std::vector<std::vector<std::string>>& cells) const {
    std::vector<std::size_t> widths(cells.front().size());
    for (const auto& row : cells) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], row[column].size());
        }
    }
    for (const auto& row : cells) {
        std::string text = fmt::format("  {:<{}}", row.front(), widths.front());
        for (std::size_t column = 1; column < row.size(); ++column) {
            text += fmt::format("  {:>{}}", row[column], widths[column]);
        }
        line(text);
    }
}

void Console::comparison(std::span<const Row> rows) const {
    std::vector<std::vector<std::string>> cells{{"n = " + describeSize(rows.front().size), "on",
                                                 "ms", "spread", "speed-up", "GB/s", "of limit",
                                                 "ms with transfers"}};
    for (const Row& row : rows) {
        const Measurement& measured = row.measured;
        const std::string where = row.processor == Processor::Gpu ? "GPU" : "CPU";
        if (!measured.verdict.passed()) {
            cells.push_back({row.rung, where, "FAIL"});
            continue;
        }
        cells.push_back(
            {row.rung, where, threeDigits(measured.timing.ms),
             measured.timing.runs > 1 ? fmt::format("{:.0f}%", 100 * measured.timing.spread) : "-",
             row.speedUp ? threeDigits(*row.speedUp) + "x" : "-",
             threeDigits(row.gigabytesPerSecond),
             std::isfinite(row.shareOfLimit) ? fmt::format("{:.1f}%", 100 * row.shareOfLimit) : "-",
             measured.withTransfersMs ? threeDigits(*measured.withTransfersMs) : "-"});
    }
    line("");
    table(cells);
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
    if (results.cpuCopySpeed) {
        line(fmt::format("CPU: {} thread(s); the limit is a copy, at {} GB/s",
                         detail::threadCount(), threeDigits(*results.cpuCopySpeed)));
    }
    if (results.gpuCopySpeed) {
        line(fmt::format("GPU: {}, CUDA {}; the limit is a copy, at {} GB/s", gpuInfo().name,
                         gpuInfo().toolkit, threeDigits(*results.gpuCopySpeed)));
    }
    line(fmt::format("{} passed, {} failed, {} skipped", results.passed(), results.failed(),
                     results.skipped()));
}

void showProgress(const std::string& text) {
#ifdef _WIN32
    static const bool onTerminal = _isatty(2) != 0;
#else
    static const bool onTerminal = isatty(STDERR_FILENO) != 0;
#endif
    static std::size_t shown = 0;
    if (onTerminal && shown + text.size() > 0) {
        fmt::print(stderr, "\r{:<{}}\r", text, std::max(shown, text.size()));
        shown = text.size();
    }
}

} // namespace GpuLab::Harness
