// The rows of a text table. A row is first tried as a plain one, in a single scan that converts its
// numbers as it passes them. Only a row with something unusual is split into cells and examined.
#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "cell_values.h"
#include "formats.h"
#include "layout.h"
#include "names.h"
#include "record.h"
#include "text_window.h"

namespace GpuLab::Files {
namespace {

class TextTable final : public Table {
public:
    TextTable(const std::string& name, InputFile file, std::string start, const TableOptions& options)
        : Table(name), window_(std::move(file), std::move(start)), layout_(readLayout(options)),
          values_(options, layout_.separator, [this](auto& visit) { visitWindow(visit); }),
          at_(layout_.dataOffset), line_(layout_.dataLine) {
        columns_ = layout_.columns;
        notes_ = layout_.notes;
        for (const char end : {'\n', '\r', layout_.separator, isSpaced() ? '\t' : '\n'}) {
            endsCell_[static_cast<unsigned char>(end)] = true;
        }
    }

    void select(const Selection& selection) override {
        slotOf_.assign(std::max(layout_.width, columns_.size()), nullptr);
        slots_.resize(selection.numbers.size() + (selection.label ? 1 : 0));
        numberCount_ = selection.numbers.size();
        for (std::size_t i = 0; i < slots_.size(); ++i) {
            slots_[i].column = i < numberCount_ ? selection.numbers[i] : *selection.label;
            slotOf_.at(slots_[i].column) = &slots_[i];
            lastSelected_ = std::max(lastSelected_, slots_[i].column);
        }
    }

    bool next(Rows& rows) override {
        resize(rows, batchRows);
        for (std::size_t i = 0; i < numberCount_; ++i) {
            slots_[i].numbers = rows.numbers[i].data();
        }
        // The usual row may stop short of a selected column of text.
        const bool mayBePlain = lastSelected_ < layout_.width;
        std::size_t count = 0;
        while (count < batchRows && hasText()) {
            rows.lines[count] = line_;
            const std::size_t begin = at_;
            if ((mayBePlain && scanPlainRow(count)) || splitRow()) {
                convertCells(rows, count++);
                lastRow_ = {begin, rows.lines[count - 1]};
            }
        }
        resize(rows, count);
        if (count < batchRows && !finished_) {
            finish();
        }
        return count > 0;
    }

    const std::vector<std::string>& labels() const override { return labels_.texts(); }

private:
    enum class Holds { Unknown, Numbers, Dates };

    // A selected column.
    struct Slot {
        std::size_t column = 0;
        Holds holds = Holds::Unknown;
        double* numbers = nullptr;
        std::optional<std::string_view> cell{}; // Of this row, unless it is converted already.
    };

    struct Place {
        std::size_t offset = 0;
        std::uint64_t line = 0;
    };

    bool isSpaced() const { return layout_.separator == blanks; }

    Layout readLayout(const TableOptions& options) {
        // Very wide rows, or long notes, can leave the first window with too little to go by.
        constexpr std::ptrdiff_t enoughLines = 16;
        while (!window_.isLast() && std::ranges::count_if(window_.lines(), isLineEnd) < enoughLines &&
               window_.lines().size() < TextWindow::maxBytes / 2) {
            window_.advance(0, 1);
        }
        return findLayout(window_.lines(), name_, options.headerLine);
    }

    void resize(Rows& rows, std::size_t count) const {
        rows.numbers.resize(numberCount_);
        for (std::vector<double>& column : rows.numbers) {
            column.resize(count);
        }
        rows.labels.resize(slots_.size() > numberCount_ ? count : 0);
        rows.lines.resize(count);
    }

    void advance() {
        window_.advance(at_, line_);
        at_ = layout_.dataOffset = 0;
        lastRow_ = {};
    }

    bool hasText() {
        while (at_ == window_.lines().size() && !window_.isLast()) {
            advance();
        }
        return at_ < window_.lines().size();
    }

    bool endsCell(char character) const { return endsCell_[static_cast<unsigned char>(character)]; }

    const char* skipBlanks(const char* at) const {
        while (*at == ' ' || (*at == '\t' && layout_.separator != '\t')) {
            ++at;
        }
        return at;
    }

    // Returns the cell's end, or nullptr if the row needs a closer look.
    const char* scanCell(const char* at, const char* limit, Slot* slot, std::size_t row) {
        const bool isQuoted = *at == '"';
        const char* begin = at + (isQuoted ? 1 : 0);
        if (slot != nullptr && slot->holds == Holds::Numbers) {
            const char* end = readPlainNumber(begin, limit, values_.plainMark(), slot->numbers[row]);
            if (end != nullptr && (isQuoted ? *end == '"' : endsCell(*end))) {
                slot->cell.reset();
                return end + (isQuoted ? 1 : 0);
            }
        }
        const char* end = begin;
        while (isQuoted ? *end != '"' && !isLineEnd(*end) : !endsCell(*end)) {
            ++end;
        }
        if (slot != nullptr) {
            slot->cell = trim({begin, end});
            if (slot->cell->empty() || std::find(begin, end, '#') != end) {
                return nullptr;
            }
        }
        return !isQuoted ? end : *end == '"' ? end + 1 : nullptr;
    }

