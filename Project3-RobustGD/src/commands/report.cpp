#include "commands/report.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include <gpulab/files/printable.h>
#include <gpulab/harness/file_flags.h>
#include <gpulab/harness/json.h>
#include <gpulab/harness/text_table.h>

namespace RobustGD::Driver {
namespace {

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
    std::string text = printable(findings.sheet.y.name) + " =" +
                       (findings.options.throughOrigin ? "" : " " + shown(terms[0]));
    for (std::size_t j = 1; j < terms.size(); ++j) {
        const std::size_t which = fit.centres.size() == 1 ? 0 : j - 1;
        const double centre = fit.centres[which];
        const std::string term =
            isCentred
                ? fmt::format("({} {} {}){}", findings.termName(which + 1), centre < 0 ? '+' : '-',
                              std::abs(centre), j > which + 1 ? fmt::format("^{}", j) : "")
                : findings.termName(j);
        text += j == findings.firstTerm() ? fmt::format(" {} * {}", shown(terms[j]), term)
                                          : fmt::format(" {} {} * {}", terms[j] < 0 ? '-' : '+',
                                                        shown(std::abs(terms[j])), term);
    }
    return text;
}

constexpr std::size_t mostListed = 20;
constexpr const char* moreListed = "... (-o or --json lists all)";

std::string rounded(double value, int digits) {
    return std::isnan(value) ? "-" : fmt::format("{:.{}g}", value, digits);
}

// "7", or "Knock Hill (7)".
std::string nameOfRow(const Sheet& sheet, std::size_t row) {
    const std::string label = sheet.label ? printable(sheet.label->texts->at(row)) : "";
    return label.empty() ? std::to_string(row + 1) : fmt::format("{} ({})", label, row + 1);
}

std::string listOfOutliers(const Findings& findings) {
    const std::span<const std::uint64_t> rows = findings.outliers;
    const char* before = findings.sheet.label ? ": " : ": data row(s) ";
    std::string text;
    for (const std::uint64_t row : rows.first(std::min(rows.size(), mostListed))) {
        text += std::exchange(before, ", ") + nameOfRow(findings.sheet, row);
    }
    return rows.size() > mostListed ? text + ", " + moreListed : text;
}

std::string describeFit(const Findings& findings, const Fit& fit) {
    std::string text =
        fmt::format("{}\nscale of the noise: {:.4g}\n", equationOf(findings, fit), fit.scale);
    if (fit.standardErrors.empty()) {
        return text;
    }
    Cells cells{{"term", "estimate", "std. error", "t", "p"}};
    for (std::size_t j = findings.firstTerm(); j < fit.coefficients.size(); ++j) {
        const double error = fit.standardErrors[j];
        cells.push_back({findings.termName(j), figure(fit, fit.coefficients[j]), rounded(error, 4),
                         error > 0 ? rounded(fit.coefficients[j] / error, 4) : "-",
                         error > 0 ? rounded(fit.pValues[j], 3) : "-"});
    }
    return fmt::format("{}\n{}\n\n{}r2: {}, with {} degrees of freedom\n", text, formatTable(cells),
                       findings.options.method == Method::Auto ? "robust " : "", rounded(fit.r2, 6),
                       fit.n - (cells.size() - 1));
}

std::string groupTable(const Findings& findings) {
    const auto fitted = std::ranges::find(findings.fits, Status::Ok, &Fit::status);
    const bool hasErrors = !fitted->standardErrors.empty();
    Cells cells{{printable(findings.sheet.group->name), "n", "outliers", "scale"}};
    const auto addIfKnown = [&](const auto& cellOf) {
        if (hasErrors) {
            cells.back().push_back(cellOf());
        }
    };
    for (std::size_t j = findings.firstTerm(); j < fitted->coefficients.size(); ++j) {
        cells.back().push_back(findings.termName(j));
        addIfKnown([] { return "std. error"; });
    }
    addIfKnown([] { return "r2"; });
    std::string remarks;
    for (std::size_t i = 0; i < findings.fits.size(); ++i) {
        const Fit& fit = findings.fits[i];
        const std::string label = printable(findings.nameOfGroup(i));
        if (fit.status != Status::Ok) {
            cells.push_back({label, std::to_string(fit.n), "no fit"});
            remarks += fmt::format("  {}: {}\n", label, findings.whyNoFit(fit));
            continue;
        }
        cells.push_back({label, std::to_string(fit.n), std::to_string(fit.outliers.size()),
                         rounded(fit.scale, 4)});
        for (std::size_t j = findings.firstTerm(); j < fit.coefficients.size(); ++j) {
            cells.back().push_back(figure(fit, fit.coefficients[j]));
            addIfKnown([&] { return rounded(fit.standardErrors[j], 3); });
        }
        addIfKnown([&] { return rounded(fit.r2, 4); });
        remarks += fit.converged ? "" : fmt::format("  {}: did not converge\n", label);
    }
    return formatTable(cells) + (remarks.empty() ? "\n" : "\n\n") + remarks;
}

std::string predictionTable(const Predictions& predictions) {
    const std::vector<double>& values = predictions.values;
    Cells cells{
        {"row of " + printable(predictions.sheet.fileName), printable(predictions.sheet.y.name)}};
    for (std::size_t row = 0; row < std::min(values.size(), mostListed); ++row) {
        cells.push_back({nameOfRow(predictions.sheet, row), rounded(values[row], 10)});
    }
    return fmt::format("\npredictions\n{}\n{}", formatTable(cells),
                       values.size() > mostListed ? fmt::format("  {}\n", moreListed) : "");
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

Json labelsOf(const Sheet& sheet, const std::vector<std::uint64_t>& rows) {
    Json labels = Json::array();
    for (const std::uint64_t row : rows) {
        labels.push_back(std::string(sheet.label->texts->at(row)));
    }
    return labels;
}

// Without a fit, its figures are null.
Json toJson(const Findings& findings, const Fit& fit) {
    const auto ifFitted = [&](const Json& value) {
        return fit.status == Status::Ok ? value : Json();
    };
    const auto ifKnown = [](const std::vector<double>& values) {
        return values.empty() ? Json() : Json(values);
    };
    std::vector<std::string> terms(fit.coefficients.size());
    for (std::size_t j = 0; j < terms.size(); ++j) {
        terms[j] = findings.termName(j);
    }
    Json json{{"n", fit.n},
              {"dropped", fit.dropped},
              {"terms", ifFitted(terms)},
              {"coefficients", ifFitted(fit.coefficients)},
              {"stderr", ifKnown(fit.standardErrors)},
              {"p_values", ifKnown(fit.pValues)},
              {"r2", fit.r2},
              {"centres", ifFitted(fit.centres)},
              {"centred_coefficients", ifFitted(fit.centredCoefficients)},
              {"scale", ifFitted(fit.scale)},
              {"converged", fit.converged},
              {"warning", fit.doubt == Doubt::None ? Json() : Json(describe(fit.doubt))},
              {"outliers", fromOne(fit.outliers)}};
    if (findings.sheet.label) {
        json["outlier_labels"] = labelsOf(findings.sheet, fit.outliers);
    }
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
    const Sheet& sheet = findings.sheet;
    std::string text = sheet.group ? groupTable(findings) : describeFit(findings, fit);
    text += fmt::format("\n{} rows", findings.n);
    if (findings.dropped > 0) {
        text += fmt::format(" ({} more dropped for a missing value{})", findings.dropped,
                            sheet.weights ? " or a weight of 0" : "");
    }
    text += sheet.weights ? ", weighted by " + printable(sheet.weights->name) : "";
    text += fmt::format(", by {} on the {}{}\n{} outlier(s){}\n", methodOf(findings),
                        isOnGpu(findings) ? "GPU" : "CPU",
                        sheet.group || fit.converged ? "" : "; it did not converge",
                        findings.outliers.size(), listOfOutliers(findings));
    return findings.predictions ? text + predictionTable(*findings.predictions) : text;
}

std::string jsonOf(const Findings& findings) {
    const bool isGrouped = findings.sheet.group.has_value();
    Json json{{"method", methodOf(findings)}, {"device", isOnGpu(findings) ? "gpu" : "cpu"}};
    json.update(toJson(findings, isGrouped ? Fit{} : findings.fits.front()));
    json.update({{"n", findings.n},
                 {"dropped", findings.dropped},
                 {"skipped", GpuLab::Harness::skippedJson(findings.sheet.skipped)},
                 {"converged", findings.converged()},
                 {"outliers", fromOne(findings.outliers)}});
    if (findings.sheet.label) {
        json["outlier_labels"] = labelsOf(findings.sheet, findings.outliers);
    }
    if (findings.predictions) {
        json["predictions"] = findings.predictions->values;
    }
    if (!isGrouped) {
        return GpuLab::Harness::toText(json);
    }
    return GpuLab::Harness::toText(json, "groups", findings.fits.size(), [&](std::size_t i) {
        const Fit& fit = findings.fits[i];
        Json group{{"group", findings.nameOfGroup(i)}};
        group.update(toJson(findings, fit));
        group["error"] = fit.status == Status::Ok ? Json() : Json(findings.whyNoFit(fit));
        return group;
    });
}

} // namespace RobustGD::Driver
