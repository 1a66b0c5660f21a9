// The columns that mostly hold values tell data from what is above it. The first row with values in
// them is data for certain; the header is the last row of words above that; and every row below the
// header is read as data, so that a spoiled first row is an error and not a second header.
#include "layout.h"

#include <algorithm>
#include <cstdlib>
#include <span>

#include <fmt/format.h>

#include <gpulab/error.h>

#include "../cell.h"
#include "../text.h"
#include "names.h"
#include "sample.h"

namespace GpuLab::Files {
namespace {

using Names = std::vector<std::string_view>;

// What a row holds in the columns of values.
struct Content {
    std::size_t values = 0;
    std::size_t words = 0;   // "weight", "x1"
    std::size_t spoiled = 0; // "12 kg", "about 12", but also "Sensor 1"
};

bool holdsNumber(std::string_view cell) {
    for (std::size_t begin = 0; begin < cell.size();) {
        const std::size_t end = std::min(cell.find(' ', begin), cell.size());
        if (isNumber(cell.substr(begin, end - begin))) {
            return true;
        }
        begin = end + 1;
    }
    return false;
}

std::size_t filledCount(const SampleRow& row) {
    return row.kinds.size() - static_cast<std::size_t>(std::ranges::count(row.record.cells, ""));
}

bool isFiller(const SampleRow& row) {
    return row.record.isComment || filledCount(row) == 0;
}

class LayoutFinder {
public:
    LayoutFinder(std::string_view lines, const std::string& name, Sample sample)
        : lines_(lines), name_(name), sample_(std::move(sample)), rows_(sample_.rows) {
        findValueColumns();
    }

    Layout find(std::optional<std::size_t> headerLine) {
        const std::size_t solid = firstSolidRow();
        std::optional<std::size_t> header;
        if (headerLine.value_or(0) > 0) {
            header = rowOnLine(*headerLine);
        } else if (!headerLine) {
            header = findHeader(solid);
        }
        std::size_t top = header.value_or(0);
        std::size_t data =
            header ? *header + 1 : firstRowWithoutHeader(solid, headerLine.has_value());
        if (header && !headerLine) {
            while (top > 0 && isHeaderRow(top - 1) && namesOf(rows_[top - 1])) {
                --top;
            }
            while (data < solid && isUnitsRow(rows_[data])) {
                ++data;
            }
        }

        Layout layout{.separator = sample_.separator, .width = sample_.width};
        layout.columns.resize(usedWidth_);
        layout.leastWidth = sample_.separator == blanks ? sample_.width : valueWidth_;
        if (header) {
            nameColumns(layout, top, data);
        } else if (!headerLine) {
            nameFromComment(layout, data);
        }
        for (std::size_t column = 0; column < layout.columns.size(); ++column) {
            layout.columns[column].hasData = column < usedWidth_ && hasData_[column];
            layout.columns[column].isText = layout.columns[column].hasData && isText(column, data);
        }
        const SampleRow& last = rows_[std::min(data, rows_.size() - 1)];
        const bool isPast = data == rows_.size();
        layout.dataLine = last.line + (isPast ? last.record.lineCount : 0);
        layout.dataOffset = static_cast<std::size_t>(last.record.text.data() - lines_.data()) +
                            (isPast ? last.record.text.size() : 0);
        if (!headerLine) {
            explain(layout, header ? top : data, data);
        }
        return layout;
    }

private:
    bool isFull(const SampleRow& row) const {
        return !row.record.isComment && row.kinds.size() == sample_.width;
    }

