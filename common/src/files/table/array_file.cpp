#include <gpulab/files/array_file.h>

#include <cmath>

#include <fmt/format.h>

#include <gpulab/error.h>
#include <gpulab/files/npy.h>
#include <gpulab/files/number_list.h>
#include <gpulab/files/printable.h>

#include "formats.h"

namespace GpuLab::Files {
namespace {

// Labels lead a row, or close it. A column of text amid the numbers is more likely a mistake, so
// it is selected, and refused at its first cell.
std::vector<std::size_t> columnsOfMatrix(const Table& table, std::vector<std::string>& notes) {
    const std::vector<TableColumn>& columns = table.columns();
    const auto isLabel = [](const TableColumn& column) { return column.isText || !column.hasData; };
    // R and pandas write the rows' names under an empty heading.
    const bool hasIndex = columns.size() > 1 && columns[0].name.empty() && !columns[1].name.empty();
    std::size_t first = hasIndex ? 1 : 0;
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

ArrayFile readMatrixOf(Table& table) {
    ArrayFile file;
    file.isText = true;
    const std::vector<std::size_t> columns = columnsOfMatrix(table, file.notes);
    table.select({columns});
    std::vector<double> values;
    for (Rows rows; table.next(rows);) {
        for (std::size_t row = 0; row < rows.lines.size(); ++row) {
            for (std::size_t i = 0; i < columns.size(); ++i) {
                if (!std::isfinite(values.emplace_back(rows.numbers[i][row]))) {
                    table.refuseCell(rows.lines[row], columns[i],
                                     "is missing or not finite, and a matrix needs every entry");
                }
            }
        }
    }
    const std::vector<std::string> notes = table.takeNotes();
    file.notes.insert(file.notes.begin(), notes.begin(), notes.end());
    file.array.shape = {values.size() / columns.size(), columns.size()};
    file.array.values = std::move(values);
    return file;
}

// A table has two columns or more. One column is a list, and has the list's rules.
bool startsAsColumn(std::string_view start, bool isWhole, const TableOptions& options) {
    if (!isWhole) {
        const std::size_t end = start.find_last_of("\r\n", start.size() - 2) + 1;
        start = start.substr(0, start[end] == '\0' ? end + end % 2 : end); // UTF-16 has pairs.
    }
    try {
        const NumberList list = parseNumberList(start, "", options.mark);
        return !list.isRow && std::visit([](auto& values) { return !values.empty(); }, list.values);
    } catch (const InputError&) {
        return false;
    }
}

ArrayFile readColumn(std::string_view text, const std::string& name, const TableOptions& options) {
    NumberList list = parseNumberList(text, name, options.mark);
    if (list.dropped > 0) {
        throw InputError(fmt::format("{}: {} value(s) are missing, and an array needs every entry",
                                     name, list.dropped));
    }
    const std::size_t rows = std::visit([](auto& values) { return values.size(); }, list.values);
    return {{{rows, 1}, std::move(list.values)}, true, std::move(list.notes)};
}

} // namespace

ArrayFile readArrayFile(const std::string& path, const TableOptions& options) {
    InputFile file(path);
    std::string start = readStart(file);
    const bool isWhole = !file.append(start, std::size_t{1} << 20);
    if (!isNpy(start) && !startsAsColumn(start, isWhole, options)) {
        return readMatrixOf(*openTextTable(std::move(file), std::move(start), options));
    }
    file.appendAll(start);
    return isNpy(start) ? ArrayFile{parseNpy(start, file.name())}
                        : readColumn(start, file.name(), options);
}

} // namespace GpuLab::Files