    bool scanPlainRow(std::size_t row) {
        const std::string_view lines = window_.lines();
        const char* limit = lines.data() + lines.size();
        const char* at = skipBlanks(lines.data() + at_);
        if (*at == '#' || *at == '%' || *at == '/' || *at == '`') {
            return false;
        }
        for (std::size_t column = 0; column < layout_.width; ++column) {
            if (column > 0) {
                if (!endsCell(*at) || isLineEnd(*at)) {
                    return false;
                }
                at = skipBlanks(at + 1);
            }
            // Past the last column there may only be the empty cells that a spreadsheet writes.
            const bool isEmpty = endsCell(*at);
            if (isSpaced() ? isEmpty || *at == '#' || column >= columns_.size()
                           : column >= columns_.size() && !isEmpty) {
                return false;
            }
            at = scanCell(at, limit, slotOf_[column], row);
            if (at == nullptr) {
                return false;
            }
        }
        at = skipBlanks(at);
        if (!isLineEnd(*at)) {
            return false;
        }
        at += *at == '\r' && at + 1 < limit && at[1] == '\n' ? 2 : 1;
        at_ = static_cast<std::size_t>(at - lines.data());
        ++line_;
        return true;
    }

    // False for a comment or a blank row.
    bool splitRow() {
        splitDataRecord(window_.lines().substr(at_), layout_.separator, layout_.width, record_);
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
            for (Slot& slot : slots_) {
                slot.cell = slot.column < record_.cells.size() ? record_.cells[slot.column] : "";
            }
        }
        at_ += record_.text.size();
        line_ += record_.lineCount;
        return isRow;
    }

    void checkWidth() const {
        const bool isLong = record_.usedWidth() > columns_.size();
        if (!isLong && record_.cells.size() >= layout_.leastWidth &&
            (record_.cells.size() > lastSelected_ || layout_.width <= lastSelected_)) {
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

    void convertCells(Rows& rows, std::size_t row) {
        for (std::size_t i = 0; i < numberCount_; ++i) {
            if (Slot& slot = slots_[i]; slot.cell) {
                slot.numbers[row] = convert(slot, *slot.cell, rows.lines[row]);
            }
        }
        if (slots_.size() > numberCount_) {
            rows.labels[row] = labels_.numberOf(*slots_.back().cell);
        }
    }

    double convert(Slot& slot, std::string_view cell, std::uint64_t line) {
        const CellValues::Reading reading =
            slot.holds == Holds::Dates ? values_.readAsDate(cell) : values_.read(cell);
        if (!reading.fault.empty()) {
            refuseCell(line, slot.column, "holds " + reading.fault);
        }
        const Holds holds = reading.isDate ? Holds::Dates : Holds::Numbers;
        if (slot.holds != holds && !std::isnan(reading.value)) {
            if (slot.holds != Holds::Unknown) {
                refuseCell(line, slot.column,
                           fmt::format("holds {} among {}", quote(tidyText(cell)),
                                       reading.isDate ? "numbers" : "dates"));
            }
            slot.holds = holds;
            columns_[slot.column].holdsDates = reading.isDate;
        }
        return reading.value;
    }

    void visitWindow(const CellValues::Visitor& visit) const {
        Record record;
        for (std::string_view rest = window_.lines().substr(layout_.dataOffset); !rest.empty();
             rest.remove_prefix(record.text.size())) {
            splitDataRecord(rest, layout_.separator, layout_.width, record);
            for (std::size_t i = 0; i < std::min(record.cells.size(), columns_.size()); ++i) {
                const bool isNumber = slotOf_[i] != nullptr && slotOf_[i]->numbers != nullptr;
                if (!record.isComment && !visit(record.cells[i], isNumber)) {
                    return;
                }
            }
        }
    }

    void finish() {
        finished_ = true;
        for (const std::string& note : values_.notes()) {
            notes_.push_back(name_ + ": " + note);
        }
        for (const Slot& slot : slots_) {
            const std::string column = name_ + ": " + mention(slot.column);
            if (slot.holds == Holds::Dates) {
                notes_.push_back(column + " holds dates, read as days since 1970-01-01");
            } else if (slot.holds == Holds::Numbers && foldName(titleOf(slot.column)) == "date") {
                notes_.push_back(column + " holds plain numbers, which were not read as dates");
            }
        }
        if (hiddenRows_ > 0) {
            notes_.push_back(fmt::format("{}:{}: skipped {} comment line(s) that look like rows",
                                         name_, firstHiddenRow_, hiddenRows_));
        }
        if (lastRow_.line > 0) {
            noteTotals();
        }
    }

    void noteTotals() {
        constexpr std::array words{"total", "totals", "grand total", "sum", "mean", "average"};
        splitRecord(window_.lines().substr(lastRow_.offset), layout_.separator, record_);
        const std::string_view first = record_.cells.front();
        if (std::ranges::count(words, foldName(first.substr(0, first.find(':')))) > 0) {
            notes_.push_back(fmt::format("{}:{}: the row {} was read as data; if it sums up the "
                                         "others, start it with #",
                                         name_, lastRow_.line, quote(first)));
        }
    }

    TextWindow window_;
    Layout layout_;
    CellValues values_;
    Labels labels_;
    std::array<bool, 256> endsCell_{};
    std::vector<Slot> slots_; // The numbers, and then the label.
    std::vector<Slot*> slotOf_;
    std::size_t numberCount_ = 0;
    std::size_t lastSelected_ = 0;
    std::size_t at_;
    std::uint64_t line_;
    Record record_;
    Place lastRow_;
    std::size_t hiddenRows_ = 0;
    std::uint64_t firstHiddenRow_ = 0;
    bool finished_ = false;
};

} // namespace

std::unique_ptr<Table> openTextTable(InputFile file, std::string start, const TableOptions& options) {
    const std::string name = file.name();
    return std::make_unique<TextTable>(name, std::move(file), std::move(start), options);
}

} // namespace GpuLab::Files
