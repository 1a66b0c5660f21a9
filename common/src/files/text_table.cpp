// A table is the chosen cells of each row, as numbers, dates or labels.
#include <utility>

#include <fmt/format.h>

#include "formats.h"
#include "text/date.h"
#include "text/numbers.h"
#include "totals.h"

namespace GpuLab::Files {
namespace {

[[noreturn]] void refuseNoTable(const Sample& sample, const std::string& name) {
    const auto row = std::find_if_not(sample.rows.rbegin(), sample.rows.rend(),
                                      [](auto& some) { return some.isFiller(); });
    if (std::ranges::any_of(sample.rows, [](const SampleRow& some) {
            return some.kind == Row::Kind::Comment && some.count(CellKind::Value) >= 2;
        })) {
        throw InputError(
            name + ": the only rows of numbers start like comments; --no-comments reads them");
    }
    if (row == sample.rows.rend()) {
        throw InputError(name + ": the file has no rows");
    }
    refuseLine(name, row->line,
               isNumber(trim(row->text))
                   ? quote(row->text) + " is one value; a table needs two columns or more"
                   : "found no rows of numbers; this line is " + quote(row->text));
}

// "1/2/24", "2024-02-30" or "12:30".
bool resemblesDate(std::string_view text) {
    const std::size_t cut = text.find_first_of("/-:", 1);
    return cut != nowhere && isDigit(text.front()) && isDigit(text[cut - 1]) &&
           (text[cut] == ':' || text.find(text[cut], cut + 1) != nowhere);
}

// Such as seconds since 1970 to the nanosecond: the size uses up digits that the differences need.
bool mayBeTooFine(std::string_view text, double value) {
    return text.size() > 18 && std::abs(value) >= 1e9 && text.find_first_of("eE") == nowhere;
}

bool losesDecimals(std::string_view plain, double value) {
    const std::size_t point = plain.find('.');
    const std::string_view digits = plain.substr(0, plain.find_last_not_of('0') + 1);
    return point != nowhere && mayBeTooFine(digits, value) &&
           fmt::format("{:#.{}f}", value, digits.size() - point - 1) != digits;
}

// "None" names a group often enough, such as the one that had no treatment, and so may "Nat".
bool isLabel(const Row& row, std::string_view cell) {
    return !cell.empty() &&
           (!isMissing(cell) || row.isQuoted(cell) || isWord(cell, "none") || isWord(cell, "nat"));
}

class TextTable final : public Table {
public:
    explicit TextTable(std::unique_ptr<Reader> reader)
        : Table(reader->name()), reader_(std::move(reader)), layout_(reader_->layout()) {
        if (layout_.sample.width < 2 || layout_.valueWidth == 0) {
            refuseNoTable(layout_.sample, name_);
        }
        columns_ = layout_.columns;
        reader_->accountIn(account_);
        plan_ = reader_->planOfLayout();
    }

    void read(const Selection& selection, const std::function<void(Rows&)>& take) override {
        selection_ = selection;
        holds_ = std::vector<std::atomic<Holds>>(selection.numbers.size());
        conventions_.emplace(reader_->options(), selection.numbers);
        // A row may leave out only unused columns of text.
        leastWidth_ = std::max(layout_.valueWidth, selection.label ? *selection.label + 1 : 0);
        for (const std::size_t column : selection.numbers) {
            leastWidth_ = std::max(leastWidth_, column + 1);
        }
        leastWidth_ = plan_.dialect.separator == blanks
                          ? layout_.sample.width
                          : std::min(leastWidth_, layout_.sample.width);
        // In a selected column of numbers, "Total" is an error.
        for (std::size_t column = 0; column < columns_.size(); ++column) {
            const bool isFree = std::ranges::count(selection.numbers, column) == 0;
            mayHaveTotals_ |= isFree;
            if (isFree && column < 3 && (column == 0 || columns_[column].isText)) {
                nameColumns_.push_back(column);
            }
        }

        reader_->scan<Part>(
            plan_, [&](BlockRows& rows, Part& part) { parse(rows, part); },
            [&](BlockRows& rows, Part& part) {
                part.rows.firstLine = rows.firstLine();
                dealWithTotals(rows, part);
                part.rows.labels.clear();
                for (const std::string_view label : part.labels) {
                    part.rows.labels.push_back(
                        label.empty() ? Rows::noLabel
                        : std::ranges::all_of(label, [](char c) { return c != '"' && c != 0; })
                            ? numberOfLabel(label)
                            : numberOfLabel(unescape(label)));
                }
                if (!part.rows.lines.empty()) {
                    take(part.rows);
                }
            });
        explain();
    }

private:
    enum class Holds { Unknown, Numbers, Dates };