    void findValueColumns() {
        std::vector<std::ptrdiff_t> votes(sample_.width);
        hasData_.resize(sample_.width);
        for (const SampleRow& row : rows_) {
            if (!isFull(row) || row.count(CellKind::Value) == 0) {
                continue;
            }
            usedWidth_ = std::max(usedWidth_, row.record.usedWidth());
            for (std::size_t i = 0; i < sample_.width; ++i) {
                votes[i] += row.kinds[i] == CellKind::Value  ? 2
                            : row.kinds[i] == CellKind::Word ? -1
                                                             : 0;
                hasData_[i] = hasData_[i] || !row.record.cells[i].empty();
            }
        }
        for (std::size_t i = 0; i < sample_.width; ++i) {
            if (votes[i] > 0) {
                valueColumns_.push_back(i);
                valueWidth_ = i + 1;
            }
        }
    }

    bool isText(std::size_t column, std::size_t data) const {
        bool hasWords = false;
        for (const SampleRow& row : std::span(rows_).subspan(data)) {
            if (isFull(row) && row.kinds[column] != CellKind::Missing) {
                hasWords = true;
                if (row.kinds[column] == CellKind::Value ||
                    startsLikeValue(row.record.cells[column])) {
                    return false;
                }
            }
        }
        return hasWords;
    }

    Content contentOf(const SampleRow& row) const {
        Content content;
        for (const std::size_t i : valueColumns_) {
            if (i >= row.kinds.size() || row.kinds[i] == CellKind::Missing) {
                continue;
            }
            const std::string_view cell = row.record.cells[i];
            ++(row.kinds[i] == CellKind::Value              ? content.values
               : startsLikeValue(cell) || holdsNumber(cell) ? content.spoiled
                                                            : content.words);
        }
        return content;
    }

    std::size_t firstSolidRow() const {
        const auto isSolid = [&](const SampleRow& row) {
            const Content content = contentOf(row);
            const bool fits = sample_.separator == blanks ? isFull(row) : !row.record.isComment;
            return fits && content.words == 0 &&
                   content.values >= std::clamp<std::size_t>(valueColumns_.size(), 1, 2);
        };
        auto row = std::ranges::find_if(rows_, isSolid);
        if (row == rows_.end()) {
            row = std::ranges::find_if(rows_, [&](const SampleRow& some) {
                return isFull(some) && some.count(CellKind::Value) > 0;
            });
        }
        return static_cast<std::size_t>(row - rows_.begin());
    }

    std::size_t rowOnLine(std::size_t line) const {
        const auto row = std::ranges::find(rows_, line, &SampleRow::line);
        if (row == rows_.end() || filledCount(*row) == 0) {
            refuseLine(name_, line,
                       fmt::format("--header names this line, but it is empty, or not "
                                   "among the file's first {} rows",
                                   Sample::maxRows));
        }
        return static_cast<std::size_t>(row - rows_.begin());
    }

    // The row's cells, moved to the columns that they name; nothing if they cannot be a header.
    std::optional<Names> namesOf(const SampleRow& row) const {
        Names names = row.record.cells;
        const bool isSpaced = sample_.separator == blanks;
        if (isSpaced && names.size() == usedWidth_ + 1 && names.front().ends_with(':')) {
            names.erase(names.begin());
        }
        // R writes quoted names, and none over its column of row names.
        if (names.size() + 1 == usedWidth_ && row.record.text.starts_with('"')) {
            names.emplace(names.begin());
        }
        const bool fits = isSpaced ? names.size() == usedWidth_ : names.size() >= 2;
        return fits ? std::optional(names) : std::nullopt;
    }

    bool followsBlank(std::size_t row) const { return row > 0 && isFiller(rows_[row - 1]); }

    bool isHeaderRow(std::size_t index) const {
        const SampleRow& row = rows_[index];
        const Content content = contentOf(row);
        return !isFiller(row) && content.values == 0 &&
               (content.words > 0 || (content.spoiled > 0 && followsBlank(index)));
    }

    // Such as "s,kg", ",[m]" or a rule of dashes.
    bool isUnitsRow(const SampleRow& row) const {
        const Content content = contentOf(row);
        const bool isRule =
            row.record.text.find_first_not_of("-=+:| \t\r\n") == std::string_view::npos;
        return !isFiller(row) && (isRule || (content.words > 0 && content.values == 0 &&
                                             row.kinds.size() >= valueWidth_));
    }

