// The rows of a text table. Most pass through plain_rows.h; one that does not is split into cells
// and examined here, which settles conventions and finds what to tell the user.
#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "cell_values.h"
#include "formats.h"
#include "layout.h"
#include "plain_rows.h"
#include "text_window.h"
#include "totals.h"

namespace GpuLab::Files {
namespace {

using Holds = PlainRows::Holds;

class TextTable final : public Table {
public:
    TextTable(const std::string& name, InputFile file, std::string start,
              const TableOptions& options)
        : Table(name), window_(std::move(file), std::move(start)), layout_(readLayout(options)),
          values_(options, layout_.separator, [this](auto& visit) { visitWindow(visit); }),
          dialect_{layout_.separator, options.hasComments}, plainRows_(layout_.separator),
          at_(layout_.dataOffset), line_(layout_.dataLine) {
        columns_ = layout_.columns;
        notes_ = layout_.notes;
    }

    void select(const Selection& selection) override {
        selection_ = selection;
        batchRows_ =
            std::clamp<std::size_t>(64 * batchRows / (selection.numbers.size() + 1), 16, batchRows);
        plan_.resize(columns_.size());
        for (const std::size_t column : selection.numbers) {
            plan_.at(column).holds = Holds::Unknown;
            selectedWidth_ = std::max(selectedWidth_, column + 1);
        }
        if (selection.label) {
            plan_.at(*selection.label).holds = Holds::Labels;
            selectedWidth_ = std::max(selectedWidth_, *selection.label + 1);
        }
        // The usual row may have empty cells to spare, or stop short of some columns of text.
        plan_.resize(std::max(layout_.width, selectedWidth_), {Holds::Nothing});
    }

    bool next(Rows& rows) override {
        resize(rows, batchRows_);
        for (std::size_t i = 0; i < rows.numbers.size(); ++i) {
            plan_[selection_.numbers[i]].numbers = rows.numbers[i].data();
        }
        std::size_t count = 0;
        while (count < batchRows_ && hasText()) {
            count = takePlainRows(rows, count);
            if (count < batchRows_ && at_ < window_.lines().size() && takeOtherRow(rows, count)) {
                ++count;
            }
        }
        resize(rows, count);
        if (hasText()) {
            totals_.add(rows, hasRoomForWord() ? count : 0);
            labelsBefore_ = labels_.texts().size();
        } else if (!finished_) {
            finish(rows);
        }
        return !rows.lines.empty();
    }

    const std::vector<std::string>& labels() const override { return labels_.texts(); }

private:
    Layout readLayout(const TableOptions& options) {
        // Very wide rows, or long notes, can leave the first window with too little to go by.
        constexpr std::ptrdiff_t enoughLines = 16;
        while (!window_.isLast() &&
               std::ranges::count_if(window_.lines(), isLineEnd) < enoughLines &&
               window_.lines().size() < TextWindow::maxBytes / 2) {
            window_.advance(0, 1);
        }
        return findLayout(window_.lines(), name_, options);
    }

    void resize(Rows& rows, std::size_t count) const {
        rows.numbers.resize(selection_.numbers.size());
        for (std::vector<double>& column : rows.numbers) {
            column.resize(count);
        }
        rows.labels.resize(selection_.label ? count : 0);
        rows.lines.resize(count);
    }

    void advance() {
        window_.advance(at_, line_);
        at_ = layout_.dataOffset = 0;
    }

    bool hasText() {
        while (at_ == window_.lines().size() && !window_.isLast()) {
            advance();
        }
        return at_ < window_.lines().size();
    }

    // Returns the new count of rows.
    std::size_t takePlainRows(Rows& rows, std::size_t count) {
        const std::string_view lines = window_.lines();
        PlainRows::Run run{lines.data() + at_, lines.data() + lines.size(), count, batchRows_};
        plainRows_.scan(run, plan_, values_.plainMark(), values_.dateOrder(), labels_,
                        selection_.label ? rows.labels.data() : nullptr);
        std::iota(rows.lines.data() + count, rows.lines.data() + run.row, line_);
        line_ += run.row - count;
        at_ = static_cast<std::size_t>(run.at - lines.data());
        return run.row;
    }

