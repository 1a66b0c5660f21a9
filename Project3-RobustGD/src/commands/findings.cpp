#include "commands/findings.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include <gpulab/detail/host_memory.h>
#include <gpulab/files/printable.h>
#include <gpulab/harness/program.h>

namespace RobustGD::Driver {
namespace {

using GpuLab::Files::printable;

// Each row's place in `known`, counted from `first`; or Texts::missing.
std::vector<std::uint32_t> placesIn(const std::vector<std::string>& known, const Texts& texts,
                                    std::uint32_t first = 0) {
    std::unordered_map<std::string_view, std::uint32_t> placeOf;
    for (const std::string& text : known) {
        placeOf.emplace(text, first++);
    }
    std::vector<std::uint32_t> places(texts.codes.size());
    for (std::size_t row = 0; row < places.size(); ++row) {
        const auto found = placeOf.find(texts.at(row));
        places[row] = found == placeOf.end() ? Texts::missing : found->second;
    }
    return places;
}

} // namespace

Design::Design(const Sheet& sheet, bool throughOrigin) {
    bool keepsFirst = throughOrigin;
    for (const Column& x : sheet.x) {
        if (!x.isCategory()) {
            names_.push_back(x.name);
            columns_.emplace_back(x.values);
            continue;
        }
        GpuLab::detail::requireHostMemory(2 * sheet.rowCount * x.levels.size() * sizeof(double),
                                          "the levels of " + printable(x.name));
        // To keep the first level, level 0 is one that no row has.
        const std::uint32_t first = std::exchange(keepsFirst, false) ? 1 : 0;
        auto level = x.levels.begin() + (1 - first);
        for (std::vector<double>& indicator :
             indicatorsOf(placesIn(x.levels, *x.texts, first), first + x.levels.size())) {
            names_.push_back(fmt::format("{}[{}]", x.name, *level++));
            columns_.emplace_back(indicators_.emplace_back(std::move(indicator)));
        }
    }
}

double Design::predict(const Fit& fit, std::size_t row) const {
    std::vector<double> x(columns_.size());
    std::ranges::transform(columns_, x.begin(), [&](const auto& column) { return column[row]; });
    const bool lacksValue = std::ranges::any_of(x, [](double value) { return std::isnan(value); });
    return lacksValue || fit.status != Status::Ok ? NAN : fit.predict(x);
}

Findings::Findings(Sheet read, const Options& chosen)
    : sheet(std::move(read)), options(chosen), design(sheet, options.throughOrigin),
      groups(sheet.group ? sheet.group->texts->codes : std::vector<std::uint32_t>(sheet.rowCount)) {
    // Rows without a group go in one more. A NaN keeps them out of the fits, and has them counted.
    const auto count =
        static_cast<std::uint32_t>(sheet.group ? sheet.group->texts->distinct.size() : 1);
    std::vector<double> y;
    if (std::ranges::count(groups, Texts::missing) > 0) {
        y.resize(sheet.rowCount);
        std::ranges::transform(sheet.y.values, groups, y.begin(), [](double value, auto group) {
            return group == Texts::missing ? NAN : value;
        });
        std::ranges::replace(groups, Texts::missing, count);
    }
    Data data{design.columns(), y.empty() ? sheet.y.values : y};
    if (sheet.weights) {
        data.weights = sheet.weights->values;
    }
    fits =
        GpuLab::Harness::rephrased("", [&] { return fitGroups(data, groups, count + 1, options); });

    for (const Fit& fit : fits) {
        n += fit.n;
        dropped += fit.dropped;
        outliers.insert(outliers.end(), fit.outliers.begin(), fit.outliers.end());
    }
    std::ranges::sort(outliers);
    std::vector<std::size_t> seen(fits.size());
    robustnessWeights.reserve(groups.size());
    for (const std::uint32_t group : groups) {
        const Fit& fit = fits[group];
        robustnessWeights.push_back(fit.status == Status::Ok ? fit.robustnessWeights[seen[group]++]
                                                             : NAN);
    }
    fits.pop_back();
}

void Findings::predict(Sheet newRows) {
    std::vector<double> values(newRows.rowCount);
    const std::vector<std::uint32_t> places =
        sheet.group ? placesIn(sheet.group->texts->distinct, *newRows.group->texts)
                    : std::vector<std::uint32_t>(values.size());
    const Design ofNewRows(newRows, options.throughOrigin);
    for (std::size_t row = 0; row < values.size(); ++row) {
        values[row] = places[row] < fits.size() ? ofNewRows.predict(fits[places[row]], row) : NAN;
    }
    predictions = {std::move(newRows), std::move(values)};
}

double Findings::fittedAt(std::size_t row) const {
    return groups[row] < fits.size() ? design.predict(fits[groups[row]], row) : NAN;
}

bool Findings::isOutlier(std::size_t row) const {
    return std::ranges::binary_search(outliers, row);
}

bool Findings::converged() const {
    return std::ranges::all_of(
        fits, [](const Fit& fit) { return fit.converged || fit.status != Status::Ok; });
}

const std::string& Findings::nameOfGroup(std::size_t group) const {
    return sheet.group->texts->distinct[group];
}

std::string Findings::termName(std::size_t coefficient) const {
    if (coefficient == 0) {
        return "constant";
    }
    const bool isPower = design.names().size() == 1 && coefficient > 1;
    return printable(design.names()[isPower ? 0 : coefficient - 1]) +
           (isPower ? "^" + std::to_string(coefficient) : "");
}

std::string Findings::whyNoFit(const Fit& fit) const {
    const std::size_t predictors = design.names().size();
    const std::size_t coefficients =
        1 - firstTerm() + (predictors == 1 ? options.degree : predictors);
    switch (fit.status) {
    case Status::TooFewSamples:
        return fmt::format("too few rows: {} coefficient(s) need at least {}, and there are {}{}",
                           coefficients, coefficients + 1, fit.n,
                           fit.dropped > 0
                               ? fmt::format(" ({} more lack a value{})", fit.dropped,
                                             sheet.weights ? " or have a weight of 0" : "")
                               : "");
    case Status::Collinear:
        if (fit.culprit == 1) {
            return termName(1) + (options.throughOrigin
                                      ? " is always 0"
                                      : " is constant, and so collinear with the constant term");
        }
        return predictors == 1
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