    struct Part {
        Rows rows;
        std::vector<std::string_view> labels; // Empty where missing.
        Totals totals;
        std::optional<std::pair<std::size_t, std::string_view>> firstTotal;
        std::vector<std::string_view> names; // In the last block, for firstSummaryRow.
    };

    static void keepFirst(Part& part, std::size_t count) {
        for (std::vector<double>& column : part.rows.numbers) {
            column.resize(count);
        }
        part.rows.lines.resize(count);
        part.labels.resize(std::min(count, part.labels.size()));
    }

    void parse(BlockRows& rows, Part& part) {
        const std::vector<std::size_t>& columns = selection_.numbers;
        part.rows.numbers.resize(columns.size());
        keepFirst(part, 0);
        part.names.clear();
        part.firstTotal.reset();
        char mark = conventions_->mark();
        std::string plain;
        while (const Row* row = rows.next()) {
            if (row->cells.size() != columns_.size()) {
                checkWidth(*row, rows);
            }
            for (std::size_t i = 0; i < columns.size(); ++i) {
                const std::string_view cell = row->cellAt(columns[i]);
                double value = 0;
                const Holds holds = holds_[i];
                if (!(holds == Holds::Numbers
                          ? readUsualNumber(cell, mark, value) && !mayBeTooFine(cell, value)
                          : holds == Holds::Dates && readUsualDate(cell, value))) {
                    value = convert(cell, i, rows, plain);
                    mark = conventions_->mark();
                }
                part.rows.numbers[i].push_back(value);
            }
            if (selection_.label) {
                const std::string_view cell = row->cellAt(*selection_.label);
                part.labels.push_back(isLabel(*row, cell) ? cell : "");
            }
            if (mayHaveTotals_) {
                watchForTotals(*row, rows.block().isLast, part);
            }
            part.rows.lines.push_back(row->line);
        }
        part.totals = {};
        part.totals.add(part.rows, mayHaveTotals_ ? part.rows.lines.size() : 0);
    }

    void checkWidth(const Row& row, const BlockRows& rows) const {
        const bool isLong = row.usedWidth() > columns_.size();
        if (isLong || row.cells.size() < leastWidth_) {
            rows.refuse(
                fmt::format("{} has {} cell(s), and the {} has {}{}", quote(row.text),
                            isLong ? row.usedWidth() : row.cells.size(),
                            layout_.hasHeader() ? "header" : "table", columns_.size(),
                            isLong ? "; put quotes around a cell that holds the separator"
                                   : "; start a note with #, and write NA for a missing cell"));
        }
    }

    // Any cell but a usual number or date. The first value settles whether its column holds dates.
    double convert(std::string_view cell, std::size_t selected, BlockRows& rows,
                   std::string& plain) {
        if (isMissing(cell)) {
            return std::numeric_limits<double>::quiet_NaN();
        }
        const std::size_t column = selection_.numbers[selected];
        std::atomic<Holds>& holds = holds_[selected];
        double value = 0;
        if (holds == Holds::Dates && conventions_->toDays(cell, rows, value) == nullptr) {
            return value;
        }
        const bool isDate =
            !isNumber(cell, plan_.dialect.separator) &&
            (resemblesDate(cell) || readDate(cell, reader_->options().dateOrder).any());
        const Conventions::Fault fault =
            isDate ? conventions_->toDays(cell, rows, value)
                   : conventions_->toNumber(cell, column, rows, plain, value);
        if (fault != nullptr) {
            rows.refuse(fmt::format("{} holds {}, which {}", mention(column), quote(cell), fault));
        }
        if (!isDate && !rows.hasSighted(Sight::Fine) && losesDecimals(plain, value)) {
            rows.sight(Sight::Fine, cell);
        }
        if (holds == Holds::Unknown) {
            rows.requireTurn();
            holds = isDate ? Holds::Dates : Holds::Numbers;
        }
        if (isDate != (holds == Holds::Dates)) {
            rows.refuse(fmt::format("{} holds {} among {}", mention(column), quote(cell),
                                    isDate ? "numbers" : "dates"));
        }
        return value;
    }

