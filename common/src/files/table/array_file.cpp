#include <gpulab/files/array_file.h>

#include <cmath>

#include <fmt/format.h>

#include <gpulab/error.h>
#include <gpulab/files/npy.h>
#include <gpulab/files/number_list.h>
#include <gpulab/files/printable.h>

#include "../cell.h"
#include "../list_layout.h"
#include "../npy_values.h"
#include "formats.h"
#include "text_window.h"

namespace GpuLab::Files {
namespace {

// Labels lead a row, or close it. A column of text amid the numbers is more likely a mistake, so
// it is selected, and refused at its first cell.
std::vector<std::size_t> columnsOfMatrix(const Table& table, bool hasRowNames,
                                         std::vector<std::string>& notes) {
    const std::vector<TableColumn>& columns = table.columns();
    const auto isLabel = [](const TableColumn& column) { return column.isText || !column.hasData; };
    // R and pandas write the rows' names under an empty heading.
    const bool hasIndex = columns.size() > 1 && columns[0].name.empty() && !columns[1].name.empty();
    std::size_t first = hasIndex || hasRowNames ? 1 : 0;
    std::size_t end = columns.size();
    while (first < end && isLabel(columns[first])) {
        ++first;
    }
    while (first < end && isLabel(columns[end - 1])) {
        --end;
    }
    if (first == end) {
        throw InputError(table.name() + ": the table has no column of numbers");
    }
    std::vector<std::size_t> chosen;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        if (column >= first && column < end) {
            chosen.push_back(column);
        } else {
            notes.push_back(fmt::format("{}: left out {}, which holds {}", table.name(),
                                        printable(table.titleOf(column)),
                                        columns[column].hasData ? "labels" : "nothing"));
        }
    }
    return chosen;
}

// Whether `count` values, each `step` after the last, count up from `first`.
bool countsUp(const std::vector<double>& values, std::size_t count, std::size_t step,
              double first) {
    for (std::size_t i = 0; i < count; ++i) {
        if (values[i * step] != first + static_cast<double>(i)) {
            return false;
        }
    }
    return count > 2;
}

// Numbers that may be the names of the columns or of the rows, which only the user can tell.
void noteNumbering(const Table& table, const std::vector<double>& values,
                   const std::vector<std::size_t>& columns, std::vector<std::string>& notes) {
    const std::size_t width = columns.size();
    if (values.size() <= width) {
        return;
    }
    if (table.columns().back().name.empty() && countsUp(values, width, 1, 0)) {
        notes.push_back(table.name() + ": read the first row, 0, 1, 2..., as data; if it is a "
                                       "header, give its line with --header");
    }
    if (columns[0] == 0 && (values[0] == 0 || values[0] == 1) &&
        countsUp(values, values.size() / width, width, values[0])) {
        notes.push_back(table.name() + ": read the first column as data, though it counts the "
                                       "rows; --row-names leaves it out");
    }
}

ArrayFile readMatrixOf(Table& table, bool hasRowNames) {
    ArrayFile file;
    file.isText = true;
    const std::vector<std::size_t> columns = columnsOfMatrix(table, hasRowNames, file.notes);
    table.select({columns});
    std::vector<double> values;
    std::size_t lastLine = 0;
    std::size_t firstGap = 0;
    for (Rows rows; table.next(rows);) {
        for (std::size_t row = 0; row < rows.lines.size(); ++row) {
            const std::size_t line = rows.lines[row];
            firstGap =
                firstGap == 0 && lastLine != 0 && line > lastLine + 1 ? lastLine + 1 : firstGap;
            for (std::size_t i = 0; i < columns.size(); ++i) {
                if (!std::isfinite(values.emplace_back(rows.numbers[i][row]))) {
                    table.refuseCell(
                        line, columns[i],
                        std::string("is missing or not finite, and a matrix needs every entry") +
                            (lastLine == 0 ? "; if this line is the header, say so with --header"
                                           : ""));
                }
            }
            lastLine = line;
        }
    }
    const std::vector<std::string> notes = table.takeNotes();
    file.notes.insert(file.notes.begin(), notes.begin(), notes.end());
    if (firstGap != 0) {
        file.notes.push_back(
            fmt::format("{}:{}: lines with no values, such as this one, are not rows of the matrix",
                        table.name(), firstGap));
    }
    noteNumbering(table, values, columns, file.notes);
    file.array.shape = {values.size() / columns.size(), columns.size()};
    file.array.values = std::move(values);
    return file;
}

// With the lines down to a given header made blank, which keeps the others' numbers.
std::string textBelowHeader(std::string_view bytes, const std::string& name,
                            const TableOptions& options) {
    std::string text = decodeText(bytes, name);
    std::size_t lines = options.headerLine.value_or(0);
    for (std::size_t i = 0; lines > 0 && i < text.size(); ++i) {
        if (!isLineEnd(text[i])) {
            text[i] = ' ';
        } else if (text.compare(i, 2, "\r\n") != 0) {
            --lines;
        }
    }
    return text;
}

// A table has two columns or more. One column is a list, and has the list's rules.
bool startsAsColumn(std::string_view start, bool isWhole, const TableOptions& options) {
    if (!isWhole) {
        const std::size_t end = start.find_last_of("\r\n", start.size() - 2) + 1;
        start = start.substr(0, start[end] == '\0' ? end + end % 2 : end); // UTF-16 has pairs.
    }
    try {
        const std::string name;
        const std::string text = textBelowHeader(start, name, options);
        const ListLayout layout(text, name, options.mark);
        std::size_t cells = 0;
        layout.forEachCell([&](std::string_view, std::size_t) { return ++cells > 0; });
        return !layout.isRow() && cells > 0;
    } catch (const InputError&) {
        return false;
    }
}

ArrayFile readColumn(const std::string& text, const std::string& name, DecimalMark mark) {
    NumberList list = parseNumberList(text, name, mark);
    if (list.dropped > 0) {
        ListLayout(text, name, mark).forEachCell([&](std::string_view cell, std::size_t line) {
            if (isMissing(cell)) {
                refuseLine(name, line, "the value is missing, and an array needs every entry");
            }
            return true;
        });
    }
    const std::size_t rows = std::visit([](auto& values) { return values.size(); }, list.values);
    return {{{rows, 1}, std::move(list.values)}, true, std::move(list.notes)};
}

} // namespace

ArrayFile readArrayFile(const std::string& path, const TableOptions& options, bool hasRowNames) {
    InputFile file(path);
    std::string start = readStart(file);
    if (isNpy(start)) {
        return {readNpy(file, std::move(start))};
    }
    // Its header is a comment, and its lines of row, column and value would pass for a table.
    if (start.substr(0, 20).find("%MatrixMarket") != std::string::npos) {
        throw InputError(
            file.name() +
            ": this is a Matrix Market file; save the dense matrix as .npy or as a table");
    }
    const bool isWhole = !file.append(start, std::size_t{1} << 20);
    if (hasRowNames || !startsAsColumn(start, isWhole, options)) {
        return readMatrixOf(*openTextTable(std::move(file), std::move(start), options),
                            hasRowNames);
    }
    file.appendAll(start);
    return readColumn(textBelowHeader(start, file.name(), options), file.name(), options.mark);
}

} // namespace GpuLab::Files
