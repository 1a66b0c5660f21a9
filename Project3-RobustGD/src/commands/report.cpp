#include "commands/report.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <gpulab/files/csv.h>
#include <gpulab/files/printable.h>
#include <gpulab/harness/file_flags.h>
#include <gpulab/harness/json.h>
#include <gpulab/harness/text_table.h>

namespace RobustGD::Driver {
namespace {

using GpuLab::Files::csvText;
using GpuLab::Files::printable;
using GpuLab::Harness::formatTable;
using GpuLab::Harness::Json;
using Cells = std::vector<std::vector<std::string>>;

// At the centre, the plain terms' sizes over the size of what they add up to.
double cancellation(const Fit& fit) {
    double sizes = std::abs(fit.coefficients[0]);
    double input = 1;
    for (std::size_t j = 1; j < fit.coefficients.size(); ++j) {
        input = fit.centres.size() == 1 ? input * fit.centres[0] : fit.centres[j - 1];
        sizes += std::abs(fit.coefficients[j] * input);
    }
    const double size = std::max(std::abs(fit.centredCoefficients[0]), fit.scale);
    return size > 0 ? std::max(1.0, sizes / size) : 1;
}

std::string figure(const Fit& fit, double coefficient) {
    const double digits = std::min(17.0, 7 + std::floor(std::log10(cancellation(fit))));
    return fmt::format("{:.{}g}", coefficient, static_cast<int>(digits));
}

std::string equationOf(const Findings& findings, const Fit& fit) {
    const bool isCentred = losesDigits(fit);
    const auto shown = [&](double value) {
        return isCentred ? fmt::format("{:.10g}", value) : figure(fit, value);
    };
    const std::vector<double>& terms = isCentred ? fit.centredCoefficients : fit.coefficients;
    std::string text = printable(findings.sheet.y.name) + " = " + shown(terms[0]);
    for (std::size_t j = 1; j < terms.size(); ++j) {
        const std::size_t which = fit.centres.size() == 1 ? 0 : j - 1;
        const double centre = fit.centres[which];
        const std::string term =
            isCentred
                ? fmt::format("({} {} {}){}", findings.termName(which + 1), centre < 0 ? '+' : '-',
                              std::abs(centre), j > which + 1 ? fmt::format("^{}", j) : "")
                : findings.termName(j);
        text +=
            fmt::format(" {} {} * {}", terms[j] < 0 ? '-' : '+', shown(std::abs(terms[j])), term);
    }
    return text;
}

std::string listOf(std::span<const std::uint64_t> rows) {
    constexpr std::size_t most = 20;
    std::string text;
    for (const std::uint64_t row : rows.first(std::min(rows.size(), most))) {
        text += fmt::format("{}{}", text.empty() ? ": data row(s) " : ", ", row + 1);
    }
    return rows.size() > most ? text + ", ... (-o or --json lists all)" : text;
}

std::string groupTable(const Findings& findings) {
    const auto fitted = std::ranges::find(findings.fits, Status::Ok, &Fit::status);
    Cells cells{{printable(*findings.sheet.groupName), "n", "outliers", "scale"}};
    for (std::size_t j = 0; j < fitted->coefficients.size(); ++j) {
        cells.front().push_back(findings.termName(j));
    }
    std::string remarks;
    for (std::size_t i = 0; i < findings.fits.size(); ++i) {
        const Fit& fit = findings.fits[i];
        const std::string label = printable(findings.sheet.labels[i]);
        if (fit.status != Status::Ok) {
            cells.push_back({label, std::to_string(fit.n), "no fit"});
            remarks += fmt::format("  {}: {}\n", label, findings.whyNoFit(fit));
            continue;
        }
        cells.push_back({label, std::to_string(fit.n), std::to_string(fit.outliers.size()),
                         fmt::format("{:.4g}", fit.scale)});
        for (const double coefficient : fit.coefficients) {
            cells.back().push_back(figure(fit, coefficient));
        }
        remarks += fit.converged ? "" : fmt::format("  {}: did not converge\n", label);
    }
    return formatTable(cells) + (remarks.empty() ? "\n" : "\n\n") + remarks;
}

const char* methodOf(const Findings& findings) {
    return methodNames.at(static_cast<std::size_t>(findings.options.method));
}

bool isOnGpu(const Findings& findings) {
    return findings.fits.front().device == GpuLab::Device::Gpu;
}

Json fromOne(std::vector<std::uint64_t> rows) {
    for (std::uint64_t& row : rows) {
        ++row;
    }
    return rows;
}

// Without a fit, its figures are null.
Json toJson(const Findings& findings, const Fit& fit) {
    const auto ifFitted = [&](const Json& value) {
        return fit.status == Status::Ok ? value : Json();
    };
    Json json{{"n", fit.n},
              {"dropped", fit.dropped},
              {"coefficients", ifFitted(fit.coefficients)},
              {"centres", ifFitted(fit.centres)},
              {"centred_coefficients", ifFitted(fit.centredCoefficients)},
              {"scale", ifFitted(fit.scale)},
              {"converged", fit.converged},
              {"outliers", fromOne(fit.outliers)}};
    if (findings.options.method == Method::Lts) {
        json["subset"] = ifFitted(fromOne(fit.subset));
    }
    return json;
}

} // namespace

bool losesDigits(const Fit& fit) {
    return fit.status == Status::Ok && cancellation(fit) > 1e10;
}

std::string summaryOf(const Findings& findings) {
    const Fit& fit = findings.fits.front();
    return fmt::format("{}\n{} rows{}, by {} on the {}{}\n{} outlier(s){}\n",
                       findings.sheet.groupName ? groupTable(findings)
                                                : fmt::format("{}\nscale of the noise: {:.4g}\n",
                                                              equationOf(findings, fit), fit.scale),
                       findings.n,
                       findings.dropped > 0
                           ? fmt::format(" ({} more dropped for a missing value)", findings.dropped)
                           : "",
                       methodOf(findings), isOnGpu(findings) ? "GPU" : "CPU",
                       findings.sheet.groupName || fit.converged ? "" : "; it did not converge",
                       findings.outliers.size(), listOf(findings.outliers));
}

std::string jsonOf(const Findings& findings) {
    const bool isGrouped = findings.sheet.groupName.has_value();
    Json json{{"method", methodOf(findings)}, {"device", isOnGpu(findings) ? "gpu" : "cpu"}};
    json.update(toJson(findings, isGrouped ? Fit{} : findings.fits.front()));
    json.update({{"n", findings.n},
                 {"dropped", findings.dropped},
                 {"skipped", GpuLab::Harness::skippedJson(findings.sheet.skipped)},
                 {"converged", findings.converged()},
                 {"outliers", fromOne(findings.outliers)}});
    if (!isGrouped) {
        return GpuLab::Harness::toText(json);
    }
    return GpuLab::Harness::toText(json, "groups", findings.fits.size(), [&](std::size_t i) {
        const Fit& fit = findings.fits[i];
        Json group{{"group", findings.sheet.labels[i]}};
        group.update(toJson(findings, fit));
        group["error"] = fit.status == Status::Ok ? Json() : Json(findings.whyNoFit(fit));
        return group;
    });
}

std::string csvOf(const Findings& findings) {
    const Sheet& sheet = findings.sheet;
    std::string text = "row," + (sheet.groupName ? csvText(*sheet.groupName) + "," : "");
    for (const Variable& x : sheet.x) {
        text += csvText(x.name) + ",";
    }
    text += csvText(sheet.y.name) + ",fitted,residual,outlier\n";
    const auto addCell = [&](double value) {
        text += std::isfinite(value) ? fmt::format("{},", value) : ",";
    };
    for (std::size_t row = 0; row < sheet.rowCount(); ++row) {
        text += std::to_string(row + 1) + ",";
        if (const std::uint32_t group = sheet.groups[row]; sheet.groupName) {
            text += (group < sheet.labels.size() ? csvText(sheet.labels[group]) : "") + ",";
        }
        for (const Variable& x : sheet.x) {
            addCell(x.values[row]);
        }
        const double y = sheet.y.values[row];
        const double fitted = findings.fittedAt(row);
        for (const double value : {y, fitted, y - fitted}) {
            addCell(value);
        }
        text += findings.isOutlier(row) ? "1\n" : std::isnan(y - fitted) ? "\n" : "0\n";
    }
    return text;
}

} // namespace RobustGD::Driver
