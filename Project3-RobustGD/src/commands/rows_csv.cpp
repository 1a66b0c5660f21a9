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

bool isNameTaken(const std::vector<const Column*>& columns, const std::string& name) {
    return std::ranges::count(columns, name, &Column::name) > 0;
}

// The file's columns keep their names, so one of ours may have to be "fitted_2".
std::string freeName(const std::vector<const Column*>& columns, const std::string& wanted) {
    std::string name = wanted;
    for (int number = 2; isNameTaken(columns, name); ++number) {
        name = fmt::format("{}_{}", wanted, number);
    }
    return name;
}

// resultsOf(row) gives the cells under `results`.
template <class ResultsOf>
std::string tableOf(const std::vector<const Column*>& columns, std::size_t rowCount,
                    const std::vector<std::string>& results, ResultsOf resultsOf) {
    std::string text = freeName(columns, "row");
    for (const Column* column : columns) {
        text += "," + csvText(column->name);
    }
    for (const std::string& result : results) {
        text += "," + freeName(columns, result);
    }
    text += '\n';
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
                       {"fitted"},
                       [&](std::size_t row) { return cellOf(predictions->values[row]); });
    }
    const Sheet& sheet = findings.sheet;
    const std::vector<const Column*> columns = columnsToWrite(sheet, true);
    const std::vector<std::string> results{"fitted", "residual", "outlier",
                                           isNameTaken(columns, "weight") ? "robustness_weight"
                                                                          : "weight"};
    return tableOf(columns, sheet.rowCount, results, [&](std::size_t row) {
        const double fitted = findings.fittedAt(row);
        const double weight = findings.robustnessWeights[row];
        return fmt::format(
            "{},{},{}", cellOf(fitted), cellOf(sheet.y.values[row] - fitted),
            std::isnan(weight) ? "," : fmt::format("{:d},{:.6g}", findings.isOutlier(row), weight));
    });
}

} // namespace RobustGD::Driver
