#include "commands/commands.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include <gpulab/error.h>
#include <gpulab/files/file.h>
#include <gpulab/files/output.h>
#include <gpulab/harness/column_roles.h>
#include <gpulab/harness/file_flags.h>

#include "api/calls.h"
#include "commands/fit_plot.h"
#include "commands/report.h"

namespace LinReg::Driver {
namespace {

using namespace GpuLab;
using Files::Rows;

struct RoleFlags {
    std::string x;
    std::string y;
    std::string weights;
    std::string group;
};

// The numbers are x, y and any weights.
Files::Selection selectColumns(Files::Table& table, const RoleFlags& flags) {
    const auto columns = Harness::findColumns(table, {{"--x", flags.x},
                                                      {"--y", flags.y},
                                                      {"--weights", flags.weights},
                                                      {"--group", flags.group}});
    Files::Selection selection{{*columns[0], *columns[1]}, columns[3]};
    if (columns[2]) {
        selection.numbers.push_back(*columns[2]);
    }
    return selection;
}

struct FitArguments {
    std::string path;
    RoleFlags roles;
    bool noIntercept = false;
    std::string plot;
    std::string output;
    Harness::TextFlags text;
};

// The Moments of a table's rows, a batch at a time.
class RowFitter {
public:
    // Reading is far slower than fitting, so Auto is the CPU.
    RowFitter(Files::Table& table, Files::Selection selection, Device device)
        : table_(table), selection_(std::move(selection)),
          device_(device == Device::Gpu ? device : Device::Cpu), groups_(table.name(), device_) {}

    void add(Rows& rows) {
        if (selection_.label) {
            dropUnlabelled(rows);
        }
        Points points{rows.numbers[0], rows.numbers[1]};
        if (isWeighted()) {
            points.weights = rows.numbers[2];
        }
        const detail::Columns columns = detail::columnsOf(table_.name(), points, {.dropNan = true});
        try {
            all_ = merge(all_, detail::measure(table_.name(), columns, device_).moments);
        } catch (const InputError&) {
            refuseByLine(rows);
            throw;
        }
        if (selection_.label) {
            groups_.add(columns, rows.labels, table_.labels().size());
        }
    }

    // Throws if there is no line: for the rows, or for any of their groups.
    Findings findings(bool throughOrigin) const {
        const std::vector<std::size_t>& numbers = selection_.numbers;
        Findings found{
            .xName = table_.titleOf(numbers[0]),
            .yName = table_.titleOf(numbers[1]),
            .weightsName = isWeighted() ? std::optional(table_.titleOf(numbers[2])) : std::nullopt,
            .groupName =
                selection_.label ? std::optional(table_.titleOf(*selection_.label)) : std::nullopt,
            .xIsDate = table_.columns()[numbers[0]].holdsDates,
            .yIsDate = table_.columns()[numbers[1]].holdsDates,
            .throughOrigin = throughOrigin,
            .digits = digitsOfEquation(),
            .overall = detail::solveOrThrow(table_.name(), all_, throughOrigin, device_),
            .groupLabels = table_.labels(),
            .groups = groups_.fits(throughOrigin)};
        if (selection_.label && std::ranges::count(found.groups, Status::Ok, &Fit::status) == 0) {
            throw InputError(table_.name() + ": no group has a fit; in the first, " +
                             describe(found.groups.front().status) +
                             (all_.tally.dropped > 0 ? " (" + std::to_string(all_.tally.dropped) +
                                                           " rows were dropped for a missing cell)"
                                                     : ""));
        }
        return found;
    }

private:
    bool isWeighted() const { return selection_.numbers.size() > 2; }

    // Far from x = 0 the equation's two terms cancel, and need more digits.
    int digitsOfEquation() const {
        const double spreads = std::abs(all_.x0 + all_.meanX) / std::sqrt(all_.sxx / all_.weight);
        return 6 + (spreads > 100 ? static_cast<int>(std::min(10.0, std::log10(spreads))) : 0);
    }

