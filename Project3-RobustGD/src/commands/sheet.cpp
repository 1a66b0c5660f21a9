#include "commands/sheet.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <gpulab/error.h>
#include <gpulab/files/printable.h>
#include <gpulab/harness/column_roles.h>

#include "job.h"

namespace RobustGD::Driver {
namespace {

using namespace GpuLab;
using Files::printable;

std::vector<std::string> splitAtCommas(const std::string& list) {
    std::vector<std::string> names;
    for (std::size_t begin = 0, end = 0; end != std::string::npos; begin = end + 1) {
        end = list.find(',', begin);
        const std::size_t first = std::min(list.find_first_not_of(' ', begin), list.size());
        names.push_back(list.substr(first, end - first));
        if (names.back().empty()) {
            throw InputError("--x has a comma with no column beside it");
        }
    }
    return names;
}

// The columns that no flag names, but for an empty one and the row names that pandas and R write.
std::vector<std::size_t> otherColumns(Files::Table& table, const ColumnFlags& flags) {
    std::vector<std::size_t> named;
    for (const std::string& name : {flags.y, flags.group, flags.weights, flags.label}) {
        if (!name.empty()) {
            named.push_back(table.find(name));
        }
    }
    const std::vector<Files::TableColumn>& columns = table.columns();
    const bool hasIndex = !columns.back().name.empty() &&
                          (columns.front().name.empty() || columns.front().name == "rownames");
    std::vector<std::size_t> others;
    for (std::size_t column = hasIndex ? 1 : 0; column < columns.size(); ++column) {
        if (std::ranges::count(named, column) == 0 &&
            (columns[column].hasData || !columns[column].name.empty())) {
            others.push_back(column);
        }
    }
    if (others.empty()) {
        throw InputError("--x . finds no other column in " + table.name());
    }
    return others;
}

Column columnAt(const Files::Table& table, std::size_t position) {
    return {{table.titleOf(position)}, position};
}

// A sheet that has only its columns' names and places.
Sheet chooseColumns(Files::Table& table, ColumnFlags flags) {
    const bool takesOthers = flags.x == "." && !table.findName(".");
    if (takesOthers && flags.y.empty() && !table.findName("y")) {
        throw InputError("--x . needs --y; " + table.describeColumns());
    }
    flags.y = takesOthers && flags.y.empty() ? "y" : flags.y;

    Sheet sheet{table.name()};
    if (!flags.label.empty()) {
        sheet.label = columnAt(table, table.find(flags.label));
    }
    if (takesOthers) {
        for (const std::size_t column : otherColumns(table, flags)) {
            sheet.x.push_back(columnAt(table, column));
        }
    }

    // findColumns() wants x and y first, and is what refuses a column with two roles.
    const bool isList = flags.x.find(',') != std::string::npos && !table.findName(flags.x);
    const std::vector<std::string> names =
        isList                            ? splitAtCommas(flags.x)
        : !takesOthers                    ? std::vector{flags.x}
        : table.findName(sheet.x[0].name) ? std::vector{sheet.x[0].name}
                                          : std::vector{std::to_string(sheet.x[0].position + 1)};
    std::vector<Harness::ColumnRole> roles{{isList ? "--x " + names[0] : "--x", names[0]},
                                           {"--y", flags.y},
                                           {"--group", flags.group},
                                           {"--weights", flags.weights}};
    for (const std::string& name : std::span(names).subspan(1)) {
        roles.push_back({"--x " + name, name});
    }
    // A label may have another role too, unless it would only get one by default.
    const auto isLabel = [&](const Harness::ColumnRole& role) {
        return !role.given.empty() && table.find(role.given) == sheet.label->position;
    };
    const std::size_t endOfX = roles.size();
    if (sheet.label && table.columns().size() > 2 && std::ranges::none_of(roles, isLabel)) {
        roles.push_back({"--label", flags.label});
    }
    const auto found = Harness::findColumns(table, roles);
    for (std::size_t role = 0; role < endOfX && !takesOthers; role += role == 0 ? 4 : 1) {
        sheet.x.push_back(columnAt(table, *found[role]));
    }
    sheet.y = columnAt(table, *found[1]);
    if (found[2]) {
        sheet.group = columnAt(table, *found[2]);
    }
    if (found[3]) {
        sheet.weights = columnAt(table, *found[3]);
    }
    return sheet;
}

// Fills `numbers` with values, and `words` and the group and label with texts.
void readColumns(Source& source, Sheet& sheet, const std::vector<Column*>& numbers,
                 std::vector<Column*> words, bool wantsDatesAsText) {
    for (std::optional<Column>* column : {&sheet.group, &sheet.label}) {
        if (column->has_value()) {
            words.push_back(&column->value());
        }
    }
    std::vector<std::size_t> positions(numbers.size());
    std::ranges::transform(numbers, positions.begin(), &Column::position);
    const bool canShare = !words.empty() && std::ranges::count(positions, words[0]->position) == 0;
    auto values =
        source.readNumbers(positions, canShare ? std::optional(words[0]->position) : std::nullopt);
    sheet.rowCount = source.rowCount();
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        numbers[i]->values = std::move(values[i]);
        numbers[i]->holdsDates = source.table().columns()[positions[i]].holdsDates;
        if (numbers[i]->holdsDates && wantsDatesAsText) {
            words.push_back(numbers[i]);
        }
    }
    for (Column* column : words) {
        column->texts = source.readTexts(column->position);
    }
}

bool isComplete(const Sheet& sheet, std::size_t row) {
    const auto isThere = [&](const Column& column) {
        return column.values.empty() ? column.texts->codes[row] != Texts::missing
                                     : !std::isnan(column.values[row]);
    };
    return isThere(sheet.y) && std::ranges::all_of(sheet.x, isThere) &&
           (!sheet.group || isThere(*sheet.group)) &&
           (!sheet.weights || sheet.weights->values[row] > 0);
}

// A level that only dropped rows have would be a column of zeros.
void findLevels(const Sheet& sheet, Column& category) {
    const Texts& texts = *category.texts;
    std::vector<bool> isSeen(texts.distinct.size());
    for (std::size_t row = 0; row < sheet.rowCount; ++row) {
        if (const std::uint32_t code = texts.codes[row];
            code != Texts::missing && !isSeen[code] && isComplete(sheet, row)) {
            isSeen[code] = true;
            category.levels.push_back(texts.distinct[code]);
        }
    }
    std::ranges::sort(category.levels);
    const std::size_t count = category.levels.size();
    const bool namesEachRow = texts.distinct.size() == sheet.rowCount && count > 2;
    if (count < 2 || count >= RobustGD::detail::maxWeights || namesEachRow) {
        throw InputError(fmt::format(
            "{}: column \"{}\" holds text, so it is a category, but the complete rows have {} "
            "different value(s); a category needs from 2 to 63, and fewer than the rows. Leave it "
            "out of --x{}",
            sheet.fileName, printable(category.name), count,
            count < 2 ? "" : ", or name the rows by it with --label"));
    }
}

bool hasNoHeader(const Files::Table& table) {
    return std::ranges::all_of(table.columns(), [](auto& column) { return column.name.empty(); });
}

void refuseNewLevels(const Source& source, const Column& category) {
    for (std::size_t row = 0; row < source.rowCount(); ++row) {
        const std::string_view level = category.texts->at(row);
        if (!level.empty() && !std::ranges::binary_search(category.levels, level)) {
            source.refuseCell(
                row, category.position,
                fmt::format("holds \"{}\", which no fitted row has", printable(level)));
        }
    }
}

} // namespace

