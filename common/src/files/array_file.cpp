#include <gpulab/files/array_file.h>

#include <cmath>

#include <fmt/format.h>

#include <gpulab/error.h>
#include <gpulab/files/npy.h>
#include <gpulab/files/printable.h>

#include "formats.h"

namespace GpuLab::Files {
namespace {

// Labels lead a row, or close it. A column of text amid the numbers is more likely a mistake, so
// it is selected, and refused at its first cell.
std::vector<std::size_t> columnsOfMatrix(const Table& table, bool hasRowNames, Reader& reader) {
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
            reader.note(fmt::format("left out {}, which holds {}", printable(table.titleOf(column)),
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
                   const std::vector<std::size_t>& columns, Reader& reader) {
    const std::size_t width = columns.size();
    if (values.size() <= width) {
        return;
    }
    if (table.columns().back().name.empty() && countsUp(values, width, 1, 0)) {
        reader.note("read the first row, 0, 1, 2..., as data; if it is a "
                    "header, give its line with --header");
    }
    if (columns[0] == 0 && (values[0] == 0 || values[0] == 1) &&
        countsUp(values, values.size() / width, width, values[0])) {
        reader.note("read the first column as data, though it counts the "
                    "rows; --row-names leaves it out");
    }
}

ArrayFile readMatrixOf(std::unique_ptr<Reader> owned, bool hasRowNames) {
    Reader& reader = *owned;
    const std::unique_ptr<Table> table = openTextTable(std::move(owned));
    const std::vector<std::size_t> columns = columnsOfMatrix(*table, hasRowNames, reader);
    std::vector<double> values;
    std::vector<double> batch;
    table->read({columns}, [&](const Rows& rows) {
        batch.clear();
        for (std::size_t row = 0; row < rows.lines.size(); ++row) {
            for (std::size_t i = 0; i < columns.size(); ++i) {
                if (!std::isfinite(batch.emplace_back(rows.numbers[i][row]))) {
                    table->refuseCell(
                        rows.lineOf(row), columns[i],
                        std::string("is missing or not finite, and a matrix needs every entry") +
                            (values.empty() && row == 0
                                 ? "; if this line is the header, say so with --header"
                                 : ""));
                }
            }
        }
        reader.append(values, batch);
    });
    reader.noteSighting(Sight::Gap,
                        "blank or empty lines, such as this one, are not rows of the matrix");
    noteNumbering(*table, values, columns, reader);
    const std::size_t rows = values.size() / columns.size();
    return {{{rows, columns.size()}, std::move(values)}, true, table->takeAccount()};
}

ArrayFile readColumn(Reader& reader) {
    NumberList list = readTextList(reader);
    if (list.dropped > 0) {
        reader.refuse(list.firstDroppedLine,
                      "the value is missing, and an array needs every entry");
    }
    reader.noteSighting(Sight::Rounded, roundingNote);
    const std::size_t rows = sizeOf(list.values);
    return {{{rows, 1}, std::move(list.values)}, true, reader.takeAccount()};
}

} // namespace

ArrayFile readArrayFile(InputFile file, const TextOptions& options, bool hasRowNames) {
    if (file.peek(1).empty()) {
        throw InputError(file.name() + ": the file is empty");
    }
    if (isNpy(file)) {
        return {readNpy(std::move(file))};
    }
    auto reader = std::make_unique<Reader>(std::move(file), options, Purpose::Matrix);
    // Its header is a comment, and its lines of row, column and value would pass for a table.
    if (reader->opening().text().substr(0, 20).find("%MatrixMarket") != nowhere) {
        throw InputError(
            reader->name() +
            ": this is a Matrix Market file; save the dense matrix as .npy or as a table");
    }
    // One column is a list, and keeps its integers.
    const bool isColumn =
        std::ranges::count(reader->layout().columns, true, &TableColumn::hasData) == 1;
    return isColumn && !hasRowNames ? readColumn(*reader)
                                    : readMatrixOf(std::move(reader), hasRowNames);
}

} // namespace GpuLab::Files
