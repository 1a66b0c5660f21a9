#include "bench_plots.h"

#include <bit>

#include <fmt/format.h>

#include <gpulab/detail/parallel.h>
#include <gpulab/files/output.h>
#include <gpulab/plot/plot.h>

#include "console.h"

namespace GpuLab::Harness {

void plotTimes(const Ladder& ladder, std::span<const Row> rows, Sweep sweep,
               const std::string& path) {
    const bool bySize = sweep == Sweep::Size;
    Plot::Chart chart;
    bool usedCpu = false;
    bool usedGpu = false;
    for (const RungInfo& rung : ladder.rungs) {
        const bool onCpu = rung.processor == Processor::Cpu;
        Plot::Series series{rung.name, onCpu ? Plot::Style::Dashed : Plot::Style::Line};
        for (const Row& row : rows) {
            const std::size_t x = bySize ? row.size : row.blockSize.value_or(0);
            if (row.rung == rung.name && row.measured.verdict.passed() && x > 0) {
                series.points.push_back({static_cast<double>(x), row.measured.timing.ms});
                (onCpu ? usedCpu : usedGpu) = true;
            }
        }
        // Even if empty, so that a rung has the same colour in every plot.
        chart.series.push_back(std::move(series));
    }
    if (!usedCpu && !usedGpu) {
        return;
    }
    std::string machine = usedGpu ? gpuInfo().name : "";
    if (usedCpu) {
        machine += fmt::format("{}{} CPU threads", usedGpu ? ", " : "", detail::threadCount());
    }
    chart.title = bySize ? fmt::format("{}: time against size ({})", ladder.key, machine)
                         : fmt::format("{}: time against block size (n = {}, {})", ladder.key,
                                       describeSize(rows.front().size), machine);
    const bool byTens = bySize && !std::has_single_bit(ladder.benchSizes.back());
    chart.x = {bySize ? ladder.unit : "threads per block",
               byTens ? Plot::Scale::Log10 : Plot::Scale::Log2};
    chart.y = {"time in ms (lower is better)", Plot::Scale::Log10};
    Files::writeFile(path, Plot::renderPng(chart));
}

} // namespace GpuLab::Harness
