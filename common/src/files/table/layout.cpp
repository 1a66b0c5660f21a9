// The columns that mostly hold values tell data from what is above it. The first row with values in
// them is data for certain; the header is the last row of words above that; and every row below the
// header is read as data, so that a spoiled first row is an error and not a second header.
#include "layout.h"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include <gpulab/error.h>

#include "../cell.h"
#include "../text.h"
#include "names.h"
#include "survey.h"

namespace GpuLab::Files {
namespace {

using Names = std::vector<std::string_view>;

class LayoutFinder {
public:
    LayoutFinder(std::string_view lines, const std::string& name, Sample sample)
        : lines_(lines), name_(name), sample_(std::move(sample)), rows_(sample_.rows),
          survey_(sample_) {}

    Layout find(std::optional<std::size_t> headerLine) {
        const std::size_t solid = survey_.firstSolidRow();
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
        layout.columns.resize(survey_.usedWidth());
        layout.leastWidth = sample_.separator == blanks ? sample_.width : survey_.valueWidth();
        if (header) {
            nameColumns(layout, top, data);
        } else if (!headerLine) {
            nameFromComment(layout, data);
        }
        for (std::size_t column = 0; column < layout.columns.size(); ++column) {
            layout.columns[column].hasData = survey_.hasData(column);
            layout.columns[column].isText =
                layout.columns[column].hasData && survey_.isText(column, data);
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
    std::size_t rowOnLine(std::size_t line) const {
        const auto row = std::ranges::find(rows_, line, &SampleRow::line);
        if (row == rows_.end() || row->filledCount() == 0) {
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
        if (isSpaced && names.size() == survey_.usedWidth() + 1 && names.front().ends_with(':')) {
            names.erase(names.begin());
        }
        // R and pandas write no name over the row names. Among commas, though, an extra cell is
        // more likely half of a number.
        const bool isBare = (isSpaced || sample_.separator == '\t') && names.size() >= 2;
        if (names.size() + 1 == survey_.usedWidth() &&
            (row.record.text.starts_with('"') || (isBare && hasRowNames_))) {
            names.emplace(names.begin());
        }
        const bool fits = isSpaced ? names.size() == survey_.usedWidth() : names.size() >= 2;
        return fits ? std::optional(names) : std::nullopt;
    }

    bool followsBlank(std::size_t row) const { return row > 0 && rows_[row - 1].isFiller(); }

    bool isHeaderRow(std::size_t index) const {
        const SampleRow& row = rows_[index];
        const Content content = survey_.contentOf(row);
        return !row.isFiller() && content.values == 0 &&
               (content.words > 0 || (content.spoiled > 0 && followsBlank(index)));
    }

    // Such as "s,kg", ",[m]" or a rule of dashes.
    bool isUnitsRow(const SampleRow& row) const {
        const Content content = survey_.contentOf(row);
        const bool isRule =
            row.record.text.find_first_not_of("-=+:| \t\r\n") == std::string_view::npos;
        return !row.isFiller() &&
               (isRule || (content.words + content.marks > 0 && content.values == 0 &&
                           row.kinds.size() >= survey_.valueWidth()));
    }

    // ",0,1" from pandas, or "country,2019,2020".
    bool isNumberedHeader(std::size_t index) const {
        const Names& cells = rows_[index].record.cells;
        const auto numberAt = [&](const Names& of, std::size_t i) {
            int number = 0;
            if (i < of.size()) {
                std::from_chars(of[i].data(), of[i].data() + of[i].size(), number);
            }
            return number;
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
            if (!isHeaderRow(index) || rows_[index].filledCount() < 2) {
                continue;
            }
            // Words that do not fit the table, or that stand apart and are too few, are a title.
            const std::optional<Names> names = namesOf(rows_[index]);
            if (names && (names->size() >= survey_.usedWidth() || !rows_[index + 1].isFiller())) {
                return index;
            }
            break;
        }
        if (isNumberedHeader(solid)) {
            return solid;
        }
        // With no plain header, a row such as "time,1,2", "Sensor 1,Sensor 2" or ",value" is one.
        std::size_t index = solid;
        while (index > 0 && rows_[index - 1].isFiller()) {
            --index;
        }
        if (index == 0 || !survey_.isFull(rows_[index - 1])) {
            return std::nullopt;
        }
        --index;
        const SampleRow& row = rows_[index];
        const Content content = survey_.contentOf(row);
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
            if (row.isFiller()) {
                continue;
            }
            const bool isAllValues = row.kinds.size() >= 2 && row.count(CellKind::Word) == 0;
            const Content content = survey_.contentOf(row);
            const bool isTitle = row.record.usedWidth() == 1 && content.values == 0;
            if (!isTold && !isAllValues && (!survey_.isFull(row) || isTitle || content.words > 0)) {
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
            if (rows_[index].filledCount() > rows_[headerRow_].filledCount() &&
                namesOf(rows_[index])) {
                headerRow_ = index;
            }
        }
        Names names = namesOf(rows_[headerRow_]).value_or(rows_[headerRow_].record.cells);
        while (names.size() > survey_.usedWidth() && names.back().empty()) {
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
        for (std::size_t below = data; below > 0 && rows_[below - 1].isFiller(); --below) {
            const SampleRow& row = rows_[below - 1];
            if (row.record.usedWidth() == survey_.usedWidth() && row.count(CellKind::Value) == 0) {
                nameColumns(layout, below - 1, below);
                return;
            }
        }
    }

    // Says what was skipped, unless that is just a header in the usual place.
    void explain(Layout& layout, std::size_t top, std::size_t data) const {
        std::size_t skipped = 0;
        for (std::size_t index = 0; index < data; ++index) {
            skipped += rows_[index].isFiller() || (layout.hasHeader && index == headerRow_) ? 0 : 1;
        }
        const SampleRow& first = rows_[layout.hasHeader ? headerRow_ : top];
        const std::string text = quote(
            tidyText(first.record.text.substr(0, first.record.text.find_last_not_of("\r\n") + 1)));
        const std::string others =
            skipped > 0 ? fmt::format(", and skipped {} other line(s) above the data", skipped)
                        : "";
        const bool isOdd = layout.hasHeader
                               ? first.count(CellKind::Value) > 0 || first.record.isComment ||
                                     first.kinds.size() < layout.columns.size()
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
    Survey survey_;
    bool hasRowNames_ = survey_.startsWithRowNames();
    std::size_t headerRow_ = 0;
};

[[noreturn]] void refuseNoTable(const Sample& sample, const std::string& name) {
    const auto row = std::find_if_not(sample.rows.rbegin(), sample.rows.rend(),
                                      [](auto& some) { return some.isFiller(); });
    if (row == sample.rows.rend()) {
        throw InputError(name + ": the file has no rows");
    }
    if (std::ranges::any_of(sample.rows, [](const SampleRow& some) {
            return some.record.isComment && some.count(CellKind::Value) >= 2;
        })) {
        throw InputError(
            name + ": the only rows of numbers start like comments; --no-comments reads them");
    }
    const std::string_view text = row->record.text;
    const std::string shown = quote(tidyText(text.substr(0, text.find_first_of("\r\n"))));
    refuseLine(name, row->line,
               kindOf(trim(text.substr(0, text.find_first_of("\r\n"))), blanks) == CellKind::Value
                   ? shown + " is one value; a table needs two columns or more"
                   : "found no rows of numbers; this line is " + shown);
}

} // namespace

Layout findLayout(std::string_view lines, const std::string& name, const TableOptions& options) {
    // Excel's "sep=;" names the separator.
    std::string_view rest = lines;
    std::optional<char> separator;
    if (const std::size_t end = lines.find_first_of("\r\n");
        unquote(lines.substr(0, end)).starts_with("sep=") && end >= 5 && end <= 7) {
        separator = lines[lines.find('=') + 1];
        rest.remove_prefix(end + (lines.substr(end, 2) == "\r\n" ? 2 : 1));
    }
    Sample sample = takeSample(rest, separator ? 2 : 1, separator, options.hasComments);
    if (sample.width == 0) {
        refuseNoTable(sample, name);
    }
    return LayoutFinder(lines, name, std::move(sample)).find(options.headerLine);
}

} // namespace GpuLab::Files
