// The CSV of `robust_gd fit -o`.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <gpulab/files/csv.h>

#include "commands/report.h"

namespace RobustGD::Driver {
namespace {

using GpuLab::Files::csvText;

// The file's own columns, each once.
std::vector<const Column*> columnsToWrite(const Sheet& sheet, bool hasY) {
    std::vector<const Column*> columns;
    if (sheet.group) {
        columns.push_back(&*sheet.group);
    }
    for (const Column& x : sheet.x) {
        columns.push_back(&x);
    }
    if (hasY) {
        columns.push_back(&sheet.y);
    }
    if (sheet.weights) {
        columns.push_back(&*sheet.weights);
    }
    if (sheet.label && std::ranges::count(columns, sheet.label->position, &Column::position) == 0) {
        columns.insert(columns.begin(), &*sheet.label);
    }
    return columns;
}

std::string cellOf(double value) {
    return std::isfinite(value) ? fmt::format("{}", value) : "";
}

// resultsOf(row) gives the cells under `results`.
template <class ResultsOf>
std::string tableOf(const std::vector<const Column*>& columns, std::size_t rowCount,
                    const std::string& results, ResultsOf resultsOf) {
    std::string text = "row,";
    for (const Column* column : columns) {
        text += csvText(column->name) + ",";
    }
    text += results + "\n";
    for (std::size_t row = 0; row < rowCount; ++row) {
        text += std::to_string(row + 1) + ",";
        for (const Column* column : columns) {
            text += column->texts ? csvText(column->texts->at(row)) : cellOf(column->values[row]);
            text += ',';
        }
        text += resultsOf(row) + "\n";
    }
    return text;
}

} // namespace

std::string csvOf(const Findings& findings) {
    if (const std::optional<Predictions>& predictions = findings.predictions) {
        return tableOf(columnsToWrite(predictions->sheet, false), predictions->values.size(),
                       "fitted", [&](std::size_t row) { return cellOf(predictions->values[row]); });
    }
    const Sheet& sheet = findings.sheet;
    const std::vector<const Column*> columns = columnsToWrite(sheet, true);
    const bool isNameTaken = std::ranges::count(columns, "weight", &Column::name) > 0;
    const std::string results =
        std::string("fitted,residual,outlier,") + (isNameTaken ? "robustness_weight" : "weight");
    return tableOf(columns, sheet.rowCount, results, [&](std::size_t row) {
        const double fitted = findings.fittedAt(row);
        const double weight = findings.robustnessWeights[row];
        return fmt::format(
            "{},{},{}", cellOf(fitted), cellOf(sheet.y.values[row] - fitted),
            std::isnan(weight) ? "," : fmt::format("{:d},{:.6g}", findings.isOutlier(row), weight));
    });
}

} // namespace RobustGD::Driver
