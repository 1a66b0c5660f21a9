#include "export.h"

#include <ctime>

#include <fmt/chrono.h>

#include <gpulab/detail/parallel.h>
#include <gpulab/harness/json.h>

namespace GpuLab::Harness {
namespace {

template <class T>
Json orNull(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

// Five digits are more than any timing has.
Json rounded(std::optional<double> value) {
    return value && std::isfinite(*value) ? Json::parse(fmt::format("{:.4e}", *value)) : Json();
}

Json toJson(const Row& row) {
    const Measurement& measured = row.measured;
    const auto timed = [&](double value) { return row.isEmulated ? Json() : rounded(value); };
    const auto counted = [&](std::uint64_t count) {
        return row.isEmulated && measured.verdict.passed() ? Json(count) : Json();
    };
    return {{"ladder", row.ladder},
            {"rung", row.rung},
            {"case", row.caseName},
            {"device", row.isEmulated                    ? "emulated"
                       : row.processor == Processor::Gpu ? "gpu"
                                                         : "cpu"},
            {"n", row.size},
            {"block_size", orNull(row.blockSize)},
            {"passed", measured.verdict.passed()},
            {"failure", measured.verdict.passed() ? Json() : Json(measured.verdict.detail)},
            {"ms", measured.timing.runs > 0 ? rounded(measured.timing.ms) : Json()},
            {"spread", timed(measured.timing.spread)},
            {"runs", measured.timing.runs},
            {"speedup", rounded(row.speedUp)},
            {"gb_per_s", timed(row.gigabytesPerSecond)},
            {"share_of_limit", timed(row.shareOfLimit)},
            {"ms_with_transfers", rounded(measured.withTransfersMs)},
            {"scratch_bytes", orNull(measured.scratchBytes)},
            {"answer", orNull(row.answer)},
            {"gflop_per_s", rounded(row.gigaflopsPerSecond)},
            {"planning_ms", rounded(measured.planningMs)},
            {"smallest_failing_n", row.reproduction ? orNull(row.reproduction->size) : Json()},
            {"repeat_command", row.reproduction ? Json(row.reproduction->command) : Json()},
            {"missed_bound", measured.isApproximate},
            {"launches", counted(measured.counts.launches)},
            {"sectors", counted(measured.counts.sectors)},
            {"bank_conflicts", counted(measured.counts.bankConflicts)},
            {"active_lanes", rounded(row.activeShare())}};
}

Json toJson(const PeerResult& peer) {
    return {{"name", peer.name},
            {"kind", nameOf(peer.kind)},
            {"ms", rounded(peer.measured.timing.ms)},
            {"share_timed", rounded(peer.workDone)},
            {"scratch_bytes", orNull(peer.measured.scratchBytes)}};
}

Json fieldOf(const PeerResult* peer, const char* key) {
    return peer != nullptr ? toJson(*peer)[key] : Json();
}

Json toJson(const HeadlineResult& headline) {
    const PeerResult* const textbook = headline.textbook ? &*headline.textbook : nullptr;
    Json json{{"ms", rounded(headline.ours.timing.ms)},
              {"peer", fieldOf(headline.fastest(), "name")},
              {"peer_ms", fieldOf(headline.fastest(), "ms")},
              {"n", headline.size},
              {"scratch_bytes", orNull(headline.ours.scratchBytes)},
              {"peer_scratch_bytes", fieldOf(headline.fastest(), "scratch_bytes")},
              {"peer_kind", fieldOf(headline.fastest(), "kind")},
              {"textbook", fieldOf(textbook, "name")},
              {"textbook_ms", fieldOf(textbook, "ms")},
              {"peers", Json::array()}};
    for (const PeerResult& peer : headline.peers) {
        json["peers"].push_back(toJson(peer));
    }
    return json;
}

Json toJson(const CellResult& result) {
    const PeerResult* const peer = result.found.fastestExact();
    return {{"work", result.cell->work},
            {"ms", rounded(result.found.ours.timing.ms)},
            {"peer", fieldOf(peer, "name")},
            {"peer_kind", fieldOf(peer, "kind")},
            {"peer_ms", fieldOf(peer, "ms")},
            {"ratio", rounded(result.ratio())},
            {"fastest_peer", fieldOf(result.found.fastest(), "name")},
            {"fastest_peer_ms", fieldOf(result.found.fastest(), "ms")},
            {"scratch_bytes", orNull(result.found.ours.scratchBytes)}};
}

Json gridAsJson(const Results& results) {
    const CellResult* const worst = results.worstCell();
    Json json{{"worst", worst != nullptr ? Json(worst->found.key) : Json()}};
    for (const CellResult& cell : results.cells) {
        json["cells"][cell.found.key] = toJson(cell);
    }
    return json;
}

// Each text starts with words of ours or the executable's path, and so is no formula.
std::string csvCell(const Json& value) {
    if (!value.is_string()) {
        return value.is_null() ? "" : value.dump();
    }
    std::string cell = "\"";
    for (const char letter : value.get<std::string>()) {
        cell.append(letter == '"' ? 2 : 1, letter);
    }
    return cell + '"';
}

} // namespace

std::string resultsAsJson(const Results& results, const Options& options, bool withHeadlines,
                          const Json& moreKeys) {
    const bool usedGpu = results.gpuCopySpeed.has_value();
    Json json{{"device", usedGpu ? gpuInfo().name : "cpu"},
              {"toolkit", usedGpu ? Json(gpuInfo().toolkit) : Json()},
              {"cpu_threads", detail::threadCount()},
              {"cpu_copy_gb_per_s", rounded(results.cpuCopySpeed)},
              {"gpu_copy_gb_per_s", rounded(results.gpuCopySpeed)},
              {"date", fmt::format("{:%Y-%m-%d}", fmt::gmtime(std::time(nullptr)))},
              {"seed", options.seed},
              {"passed", results.passed()},
              {"failed", results.failed()},
              {"skipped", results.skipped()},
              {"emulated", results.emulated()}};
    if (!options.libraries.empty()) {
        json["libraries"] = options.libraries;
    }
    json.update(moreKeys);
    if (withHeadlines) {
        json["headlines"] = Json::object();
        for (const HeadlineResult& headline : results.headlines) {
            json["headlines"][headline.key] = toJson(headline);
        }
    }
    if (!results.cells.empty()) {
        json["grid"] = gridAsJson(results);
    }
    json["skips"] = Json::array();
    for (const Skip& skip : results.skips) {
        json["skips"].push_back(
            {{"ladder", skip.ladder}, {"rung", skip.rung}, {"reason", skip.reason}});
    }
    json["rows"] = Json::array();
    for (const Row& row : results.rows) {
        // A grid has thousands of rows, which the CSV holds.
        if (!row.caseName.starts_with(gridKey) || !row.measured.verdict.passed()) {
            json["rows"].push_back(toJson(row));
        }
    }
    return toText(json);
}

std::string resultsAsCsv(const Results& results) {
    std::string text;
    const Json columns = toJson(Row{});
    for (const auto& column : columns.items()) {
        text += column.key() + ",";
    }
    text.back() = '\n';
    for (const Row& row : results.rows) {
        for (const Json& value : toJson(row)) {
            text += csvCell(value) + ",";
        }
        text.back() = '\n';
    }
    return text;
}

} // namespace GpuLab::Harness