    // The library names a bad value by its index, and the user needs its line.
    void refuseByLine(const Rows& rows) const {
        for (std::size_t row = 0; row < rows.lines.size(); ++row) {
            for (std::size_t i = 0; i < rows.numbers.size(); ++i) {
                const double value = rows.numbers[i][row];
                const bool isUsed = !isWeighted() || rows.numbers[2][row] != 0;
                if (isUsed && (std::isinf(value) || (i == 2 && value < 0))) {
                    table_.refuseCell(rows.lineOf(row), selection_.numbers[i],
                                      std::isinf(value) ? "is infinite"
                                                        : "is negative, and a weight cannot be");
                }
            }
        }
    }

    void dropUnlabelled(Rows& rows) {
        std::size_t kept = 0;
        for (std::size_t row = 0; row < rows.labels.size(); ++row) {
            for (std::vector<double>& column : rows.numbers) {
                column[kept] = column[row];
            }
            rows.labels[kept] = rows.labels[row];
            rows.lines[kept] = rows.lines[row];
            kept += rows.labels[row] == Rows::noLabel ? 0 : 1;
        }
        all_.tally.dropped += rows.labels.size() - kept;
        for (std::vector<double>& column : rows.numbers) {
            column.resize(kept);
        }
        rows.labels.resize(kept);
        rows.lines.resize(kept);
    }

    Files::Table& table_;
    Files::Selection selection_;
    Device device_;
    detail::Moments all_;
    detail::GroupMoments groups_;
};

void offerRows(FitPlot& plot, const Rows& rows) {
    for (std::size_t row = 0; row < rows.numbers[0].size(); ++row) {
        const double x = rows.numbers[0][row];
        const double y = rows.numbers[1][row];
        if (!std::isnan(x + y) && (rows.numbers.size() == 2 || rows.numbers[2][row] > 0)) {
            plot.offer(x, y, rows.labels.empty() ? 0 : rows.labels[row]);
        }
    }
}

void runFit(const FitArguments& arguments, const Harness::Options& options) {
    Harness::checkPlotFlag(arguments.plot, arguments.path, options);
    Harness::checkOutputFlag(arguments.output, arguments.path, options);
    if (Harness::isSameFile(arguments.plot, arguments.output)) {
        throw InputError("-o and --plot are the same file");
    }
    const auto table =
        Files::Table::open(Files::InputFile(arguments.path), arguments.text.options());
    Harness::printNotes(table->takeAccount(), options);
    const Files::Selection selection = selectColumns(*table, arguments.roles);
    RowFitter fitter(*table, selection, options.device);
    FitPlot plot(options.seed);
    table->read(selection, [&](Rows& rows) {
        fitter.add(rows);
        if (!arguments.plot.empty()) {
            offerRows(plot, rows);
        }
    });
    const Files::Account account = table->takeAccount();
    Harness::printNotes(account, options);

    Findings findings = fitter.findings(arguments.noIntercept);
    findings.skipped = account.skipped;
    Harness::printSkipped(table->name(), account.skipped, findings.overall.dropped, options);
    Files::writeFiles({Files::outputOf(arguments.plot, [&] { return plot.render(findings); }),
                       Files::outputOf(arguments.output, [&] { return csvOf(findings); })});
    if (!Harness::isStandardOutput(arguments.output)) {
        Files::writeStandardOutput(options.json ? jsonOf(findings) : summaryOf(findings));
    }
}

} // namespace

Harness::Command fitCommand() {
    return Harness::commandOf<FitArguments>(
        "fit", "Fit a line to two columns of a table",
        [](FitArguments& arguments, Harness::Arguments& declared) {
            RoleFlags& roles = arguments.roles;
            declared.positional("FILE", arguments.path,
                                "CSV, other text in columns, or .npy; - is standard input");
            declared.option("-x,--x", roles.x, "The column of x: a name, or a position from 1", {});
            declared.option("-y,--y", roles.y, "The column of y", {});
            declared.option("--weights", roles.weights, "A column of weights (inverse variances)",
                            {});
            declared.option("--group", roles.group, "Also fit each value of this column apart", {});
            declared.flag("--no-intercept", arguments.noIntercept, "Fit through the origin");
            declared.option("--plot", arguments.plot,
                            "Draw the points and the line in this PNG file", {});
            declared.option("-o,--output", arguments.output,
                            "Write the fit, or a row for each group's, as CSV", {});
            arguments.text.declareForTable(declared);
        },
        runFit);
}

} // namespace LinReg::Driver
