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
    return {{"ladder", row.ladder},
            {"rung", row.rung},
            {"case", row.caseName},
            {"device", row.processor == Processor::Gpu ? "gpu" : "cpu"},
            {"n", row.size},
            {"block_size", orNull(row.blockSize)},
            {"passed", measured.verdict.passed()},
            {"failure", measured.verdict.passed() ? Json() : Json(measured.verdict.detail)},
            {"ms", measured.timing.runs > 0 ? rounded(measured.timing.ms) : Json()},
            {"spread", rounded(measured.timing.spread)},
            {"runs", measured.timing.runs},
            {"speedup", rounded(row.speedUp)},
            {"gb_per_s", rounded(row.gigabytesPerSecond)},
            {"share_of_limit", rounded(row.shareOfLimit)},
            {"ms_with_transfers", rounded(measured.withTransfersMs)},
            {"scratch_bytes", orNull(measured.scratchBytes)},
            {"answer", orNull(row.answer)},
            {"gflop_per_s", rounded(row.gigaflopsPerSecond)},
            {"planning_ms", rounded(measured.planningMs)},
            {"smallest_failing_n", row.reproduction ? orNull(row.reproduction->size) : Json()},
            {"repeat_command", row.reproduction ? Json(row.reproduction->command) : Json()}};
}

Json toJson(const HeadlineResult& headline) {
    const Measurement& ours = headline.ours.measured;
    const Measurement& theirs = headline.theirs.measured;
    return {{"ms", rounded(ours.timing.ms)},
            {"peer", headline.peer},
            {"peer_ms", rounded(theirs.timing.ms)},
            {"n", headline.ours.size},
            {"scratch_bytes", orNull(ours.scratchBytes)},
            {"peer_scratch_bytes", orNull(theirs.scratchBytes)}};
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
              {"skipped", results.skipped()}};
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
    json["skips"] = Json::array();
    for (const Skip& skip : results.skips) {
        json["skips"].push_back(
            {{"ladder", skip.ladder}, {"rung", skip.rung}, {"reason", skip.reason}});
    }
    json["rows"] = Json::array();
    for (const Row& row : results.rows) {
        json["rows"].push_back(toJson(row));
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
