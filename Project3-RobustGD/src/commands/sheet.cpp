#include "commands/sheet.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <gpulab/detail/host_memory.h>
#include <gpulab/error.h>
#include <gpulab/files/printable.h>
#include <gpulab/harness/column_roles.h>

namespace RobustGD::Driver {
namespace {

using namespace GpuLab;

// The numbers are y and then the predictors.
Files::Selection selectColumns(Files::Table& table, const ColumnFlags& flags) {
    std::vector<Harness::ColumnRole> roles{
        {"--x", flags.x}, {"--y", flags.y}, {"--group", flags.group}};
    if (flags.x.find(',') != std::string::npos && !table.findName(flags.x)) {
        for (std::size_t begin = 0, end = 0; end != std::string::npos; begin = end + 1) {
            end = flags.x.find(',', begin);
            const std::size_t first =
                std::min(flags.x.find_first_not_of(' ', begin), flags.x.size());
            const std::string name = flags.x.substr(first, end - first);
            if (name.empty()) {
                throw InputError("--x has a comma with no column beside it");
            }
            (begin == 0 ? roles.front() : roles.emplace_back()) =
                Harness::ColumnRole{"--x " + name, name};
        }
    }
    const auto columns = Harness::findColumns(table, roles);
    Files::Selection selection{{*columns[1], *columns[0]}, columns[2]};
    for (std::size_t role = 3; role < columns.size(); ++role) {
        selection.numbers.push_back(*columns[role]);
    }
    return selection;
}

} // namespace

Sheet readSheet(Files::Table& table, const ColumnFlags& flags) {
    const Files::Selection selection = selectColumns(table, flags);
    Sheet sheet{
        table.name(), std::vector<Variable>(selection.numbers.size() - 1), {}, {}, {""}, {}};
    const auto variable = [&](std::size_t i) -> Variable& {
        return i == 0 ? sheet.y : sheet.x[i - 1];
    };
    table.read(selection, [&](const Files::Rows& rows) {
        for (std::size_t i = 0; i < rows.numbers.size(); ++i) {
            const std::vector<double>& cells = rows.numbers[i];
            const auto bad =
                std::ranges::find_if(cells, [](double cell) { return std::isinf(cell); });
            if (bad != cells.end()) {
                table.refuseCell(rows.lineOf(static_cast<std::size_t>(bad - cells.begin())),
                                 selection.numbers[i], "is infinite");
            }
            variable(i).values.insert(variable(i).values.end(), cells.begin(), cells.end());
        }
        sheet.groups.insert(sheet.groups.end(), rows.labels.begin(), rows.labels.end());
        GpuLab::detail::requireHostMemory(sheet.rowCount() * (2 * rows.numbers.size() + 3) *
                                              sizeof(double),
                                          "the fit of " + table.name());
    });

    for (std::size_t i = 0; i < selection.numbers.size(); ++i) {
        variable(i).name = table.titleOf(selection.numbers[i]);
        variable(i).holdsDates = table.columns()[selection.numbers[i]].holdsDates;
    }
    if (selection.label) {
        sheet.groupName = table.titleOf(*selection.label);
        sheet.labels = table.labels();
        std::ranges::replace(sheet.groups, Files::Rows::noLabel,
                             static_cast<std::uint32_t>(sheet.labels.size()));
    }
    sheet.groups.resize(sheet.rowCount());
    return sheet;
}

Findings::Findings(Sheet read, const Options& chosen) : sheet(std::move(read)), options(chosen) {
    // A NaN keeps a row without a label out of the fits, and has it counted as dropped.
    std::vector<double> y;
    const auto unlabelled = static_cast<std::uint32_t>(sheet.labels.size());
    if (std::ranges::count(sheet.groups, unlabelled) > 0) {
        y.resize(sheet.rowCount());
        std::ranges::transform(
            sheet.y.values, sheet.groups, y.begin(),
            [&](double value, auto group) { return group == unlabelled ? NAN : value; });
    }
    Data data{{}, y.empty() ? sheet.y.values : y};
    for (const Variable& x : sheet.x) {
        data.x.emplace_back(x.values);
    }
    fits = fitGroups(data, sheet.groups, sheet.labels.size() + 1, options);
    for (const Fit& fit : fits) {
        n += fit.n;
        dropped += fit.dropped;
        outliers.insert(outliers.end(), fit.outliers.begin(), fit.outliers.end());
    }
    fits.pop_back();
    std::ranges::sort(outliers);
}

double Findings::fittedAt(std::size_t row) const {
    const std::uint32_t group = sheet.groups[row];
    if (group == fits.size() || fits[group].status != Status::Ok) {
        return NAN;
    }
    std::vector<double> x(sheet.x.size());
    std::ranges::transform(sheet.x, x.begin(),
                           [&](const Variable& each) { return each.values[row]; });
    return std::ranges::any_of(x, [](double value) { return std::isnan(value); })
               ? NAN
               : fits[group].predict(x);
}

bool Findings::isOutlier(std::size_t row) const {
    return std::ranges::binary_search(outliers, row);
}

bool Findings::converged() const {
    return std::ranges::all_of(
        fits, [](const Fit& fit) { return fit.converged || fit.status != Status::Ok; });
}

std::string Findings::termName(std::size_t coefficient) const {
    if (coefficient == 0) {
        return "constant";
    }
    const bool isPower = sheet.x.size() == 1 && coefficient > 1;
    return Files::printable(sheet.x[isPower ? 0 : coefficient - 1].name) +
           (isPower ? "^" + std::to_string(coefficient) : "");
}

std::string Findings::whyNoFit(const Fit& fit) const {
    const std::size_t coefficients = 1 + (sheet.x.size() == 1 ? options.degree : sheet.x.size());
    switch (fit.status) {
    case Status::TooFewSamples:
        return fmt::format("too few rows: {} coefficient(s) need at least {}, and there are {}{}",
                           coefficients, coefficients + 1, fit.n,
                           fit.dropped > 0 ? fmt::format(" ({} more lack a value)", fit.dropped)
                                           : "");
    case Status::Collinear:
        if (fit.culprit == 1) {
            return fmt::format("{} is constant, and so collinear with the constant term",
                               termName(1));
        }
        return sheet.x.size() == 1
                   ? fmt::format(
                         "{} is collinear with the lower powers: {} has too few values that "
                         "are well apart; lower --degree",
                         termName(fit.culprit), termName(1))
                   : fmt::format(
                         "{} is constant, or collinear with the columns before it; leave it "
                         "out of --x",
                         termName(fit.culprit));
    case Status::Diverged:
        return std::string(describe(fit.status)) +
               "; lower --learning-rate, or use --method auto, which standardises the data";
    default:
        return describe(fit.status);
    }
}

} // namespace RobustGD::Driver