    // False for a comment or a blank row.
    bool takeOtherRow(Rows& rows, std::size_t row) {
        splitDataRecord(window_.lines().substr(at_), dialect_, layout_.width, record_);
        if (record_.quotes == Record::Quotes::Open && !window_.isLast()) {
            advance();
            return false; // To be read again.
        }
        if (record_.quotes != Record::Quotes::Closed) {
            refuseLine(name_, line_, "a quote is not closed");
        }
        const bool isRow = !record_.isComment && record_.usedWidth() > 0;
        if (record_.isComment && record_.cells.size() == layout_.width && hiddenRows_++ == 0) {
            firstHiddenRow_ = line_;
        }
        if (isRow) {
            checkWidth();
            noteOddRow();
            record_.cells.resize(columns_.size());
            for (const std::size_t column : selection_.numbers) {
                plan_[column].numbers[row] = convert(column);
            }
            if (selection_.label) {
                rows.labels[row] = labels_.numberOf(record_.cells[*selection_.label]);
            }
            rows.lines[row] = line_;
        }
        at_ += record_.text.size();
        line_ += record_.lineCount;
        return isRow;
    }

    void checkWidth() const {
        const bool isLong = record_.usedWidth() > columns_.size();
        if (!isLong && record_.cells.size() >=
                           std::max(layout_.leastWidth, std::min(selectedWidth_, layout_.width))) {
            return;
        }
        const std::string_view text = record_.text.substr(0, record_.text.find_first_of("\r\n"));
        refuseLine(name_, line_,
                   fmt::format("{} has {} cell(s), and the {} has {}{}", quote(tidyText(text)),
                               isLong ? record_.usedWidth() : record_.cells.size(),
                               layout_.hasHeader ? "header" : "table", columns_.size(),
                               isLong ? "; put quotes around a cell that holds the separator"
                                      : "; start a note with #, and write NA for a missing cell"));
    }

    void noteOddRow() {
        const auto isLikeRows = [&](std::string_view cell) {
            return cell.find_first_of("\r\n") != std::string_view::npos &&
                   static_cast<std::size_t>(std::ranges::count(cell, layout_.separator)) + 1 >=
                       layout_.width &&
                   std::ranges::any_of(cell, isDigit);
        };
        if (record_.lineCount > 1 && !notedLongQuote_ &&
            std::ranges::any_of(record_.cells, isLikeRows)) {
            notedLongQuote_ = true;
            notes_.push_back(fmt::format("{}:{}: a quoted cell runs to line {}, over what look "
                                         "like rows; if they are, remove the quote",
                                         name_, line_, line_ + record_.lineCount - 1));
        }
        if (line_ == layout_.dataLine && foldName(record_.cells.front()) == "total") {
            notePossibleSummary(line_, record_.cells.front());
        }
    }

    void notePossibleSummary(std::uint64_t line, std::string_view word) {
        notes_.push_back(fmt::format(
            "{}:{}: the row {} was read as data; if it sums up the others, start it with #", name_,
            line, quote(word)));
    }

    double convert(std::size_t column) {
        const std::string_view cell = record_.cells[column];
        const CellValues::Reading reading = values_.read(cell, column);
        if (!reading.fault.empty()) {
            refuseCell(line_, column, "holds " + reading.fault);
        }
        Holds& holds = plan_[column].holds;
        if (const Holds found = reading.isDate ? Holds::Dates : Holds::Numbers;
            found != holds && !std::isnan(reading.value)) {
            if (holds != Holds::Unknown) {
                refuseCell(line_, column,
                           fmt::format("holds {} among {}", quote(tidyText(cell)),
                                       reading.isDate ? "numbers" : "dates"));
            }
            holds = found;
            columns_[column].holdsDates = reading.isDate;
        }
        return reading.value;
    }