    // ",0,1" from pandas, or "country,2019,2020".
    bool isNumberedHeader(std::size_t index) const {
        const Names& cells = rows_[index].record.cells;
        const auto numberAt = [&](const Names& of, std::size_t i) {
            return i < of.size() ? std::atoi(std::string(of[i].substr(0, 8)).c_str()) : 0;
        };
        const auto isYear = [](int number) { return number >= 1900 && number <= 2100; };
        if (cells.size() < 3 || index + 1 == rows_.size()) {
            return false;
        }
        const int first = numberAt(cells, 1);
        bool counts = true;
        for (std::size_t i = 1; i < cells.size(); ++i) {
            counts &= cells[i] == std::to_string(first + static_cast<int>(i) - 1);
        }
        const Names& below = rows_[index + 1].record.cells;
        return counts && ((cells[0].empty() && first == 0 && !below.empty() && !below[0].empty()) ||
                          (rows_[index].kinds[0] != CellKind::Value && isYear(first) &&
                           !isYear(numberAt(below, 1))));
    }

    std::optional<std::size_t> findHeader(std::size_t solid) const {
        for (std::size_t index = solid; index-- > 0;) {
            if (!isHeaderRow(index) || filledCount(rows_[index]) < 2) {
                continue;
            }
            // Words that do not fit the table, or that stand apart and are too few, are a title.
            const std::optional<Names> names = namesOf(rows_[index]);
            if (names && (names->size() >= usedWidth_ || !isFiller(rows_[index + 1]))) {
                return index;
            }
            break;
        }
        if (isNumberedHeader(solid)) {
            return solid;
        }
        // With no plain header, a row such as "time,1,2", "Sensor 1,Sensor 2" or ",value" is one.
        std::size_t index = solid;
        while (index > 0 && isFiller(rows_[index - 1])) {
            --index;
        }
        if (index == 0 || !isFull(rows_[--index])) {
            return std::nullopt;
        }
        const SampleRow& row = rows_[index];
        const Content content = contentOf(row);
        const bool isTitle = row.record.usedWidth() == 1;
        const bool allNamed = content.values == 0 && content.spoiled > 0 &&
                              std::ranges::none_of(row.record.cells, startsLikeValue);
        return !isTitle && (content.words > 0 || allNamed) ? std::optional(index) : std::nullopt;
    }

    // Rows with a gap or a spoiled value are data too. Told that there is no header, all rows are.
    std::size_t firstRowWithoutHeader(std::size_t solid, bool isTold) const {
        std::size_t first = solid;
        for (std::size_t index = solid; index-- > 0;) {
            const SampleRow& row = rows_[index];
            if (isFiller(row)) {
                continue;
            }
            const bool isAllValues = row.kinds.size() >= 2 && row.count(CellKind::Word) == 0;
            const Content content = contentOf(row);
            const bool isTitle = row.record.usedWidth() == 1 && content.values == 0;
            if (!isTold && !isAllValues && (!isFull(row) || isTitle || content.words > 0)) {
                break;
            }
            first = index;
        }
        return first;
    }

    // Of several header rows, the first of the fullest gives the names.
    void nameColumns(Layout& layout, std::size_t top, std::size_t end) {
        headerRow_ = top;
        for (std::size_t index = top; index < end; ++index) {
            if (filledCount(rows_[index]) > filledCount(rows_[headerRow_]) &&
                namesOf(rows_[index])) {
                headerRow_ = index;
            }
        }
        Names names = namesOf(rows_[headerRow_]).value_or(rows_[headerRow_].record.cells);
        while (names.size() > usedWidth_ && names.back().empty()) {
            names.pop_back();
        }
        layout.hasHeader = true;
        layout.columns.resize(names.size());
        for (std::size_t column = 0; column < names.size(); ++column) {
            layout.columns[column].name = nameIn(unquote(names[column]));
        }
        for (std::size_t index = top; index < end; ++index) {
            const Names others = namesOf(rows_[index]).value_or(Names{});
            for (std::size_t column = 0; column < std::min(others.size(), names.size()); ++column) {
                layout.columns[column].otherNames.push_back(nameIn(others[column]));
            }
        }
    }

