#include "sample.h"

#include <algorithm>
#include <map>

#include "../cell.h"
#include "../text.h"
#include "cell_values.h"
#include "date.h"

namespace GpuLab::Files {
namespace {

// "5;2" or "5 2": what is left of two numbers when the separator is the wrong one.
bool isNumbersRunTogether(std::string_view cell) {
    const std::size_t cut = cell.find_first_of(",;\t| ");
    return cut != std::string_view::npos && cut > 0 && isDigit(cell[cut - 1]) &&
           cell.find_first_not_of(",;\t| 0123456789.+-eE") == std::string_view::npos;
}

// How much the row looks like data.
std::size_t scoreOf(const SampleRow& row, char separator) {
    const std::size_t values = row.count(CellKind::Value);
    if (row.record.isComment || row.kinds.size() < 2 || values == 0) {
        return 0;
    }
    bool isClean = values + row.count(CellKind::Missing) >= 2;
    for (std::size_t i = 0; i < row.kinds.size(); ++i) {
        const std::string_view cell = row.record.cells[i];
        const bool isQuoted = cell.data() > row.record.text.data() && *(cell.data() - 1) == '"';
        isClean &= row.kinds[i] != CellKind::Word || isQuoted || !isNumbersRunTogether(cell);
    }
    // Any sentence splits at its blanks, so they need better evidence.
    return isClean ? 4 : separator == blanks ? 1 : 2;
}

struct Trial {
    Sample sample;
    std::size_t score = 0;
};

Trial trySeparator(std::string_view lines, std::size_t line, Dialect dialect) {
    const char separator = dialect.separator;
    Trial trial{{.separator = separator}};
    std::map<std::size_t, std::size_t> scoreByWidth;
    std::vector<SampleRow>& rows = trial.sample.rows;
    while (!lines.empty() && rows.size() < Sample::maxRows) {
        SampleRow row{{}, line};
        splitRecord(lines, dialect, row.record);
        if (row.record.text.find(" # ") != std::string_view::npos) {
            splitDataRecord(lines, dialect, separator == blanks ? 0 : row.record.cells.size(),
                            row.record);
        }
        for (const std::string_view cell : row.record.cells) {
            row.kinds.push_back(kindOf(cell, separator));
        }
        line += row.record.lineCount;
        lines.remove_prefix(row.record.text.size());
        scoreByWidth[row.kinds.size()] += scoreOf(row, separator);
        // However many comments and blank lines there are, only the last of a run can matter.

        if (rows.size() > Sample::maxRows / 2 && row.isFiller() && rows.back().isFiller()) {
            rows.pop_back();
        }
        rows.push_back(std::move(row));
    }
    for (const auto& [width, score] : scoreByWidth) {
        if (score > trial.score) {
            trial.score = score;
            trial.sample.width = width;
        }
    }
    // A row of as many words is likely the header, and speaks for this separator.
    const bool hasHeader = std::ranges::any_of(rows, [&](const SampleRow& row) {
        return row.kinds.size() == trial.sample.width && row.count(CellKind::Value) == 0 &&
               row.count(CellKind::Word) >= 2;
    });
    trial.score *= hasHeader && separator != blanks ? 3 : 1;
    return trial;
}

} // namespace

CellKind kindOf(std::string_view cell, char separator) {
    const std::string text = tidyCell(cell, separator);
    if (isMissing(text)) {
        return CellKind::Missing;
    }
    const bool isValue = (isNumber(text) && !text.ends_with(',')) || readDate(text).any();
    return isValue ? CellKind::Value : CellKind::Word;
}

std::size_t SampleRow::count(CellKind kind) const {
    return static_cast<std::size_t>(std::ranges::count(kinds, kind));
}

std::size_t SampleRow::filledCount() const {
    return kinds.size() - static_cast<std::size_t>(std::ranges::count(record.cells, ""));
}

Sample takeSample(std::string_view lines, std::size_t firstLine, std::optional<char> separator,
                  bool hasComments) {
    if (separator) {
        return trySeparator(lines, firstLine, {*separator, hasComments}).sample;
    }
    // The rarer a character is inside cells, the earlier it comes; a later one must clearly win.
    Trial best;
    for (const char candidate : {'\t', ';', '|', ',', blanks}) {
        if (candidate == blanks || lines.find(candidate) != std::string_view::npos) {
            Trial trial = trySeparator(lines, firstLine, {candidate, hasComments});
            if (4 * trial.score > 5 * best.score || best.sample.rows.empty()) {
                best = std::move(trial);
            }
        }
    }
    return best.sample;
}

} // namespace GpuLab::Files
