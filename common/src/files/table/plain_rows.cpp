#include "plain_rows.h"

#include <algorithm>
#include <limits>

#include "../cell.h"
#include "date.h"
#include "plain_date.h"
#include "plain_number.h"
#include "text_window.h"

namespace GpuLab::Files {

// Each step returns where it ended, or nullptr if the row needs a closer look.
struct PlainRows::Cursor {
    const std::array<bool, 256>& ends;
    const char* limit;
    char separator;
    int mark;
    DateOrder order;
    std::string_view label{};
    bool mayBeBlank = false; // The row starts with an empty cell.

    bool endsCell(char character) const { return ends[static_cast<unsigned char>(character)]; }

    const char* skipBlanks(const char* at) const {
        while (*at == ' ' || (*at == '\t' && separator != '\t')) {
            ++at;
        }
        return at;
    }

    const char* takeText(const char* at, std::string_view& text) const {
        const bool isQuoted = *at == '"';
        const char* begin = at + (isQuoted ? 1 : 0);
        const char* end = begin;
        while (isQuoted ? (*end != '"' || end[1] == '"') && !isLineEnd(*end) : !endsCell(*end)) {
            end += isQuoted && *end == '"' ? 2 : 1;
        }
        text = {begin, end};
        return !isQuoted ? end : *end == '"' ? end + 1 : nullptr;
    }

    const char* takeNumber(const char* at, double& value) const {
        const bool isQuoted = *at == '"';
        const char* end = readPlainNumber(at + (isQuoted ? 1 : 0), limit, mark, value);
        return end == nullptr || !isQuoted ? end : *end == '"' ? end + 1 : nullptr;
    }

    // A date in a rarer form, or a missing value.
    const char* takeValue(const char* at, Holds holds, double& value) const {
        std::string_view text;
        const char* end = takeText(at, text);
        if (holds == Holds::Dates) {
            if (const std::optional<double> days = readDate(text).under(order)) {
                value = *days;
                return end;
            }
        }
        value = std::numeric_limits<double>::quiet_NaN();
        return isMissing(text) && !(mayBeBlank && text.empty()) ? end : nullptr;
    }

    // Any cell but a bare number.
    const char* takeCell(const char* at, const Column& column, std::size_t row) {
        at = skipBlanks(at);
        if (separator == blanks && (endsCell(*at) || *at == '#')) {
            return nullptr;
        }
        std::string_view text;
        switch (column.holds) {
        case Holds::Anything:
            return takeText(at, text);
        case Holds::Nothing:
            return endsCell(*at) ? at : nullptr;
        case Holds::Labels:
            at = takeText(at, label);
            return std::ranges::find(label, '#') == label.end() ? at : nullptr;
        case Holds::Numbers:
            if (const char* end = takeNumber(at, column.numbers[row])) {
                return end;
            }
            break;
        case Holds::Dates:
            if (const char* end = readPlainDate(at, separator != blanks, column.numbers[row]);
                end != nullptr && endsCell(*end)) {
                return end;
            }
            break;
        case Holds::Unknown:
            break;
        }
        return takeValue(at, column.holds, column.numbers[row]);
    }

    const char* takeRow(const char* at, const Column* column, const Column* last, std::size_t row) {
        mayBeBlank = false;
        if (!isDigit(*at) && *at != '-') {
            const char* first = skipBlanks(at);
            if (*first == '#' || *first == '%' || *first == '`' ||
                (*first == '/' && first[1] == '/')) {
                return nullptr; // It may be a comment.
            }
            mayBeBlank = endsCell(*first) || *first == '"' || *first == '\xC2';
        }
        for (;; ++column) {
            const char* end = column->holds == Holds::Numbers && *at >= '+' && *at != ','
                                  ? readPlainNumber(at, limit, mark, column->numbers[row])
                                  : nullptr;
            at = end != nullptr ? end : takeCell(at, *column, row);
            if (at == nullptr) {
                return nullptr;
            }
            if (column == last) {
                break;
            }
            if (*at != separator && (separator != blanks || *at != '\t')) {
                at = skipBlanks(at);
                if (*at != separator) {
                    return nullptr;
                }
            }
            ++at;
        }
        if (*at == '\n') {
            return at + 1;
        }
        at = skipBlanks(at);
        return !isLineEnd(*at) ? nullptr : at + (*at == '\r' && at[1] == '\n' ? 2 : 1);
    }
};

PlainRows::PlainRows(char separator) : separator_(separator) {
    for (const char end : {'\n', '\r', separator, separator == blanks ? '\t' : '\n'}) {
        endsCell_[static_cast<unsigned char>(end)] = true;
    }
}

void PlainRows::scan(Run& run, const std::vector<Column>& columns, int mark, DateOrder order,
                     Labels& labels, std::uint32_t* labelOfRow) const {
    // Copies, which the compiler can keep in registers across the stores of the numbers.
    Cursor cursor{endsCell_, run.limit, separator_, mark, order};
    Run now = run;
    for (; now.row < now.endRow && now.at < now.limit; ++now.row) {
        const char* next = cursor.takeRow(now.at, &columns.front(), &columns.back(), now.row);
        if (next == nullptr) {
            break;
        }
        if (labelOfRow != nullptr) {
            labelOfRow[now.row] = labels.numberOf(cursor.label);
        }
        now.at = next;
    }
    run = now;
}

} // namespace GpuLab::Files