    void watchForTotals(const Row& row, bool isLastBlock, Part& part) const {
        for (const std::size_t column : nameColumns_) {
            if (!part.firstTotal && namesTotal(row.cellAt(column))) {
                part.firstTotal.emplace(part.rows.lines.size(), row.cells[column]);
            }
        }
        if (isLastBlock) {
            const auto name = std::ranges::find_if_not(row.cells, &std::string_view::empty);
            const bool hasNone =
                name == row.cells.end() || (row.cells[0].empty() && isNumber(*name));
            part.names.push_back(hasNone ? "" : *name);
        }
    }

    // The last rows are left out if they are named as totals, and the numbers bear that out. Any
    // other such row is data, with a note.
    void dealWithTotals(BlockRows& rows, Part& part) {
        const std::size_t count = part.rows.lines.size();
        if (const std::optional<std::size_t> first = firstSummaryRow(part.rows, part.names)) {
            const std::string_view name = part.names[*first];
            totals_.add(part.rows, *first);
            if (totals_.areSummedUpBy(part.rows, *first, !name.empty())) {
                reader_->note("this row sums up the others, so the table ends above it",
                              part.rows.lineOf(*first));
                rows.skip(Skip::Total, count - *first);
                keepFirst(part, *first);
            } else if (!name.empty() && !part.firstTotal) {
                part.firstTotal.emplace(*first, name);
            }
        }
        if (const auto late = lateRowOfMeans(part.names); late && !part.firstTotal) {
            part.firstTotal.emplace(*late, part.names[*late]);
        }
        totals_.merge(part.totals);
        if (part.firstTotal && part.firstTotal->first < part.rows.lines.size() &&
            !std::exchange(isTotalNoted_, true)) {
            reader_->note("the row " + quote(part.firstTotal->second) +
                              " was read as data, like any such below it; if it sums up others, "
                              "start it with #",
                          part.rows.lineOf(part.firstTotal->first));
        }
    }

    void explain() {
        conventions_->explain(*reader_);
        reader_->noteSighting(Sight::Rounded, roundingNote);
        reader_->noteSighting(Sight::Fine, "{0} has more digits than a 64-bit float, and was "
                                           "rounded; subtract an offset to keep small differences");
        for (std::size_t i = 0; i < holds_.size(); ++i) {
            const std::size_t column = selection_.numbers[i];
            columns_[column].holdsDates = holds_[i] == Holds::Dates;
            if (holds_[i] == Holds::Unknown) {
                reader_->note(mention(column) + " holds no values");
            } else if (holds_[i] == Holds::Dates) {
                reader_->note(mention(column) + " holds dates, read as days since 1970-01-01");
            } else if (isWord(columns_[column].name, "date")) {
                reader_->note(mention(column) +
                              " holds plain numbers, which were not read as dates");
            }
        }
    }

    std::unique_ptr<Reader> reader_;
    const Layout& layout_;
    Plan plan_;
    Selection selection_;
    std::vector<std::atomic<Holds>> holds_; // By selected column.
    std::optional<Conventions> conventions_;
    std::size_t leastWidth_ = 0;
    bool mayHaveTotals_ = false;
    std::vector<std::size_t> nameColumns_; // Where "Subtotal" would be.
    Totals totals_;                        // Of the blocks taken.
    bool isTotalNoted_ = false;
};

} // namespace

std::unique_ptr<Table> openTextTable(std::unique_ptr<Reader> reader) {
    return std::make_unique<TextTable>(std::move(reader));
}

} // namespace GpuLab::Files
