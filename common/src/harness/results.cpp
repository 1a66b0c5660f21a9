#include "results.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpulab/detail/parallel.h>
#include <gpulab/error.h>
#include <gpulab/harness/file_flags.h>

#include "emulation.h"

namespace GpuLab::Harness {
namespace {

Row rowFor(const Ladder& ladder, const RungInfo& info, const Case& posed, unsigned blockSize) {
    Row row;
    row.ladder = ladder.key;
    row.rung = info.name;
    row.caseName = posed.name;
    row.processor = info.processor;
    row.size = posed.size;
    row.blockSize = info.usesBlockSize ? std::optional(blockSize) : std::nullopt;
    return row;
}

// A CPU's caches hold whole inputs, and a search need not read every edge, so the margins are wide.
bool isBeyondHardware(double bytes, const Row& row, double copySpeed) {
    return bytes >= 1 << 20 &&
           row.gigabytesPerSecond > (row.processor == Processor::Gpu ? 8 : 100) * copySpeed;
}

void fillIn(Row& row, const Examination& found) {
    row.size = found.logbook.size;
    row.measured = found.logbook.measured;
    row.answer = found.logbook.answer;
    row.reproduction = found.reproduction;
}

} // namespace

const char* nameOf(Peer::Kind kind) {
    constexpr std::array names{"exact", "does less", "approximate"};
    return names.at(static_cast<std::size_t>(kind));
}

const PeerResult* HeadlineResult::fastest(Peer::Kind kind) const {
    const auto found = std::ranges::find(peers, kind, &PeerResult::kind);
    return found == peers.end() ? nullptr : &*found;
}

const PeerResult* HeadlineResult::fastestExact() const {
    const PeerResult* const whole = fastest(Peer::Kind::Exact);
    return whole != nullptr ? whole : fastest(Peer::Kind::DoesLess);
}

std::optional<double> CellResult::ratio() const {
    const PeerResult* const peer = found.fastestExact();
    return peer != nullptr ? std::optional(found.ratioTo(*peer)) : std::nullopt;
}

const CellResult* Results::worstCell() const {
    const auto worst = std::ranges::min_element(
        cells, {}, [](const CellResult& cell) { return cell.ratio().value_or(HUGE_VAL); });
    return worst != cells.end() && worst->ratio() ? &*worst : nullptr;
}

std::size_t Results::failed() const {
    return static_cast<std::size_t>(
        std::ranges::count_if(rows, [](const Row& row) { return !row.measured.verdict.passed(); }));
}

std::size_t Results::skipped() const {
    std::size_t count = 0;
    for (const Skip& skip : skips) {
        count += skip.cases.size();
    }
    return count;
}

bool Results::hasSkipped(const Ladder& ladder, const RungInfo& rung) const {
    return std::ranges::any_of(skips, [&](const Skip& skip) {
        return skip.ladder == ladder.key && skip.rung == rung.name;
    });
}

std::size_t Results::emulated() const {
    return static_cast<std::size_t>(std::ranges::count(rows, true, &Row::isEmulated));
}

Runner::Runner(const Options& options, std::span<const Ladder> ladders, Mode mode)
    : options_(options), mode_(mode), emulates_(mode == Mode::Driver && choosesEmulation(options)),
      examiner_(options, ladders), stopwatch_(options.repeats) {
    std::vector<std::string> names;
    if (const std::string& failure = examiner_.failureOfAll(); !failure.empty()) {
        Row& row = results_.rows.emplace_back();
        row.ladder = "submission";
        row.rung = "my submission";
        row.caseName = "as a whole";
        row.measured.verdict = Verdict::wrong(failure);
    }
    bool anyChosen = !results_.rows.empty();
    for (const Ladder& ladder : examiner_.ladders()) {
        for (const RungInfo& rung : ladder.rungs) {
            if (exists(rung) && std::ranges::count(names, rung.name) == 0) {
                names.push_back(rung.name);
            }
            anyChosen = anyChosen || isChosen(rung);
        }
    }
    if (!anyChosen) {
        throw InputError(fmt::format("no rung's name holds \"{}\"; the rungs are: {}", options.only,
                                     fmt::join(names, ", ")));
    }
    if (options.json && isStandardOutput(options.junit)) {
        throw InputError("--json needs standard output; give --junit a file");
    }
    if (options.device == Device::Gpu) {
        requireGpu("--device gpu");
    }
}

bool Runner::exists(const RungInfo& rung) const {
    return rung.isOrdinary() || examiner_.defines(rung);
}

bool Runner::isChosen(const RungInfo& rung) const {
    return exists(rung) && rung.name.find(options_.only) != std::string::npos;
}

std::optional<std::string> Runner::obstacle(const RungInfo& rung, std::size_t size) const {
    if (rung.processor == Processor::Gpu && options_.device == Device::Cpu) {
        return "--device cpu";
    }
    if (rung.processor == Processor::Gpu && !emulates_ && !hasGpu()) {
        return "no GPU: " + whyNoGpu();
    }
    if (size > rung.maxSize) {
        return fmt::format("limited to {} elements", rung.maxSize);
    }
    return std::nullopt;
}

void Runner::skip(const Ladder& ladder, const std::string& rung, const std::string& reason,
                  const std::string& caseName) {
    for (Skip& known : results_.skips) {
        if (known.ladder == ladder.key && known.rung == rung && known.reason == reason) {
            known.cases.push_back(caseName);
            return;
        }
    }
    results_.skips.push_back({ladder.key, rung, reason, {caseName}});
}

Row Runner::measure(const Ladder& ladder, std::size_t rung, Problem& problem, const Case& posed,
                    unsigned blockSize, bool withTransfers, Terms terms) {
    const RungInfo& info = ladder.rungs.at(rung);
    const double limit = stopwatch_.copySpeed(info.processor);
    (info.processor == Processor::Gpu ? results_.gpuCopySpeed : results_.cpuCopySpeed) = limit;

    Row row = rowFor(ladder, info, posed, blockSize);
    if (info.isSubmitted()) {
        const Examination found =
            examiner_.examine(ladder, rung, posed, blockSize, mode_ == Mode::Driver);
        fillIn(row, found);
        if (const std::string& why = found.logbook.notCovered; !why.empty()) {
            skip(ladder, info.name, why, posed.name);
            row.isSkipped = true;
            return row;
        }
        if (posed.name == awkwardCase || !row.measured.verdict.passed()) {
            return results_.rows.emplace_back(row);
        }
    } else {
        row.measured = stopwatch_.measure(problem, rung, info.processor, blockSize, withTransfers,
                                          posed.runsOnce, terms);
        row.answer = problem.answer();
    }
    const double ms = row.measured.timing.ms;
    row.gigabytesPerSecond = 1e-6 * problem.bytesMoved() / ms;
    row.shareOfLimit = row.gigabytesPerSecond / limit;
    if (const std::optional<FlopCount> count = problem.flopCount(info.processor)) {
        row.gigaflopsPerSecond = 1e-6 * count->flops / ms;
        row.shareOfLimit =
            std::max(row.shareOfLimit, *row.gigaflopsPerSecond / count->gigaflopsLimit);
    }

    if (info.isSubmitted() && isBeyondHardware(problem.bytesMoved(), row, limit)) {
        row.measured.verdict =
            Verdict::wrong(fmt::format("its time means {:.0f} times the speed of a copy, so it "
                                       "leaves work out, or out of its timer",
                                       row.gigabytesPerSecond / limit));
    }

    const auto baseline = std::ranges::find_if(results_.rows, [&](const Row& other) {
        return other.ladder == ladder.key && other.rung == ladder.rungs.front().name &&
               other.caseName == posed.name && other.size == posed.size;
    });
    if (rung == 0) {
        row.speedUp = 1;
    } else if (baseline != results_.rows.end() && baseline->measured.verdict.passed()) {
        row.speedUp = baseline->measured.timing.ms / ms;
    }
    results_.rows.push_back(row);
    return row;
}

std::vector<std::optional<Row>> Runner::emulate(const Ladder& ladder,
                                                std::span<const Trial> trials) {
    std::vector<Examination> found(trials.size());
    const auto examine = [&](std::size_t i, std::size_t) {
        found[i] = examiner_.emulate(ladder, trials[i].rung, trials[i].posed);
    };
    if (options_.inProcess) {
        for (std::size_t i = 0; i < trials.size(); ++i) {
            examine(i, 0);
        }
    } else {
        detail::parallelFor(trials.size(), examine);
    }

    std::vector<std::optional<Row>> rows(trials.size());
    for (std::size_t i = 0; i < trials.size(); ++i) {
        const RungInfo& info = ladder.rungs.at(trials[i].rung);
        const Logbook& logbook = found[i].logbook;
        if (!logbook.notCovered.empty()) {
            skip(ladder, info.name, logbook.notCovered, trials[i].posed.name);
        } else if (logbook.wasPosed || !logbook.measured.verdict.passed()) {
            Row& row = rows[i].emplace(rowFor(ladder, info, trials[i].posed, defaultBlockSize));
            row.isEmulated = true;
            fillIn(row, found[i]);
            results_.rows.push_back(row);
        }
    }
    return rows;
}

} // namespace GpuLab::Harness
