#include "commands/report.h"

#include <cmath>

#include <fmt/format.h>

#include <gpulab/files/csv.h>
#include <gpulab/files/printable.h>
#include <gpulab/harness/file_flags.h>
#include <gpulab/harness/json.h>
#include <gpulab/harness/text_table.h>

namespace LinReg::Driver {
namespace {

using GpuLab::Files::csvText;
using GpuLab::Files::printable;
using GpuLab::Harness::Json;
using Cells = std::vector<std::vector<std::string>>;

std::string figure(double value, int digits) {
    return std::isnan(value) ? "undefined" : fmt::format("{:.{}g}", value, digits);
}

// Enough digits to show how far it is from 1.
std::string r2Figure(double r2) {
    return figure(r2,
                  r2 > 0.99 && r2 < 1 ? std::min(16, 4 - static_cast<int>(std::log10(1 - r2))) : 6);
}

std::string groupTable(const Findings& findings) {
    Cells cells{{printable(*findings.groupName), "n", "slope", "std. error", "intercept",
                 "std. error", "r2", "residual sd"}};
    std::string failures;
    for (std::size_t i = 0; i < findings.groups.size(); ++i) {
        const Fit& fit = findings.groups[i];
        const std::string label = printable(findings.groupLabels[i]);
        if (fit.status != Status::Ok) {
            cells.push_back({label, std::to_string(fit.n), "no fit"});
            failures += fmt::format("  {}: {}\n", label, describe(fit.status));
            continue;
        }
        cells.push_back({label, std::to_string(fit.n), figure(fit.slope, 8),
                         figure(fit.slopeStderr, 3), figure(fit.intercept, 8),
                         findings.throughOrigin ? "-" : figure(fit.interceptStderr, 3),
                         r2Figure(fit.r2), figure(fit.residualSd, 6)});
    }
    return GpuLab::Harness::formatTable(cells) + (failures.empty() ? "\n" : "\n\n") + failures;
}

Json toJson(Json json, const Fit& fit) {
    json.update({{"n", fit.n},
                 {"dropped", fit.dropped},
                 {"slope", fit.slope},
                 {"intercept", fit.intercept},
                 {"r2", fit.r2},
                 {"slope_stderr", fit.slopeStderr},
                 {"intercept_stderr", fit.interceptStderr},
                 {"residual_sd", fit.residualSd}});
    return json;
}

// An undefined figure is an empty cell.
std::string csvRowOf(const Fit& fit) {
    std::string text = fmt::format("{},{},", fit.n, fit.dropped);
    for (const double value :
         {fit.slope, fit.intercept, fit.r2, fit.slopeStderr, fit.interceptStderr, fit.residualSd}) {
        text += fit.status == Status::Ok && std::isfinite(value) ? fmt::format("{},", value) : ",";
    }
    return text + (fit.status == Status::Ok ? "" : csvText(describe(fit.status))) + "\n";
}

} // namespace

std::string equationOf(const Findings& findings) {
    const int digits = findings.digits;
    const Fit& fit = findings.overall;
    return fmt::format("{} = {} * {}{}", printable(findings.yName), figure(fit.slope, digits),
                       printable(findings.xName),
                       findings.throughOrigin ? ""
                                              : (fit.intercept < 0 ? " - " : " + ") +
                                                    figure(std::abs(fit.intercept), digits));
}

std::string summaryOf(const Findings& findings) {
    const Fit& fit = findings.overall;
    Cells cells{{"", "estimate", "std. error"},
                {"slope", figure(fit.slope, 12), figure(fit.slopeStderr, 4)}};
    if (!findings.throughOrigin) {
        cells.push_back({"intercept", figure(fit.intercept, 12), figure(fit.interceptStderr, 4)});
    }
    cells.push_back({"r2", r2Figure(fit.r2)});
    cells.push_back({"residual sd", figure(fit.residualSd, 6)});
    std::string text = equationOf(findings) + "\n\n" + GpuLab::Harness::formatTable(cells) + "\n\n";
    text += fmt::format(
        "{} points{}{}, on the {}\n", fit.n,
        findings.weightsName ? ", weighted by " + printable(*findings.weightsName) : "",
        fit.dropped > 0 ? fmt::format(" ({} more dropped for a missing value)", fit.dropped) : "",
        fit.device == GpuLab::Device::Gpu ? "GPU" : "CPU");
    return findings.groupName ? text + "\n" + groupTable(findings) : text;
}

std::string jsonOf(const Findings& findings) {
    Json json = toJson(Json::object(), findings.overall);
    json["skipped"] = GpuLab::Harness::skippedJson(findings.skipped);
    json["device"] = findings.overall.device == GpuLab::Device::Gpu ? "gpu" : "cpu";
    if (!findings.groupName) {
        return GpuLab::Harness::toText(json);
    }
    return GpuLab::Harness::toText(json, "groups", findings.groups.size(), [&](std::size_t i) {
        const Fit& fit = findings.groups[i];
        Json group = toJson({{"group", findings.groupLabels[i]}}, fit);
        group["error"] = fit.status == Status::Ok ? Json() : Json(describe(fit.status));
        return group;
    });
}

std::string csvOf(const Findings& findings) {
    const std::string header =
        "n,dropped,slope,intercept,r2,slope_stderr,intercept_stderr,residual_sd,error\n";
    if (!findings.groupName) {
        return header + csvRowOf(findings.overall);
    }
    std::string text = csvText(*findings.groupName) + "," + header;
    for (std::size_t i = 0; i < findings.groups.size(); ++i) {
        text += csvText(findings.groupLabels[i]) + "," + csvRowOf(findings.groups[i]);
    }
    return text;
}

} // namespace LinReg::Driver