    // "# x y", as numpy.savetxt writes it.
    void nameFromComment(Layout& layout, std::size_t data) {
        for (std::size_t index = data; index-- > 0 && isFiller(rows_[index]);) {
            const SampleRow& row = rows_[index];
            if (row.record.usedWidth() == usedWidth_ && row.count(CellKind::Value) == 0) {
                nameColumns(layout, index, index + 1);
                return;
            }
        }
    }

    // Says what was skipped, unless that is just a header in the usual place.
    void explain(Layout& layout, std::size_t top, std::size_t data) const {
        std::size_t skipped = 0;
        for (std::size_t index = 0; index < data; ++index) {
            skipped += isFiller(rows_[index]) || (layout.hasHeader && index == headerRow_) ? 0 : 1;
        }
        const SampleRow& first = rows_[layout.hasHeader ? headerRow_ : top];
        const std::string text = quote(
            tidyText(first.record.text.substr(0, first.record.text.find_last_not_of("\r\n") + 1)));
        const std::string others =
            skipped > 0 ? fmt::format(", and skipped {} other line(s) above the data", skipped)
                        : "";
        const bool isOdd = layout.hasHeader ? first.count(CellKind::Value) > 0
                                            : first.record.cells == Names{"0", "1"};
        if (skipped > 0 || isOdd) {
            layout.notes.push_back(
                fmt::format("{}:{}: took {} as the {}{}; --header changes that", name_, first.line,
                            text, layout.hasHeader ? "header" : "first row of data", others));
        }
    }

    std::string_view lines_;
    const std::string& name_;
    Sample sample_;
    const std::vector<SampleRow>& rows_;
    std::vector<std::size_t> valueColumns_;
    std::vector<bool> hasData_;
    std::size_t usedWidth_ = 0;  // Up to the last column that holds anything.
    std::size_t valueWidth_ = 0; // Up to the last column of values.
    std::size_t headerRow_ = 0;
};

[[noreturn]] void refuseNoTable(const Sample& sample, const std::string& name) {
    const auto row = std::find_if_not(sample.rows.rbegin(), sample.rows.rend(), isFiller);
    if (row == sample.rows.rend()) {
        throw InputError(name + ": the file has no rows");
    }
    const std::string_view text = row->record.text;
    const std::string shown = quote(tidyText(text.substr(0, text.find_first_of("\r\n"))));
    refuseLine(name, row->line,
               kindOf(trim(text.substr(0, text.find_first_of("\r\n"))), blanks) == CellKind::Value
                   ? shown + " is one value; a table needs two columns or more"
                   : "found no rows of numbers; this line is " + shown);
}

} // namespace

Layout findLayout(std::string_view lines, const std::string& name,
                  std::optional<std::size_t> headerLine) {
    // Excel's "sep=;" names the separator.
    std::string_view rest = lines;
    std::optional<char> separator;
    if (const std::size_t end = lines.find_first_of("\r\n");
        unquote(lines.substr(0, end)).starts_with("sep=") && end >= 5 && end <= 7) {
        separator = lines[lines.find('=') + 1];
        rest.remove_prefix(end + (lines.substr(end, 2) == "\r\n" ? 2 : 1));
    }
    Sample sample = takeSample(rest, separator ? 2 : 1, separator);
    if (sample.width == 0) {
        refuseNoTable(sample, name);
    }
    return LayoutFinder(lines, name, std::move(sample)).find(headerLine);
}

} // namespace GpuLab::Files