    void visitWindow(const CellValues::Visitor& visit) const {
        Record record;
        for (std::string_view rest = window_.lines().substr(layout_.dataOffset); !rest.empty();
             rest.remove_prefix(record.text.size())) {
            splitDataRecord(rest, dialect_, layout_.width, record);
            for (std::size_t i = 0; i < std::min(record.cells.size(), plan_.size()); ++i) {
                if (!record.isComment && !visit(record.cells[i], i, plan_[i].numbers != nullptr)) {
                    return;
                }
            }
        }
    }

    void finish(Rows& rows) {
        finished_ = true;
        for (const std::string& note : values_.notes()) {
            notes_.push_back(name_ + ": " + note);
        }
        for (const std::size_t column : selection_.numbers) {
            const std::string about = name_ + ": " + mention(column);
            if (plan_[column].holds == Holds::Unknown) {
                notes_.push_back(about + " holds no values");
            } else if (plan_[column].holds == Holds::Dates) {
                notes_.push_back(about + " holds dates, read as days since 1970-01-01");
            } else if (foldName(titleOf(column)) == "date") {
                notes_.push_back(about + " holds plain numbers, which were not read as dates");
            }
        }
        if (hiddenRows_ > 0) {
            notes_.push_back(fmt::format(
                "{}:{}: skipped {} comment line(s) that look like rows; --no-comments reads them",
                name_, firstHiddenRow_, hiddenRows_));
        }
        if (hasRoomForWord()) {
            dealWithTotals(rows);
        }
    }

    // In a selected column of numbers, "Total" is an error.
    bool hasRoomForWord() const { return columns_.size() > selection_.numbers.size(); }

    // The last rows are left out if they are named as totals, and the numbers bear that out.
    void dealWithTotals(Rows& rows) {
        const std::vector<NamedRow> named =
            summaryRowsOf(window_.lines().substr(layout_.dataOffset), line_, dialect_, rows);
        if (named.empty()) {
            return;
        }
        const std::size_t first = named.front().row;
        totals_.add(rows, first);
        if (!totals_.areSummedUpBy(rows, named.front())) {
            for (const NamedRow& row : named) {
                if (!row.word.empty()) {
                    notePossibleSummary(rows.lines[row.row], row.word);
                }
            }
            return;
        }
        notes_.push_back(
            fmt::format("{}:{}: this row sums up the others, so the table ends above it", name_,
                        rows.lines[first]));
        resize(rows, first);
        std::size_t labelCount = labelsBefore_;
        for (const std::uint32_t label : rows.labels) {
            labelCount =
                label == Rows::noLabel ? labelCount : std::max<std::size_t>(labelCount, label + 1);
        }
        labels_.keepFirst(labelCount);
    }

    TextWindow window_;
    Layout layout_;
    CellValues values_;
    Dialect dialect_;
    PlainRows plainRows_;
    Labels labels_;
    Selection selection_;
    std::vector<PlainRows::Column> plan_;
    std::size_t selectedWidth_ = 0;
    std::size_t batchRows_ = batchRows; // Fewer of very wide ones.
    std::size_t at_;
    std::uint64_t line_;
    Record record_;
    Totals totals_; // Of the batches before this one.
    std::size_t labelsBefore_ = 0;
    std::size_t hiddenRows_ = 0;
    std::uint64_t firstHiddenRow_ = 0;
    bool notedLongQuote_ = false;
    bool finished_ = false;
};

} // namespace

std::unique_ptr<Table> openTextTable(InputFile file, std::string start,
                                     const TableOptions& options) {
    const std::string name = file.name();
    return std::make_unique<TextTable>(name, std::move(file), std::move(start), options);
}

} // namespace GpuLab::Files