Sheet readSheet(Source& source, const ColumnFlags& flags, bool wantsDatesAsText) {
    Sheet sheet = chooseColumns(source.table(), flags);
    std::vector<Column*> numbers{&sheet.y};
    std::vector<Column*> categories;
    for (Column& x : sheet.x) {
        (source.table().columns()[x.position].isText ? categories : numbers).push_back(&x);
    }
    if (sheet.weights) {
        numbers.push_back(&*sheet.weights);
    }
    readColumns(source, sheet, numbers, categories, wantsDatesAsText);

    for (std::size_t row = 0; sheet.weights && row < sheet.rowCount; ++row) {
        if (sheet.weights->values[row] < 0) {
            source.refuseCell(row, sheet.weights->position, "is negative, and a weight cannot be");
        }
    }
    for (Column* category : categories) {
        findLevels(sheet, *category);
    }
    return sheet;
}

Sheet readNewRows(Source& source, const Sheet& fitted) {
    Files::Table& table = source.table();
    Sheet sheet{table.name()};
    sheet.y.name = fitted.y.name;
    const std::size_t wanted = fitted.x.size() + (fitted.group ? 1 : 0);
    if (hasNoHeader(table) && source.width() != wanted) {
        throw InputError(
            fmt::format("{} has no header, so --predict needs just the {} column(s) of "
                        "--x and any --group, in that order; it has {}",
                        table.name(), wanted, source.width()));
    }
    std::size_t turn = 0;
    const auto require = [&](const Column& column) {
        const std::optional<std::size_t> position =
            hasNoHeader(table) ? turn++ : table.findName(column.name);
        if (!position) {
            throw InputError(fmt::format("--predict needs one column \"{}\" in {}; {}",
                                         printable(column.name), table.name(),
                                         table.describeColumns()));
        }
        return Column{{column.name}, *position, {}, column.levels};
    };
    for (const Column& x : fitted.x) {
        sheet.x.push_back(require(x));
    }
    if (fitted.group) {
        sheet.group = require(*fitted.group);
    }
    if (const auto position = fitted.label ? table.findName(fitted.label->name) : std::nullopt) {
        sheet.label = columnAt(table, *position);
    }

    std::vector<Column*> numbers;
    std::vector<Column*> categories;
    for (Column& x : sheet.x) {
        (x.isCategory() ? categories : numbers).push_back(&x);
    }
    readColumns(source, sheet, numbers, categories, true);
    if (sheet.rowCount == 0) {
        throw InputError(sheet.fileName + " has a header, but no rows for --predict");
    }
    for (std::size_t j = 0; j < sheet.x.size(); ++j) {
        const Column& x = sheet.x[j];
        if (x.isCategory()) {
            refuseNewLevels(source, x);
        } else if (x.holdsDates != fitted.x[j].holdsDates &&
                   !std::ranges::all_of(x.values, [](double value) { return std::isnan(value); })) {
            throw InputError(fmt::format("column \"{}\" holds dates in only one of {} and {}",
                                         printable(x.name), fitted.fileName, sheet.fileName));
        }
    }
    return sheet;
}

} // namespace RobustGD::Driver
