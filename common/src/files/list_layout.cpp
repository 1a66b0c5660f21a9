#include "list_layout.h"

#include <algorithm>
#include <utility>

#include "cell.h"

namespace GpuLab::Files {
namespace {

constexpr std::string_view anySeparator = ",;\t ";
// A plain loop: find() would call memchr for every character of the file.
bool isOneOf(char character, std::string_view characters) {
    bool found = false;
    for (const char other : characters) {
        found |= other == character;
    }
    return found;
}

bool holds(std::string_view text, std::string_view characters) {
    if (characters.size() == 1) {
        return text.find(characters.front()) != nowhere;
    }
    return std::ranges::any_of(text,
                               [&](char character) { return isOneOf(character, characters); });
}

// Calls visit(field) for the text between separators outside quotes, until it returns false.
template <class Visit>
bool forEachField(std::string_view line, std::string_view separators, Visit visit) {
    bool quoted = false;
    std::size_t begin = 0;
    for (std::size_t i = 0; i <= line.size(); ++i) {
        if (i == line.size() || (!quoted && isOneOf(line[i], separators))) {
            if (!visit(trim(line.substr(begin, i - begin)))) {
                return false;
            }
            begin = i + 1;
        } else if (line[i] == '"') {
            quoted = !quoted;
        }
    }
    return true;
}

std::size_t countFilled(std::string_view line, std::string_view separators) {
    std::size_t count = 0;
    forEachField(line, separators, [&](std::string_view field) {
        count += unquote(field).empty() ? 0 : 1;
        return true;
    });
    return count;
}

bool isAllValues(std::string_view line) {
    return forEachField(line, anySeparator, [](std::string_view field) {
        return isMissing(unquote(field)) || isNumber(unquote(field));
    });
}

// "about 12" does, and "sensor12" does not.
bool holdsNumber(std::string_view line) {
    return !forEachField(unquote(line), " ", [](std::string_view word) { return !isNumber(word); });
}

// The next line that is not blank or a comment, without a comment at its end or the brackets of a
// printed list.
std::optional<Line> nextFilled(LineReader& lines) {
    while (std::optional<Line> line = lines.next()) {
        std::string_view text = trim(line->text);
        if (isComment(text)) {
            continue;
        }
        text = trim(text.substr(0, text.find(" # ")));
        text.remove_prefix(text.starts_with('[') ? 1 : 0);
        text.remove_suffix(text.ends_with(']') ? 1 : 0);
        if (text.find_first_not_of(anySeparator) != nowhere) {
            return Line{trim(text), line->number};
        }
    }
    return std::nullopt;
}

// "1,000 2,000" is read with spaces as the separators, but "1,000, 2,000" and "1 000 000" split
// into pieces that pass for numbers.
bool splitsNumbers(std::string_view row, std::string_view separators) {
    const auto isPadded = [](std::string_view field) {
        return field.size() == 3 && field[0] == '0' && isDigit(field[1]);
    };
    if (separators != "," && separators != " ") {
        return false;
    }
    if (separators == "," && row.find(", ") != nowhere && !holds(row, "\"")) {
        for (std::size_t i = 1; i + 1 < row.size(); ++i) {
            if (row[i] == ',' && isDigit(row[i - 1]) && isDigit(row[i + 1])) {
                return true;
            }
        }
    }
    bool afterShort = false;
    return !forEachField(row, separators, [&](std::string_view field) {
        const bool isGroup = afterShort && isPadded(field);
        afterShort = !field.empty() && field.size() < 3;
        return !isGroup;
    });
}

std::string_view separatorsOfRow(std::string_view row, DecimalMark mark) {
    for (const std::string_view separator : {";", "\t"}) {
        if (holds(row, separator) && row.find(",\t") == nowhere) {
            return separator;
        }
    }
    const bool spaced = countFilled(row, " ") > 1;
    const bool commaSpace =
        row.find(", ") != nowhere || row.find(" ,") != nowhere || holds(row, "\t");
    return commaSpace || (!spaced && mark != DecimalMark::Comma) ? "," : " ";
}

} // namespace

ListLayout::ListLayout(std::string_view text, const std::string& name, DecimalMark mark)
    : name_(name), mark_(mark) {
    findData(text);
    headerHasColumns_ = header_ && countFilled(header_->text, ",;\t") > 1;
    if (!row_) {
        chooseRowOrColumn();
    }
    LineReader lines = data_;
    const std::optional<Line> first = row_ ? row_ : nextFilled(lines);
    hasSemicolons_ = first && holds(first->text, ";");
}

void ListLayout::findData(std::string_view text) {
    LineReader lines(text);
    std::optional<LineReader> suspect; // Since the last line of plain words.
    std::optional<Line> last;
    for (;;) {
        const LineReader here = lines;
        const std::optional<Line> line = nextFilled(lines);
        if (!line) {
            break;
        }
        // A line of empty quotes is a blank row above the header, or an empty cell below it.
        const bool isEmpty = countFilled(line->text, anySeparator) == 0;
        if (!isEmpty && isAllValues(line->text)) {
            data_ = suspect.value_or(here);
            return;
        }
        // Right under a header, words with a number are more likely a spoiled value than a new
        // header.
        const bool underHeader = header_ && header_->number + 1 == line->number;
        if (isEmpty || startsLikeValue(line->text) || (underHeader && holdsNumber(line->text))) {
            suspect = suspect.value_or(here);
        } else {
            suspect.reset();
            last = std::exchange(header_, line);
        }
    }
    if (suspect) {
        data_ = *suspect; // Reading it will say what is wrong with it.
    } else if (header_) {
        // A row may carry its header as its first cell: "weight,3,1,2".
        const std::string_view row = header_->text;
        const std::size_t end = row.find_first_of(",;\t");
        if (end == nowhere || !isAllValues(row.substr(end)) || countFilled(row, anySeparator) < 3) {
            refuseLine(name_, header_->number, "found no numbers; the last line is " + quote(row));
        }
        if (last && holds(last->text, row.substr(end, 1))) {
            refuseLine(name_, header_->number,
                       "this is a table; give one column or one row of numbers");
        }
        if (holdsNumber(row.substr(0, end))) {
            refuseLine(name_, header_->number, quote(row.substr(0, end)) + " is not a number");
        }
        row_ = Line{trim(row.substr(end + 1)), header_->number};
        rowSeparators_ = row.substr(end, 1);
        header_->text = row.substr(0, end);
    }
}

void ListLayout::chooseRowOrColumn() {
    LineReader lines = data_;
    const std::optional<Line> first = nextFilled(lines);
    if (!first || nextFilled(lines)) {
        return;
    }
    const std::string_view separators = separatorsOfRow(first->text, mark_);
    const std::size_t cells = countFilled(first->text, separators);
    if (cells == 2 && separators == "," && mark_ == DecimalMark::Detect && !headerHasColumns_ &&
        isNumber(first->text)) {
        refuseLine(name_, first->number,
                   quote(first->text) +
                       " may be two numbers or one; pass --decimal point or --decimal comma");
    }
    if (cells > 1 && (isAllValues(first->text) || separators != " ")) {
        if (splitsNumbers(first->text, separators)) {
            refuseLine(name_, first->number,
                       quote(first->text) + " may have separators inside its numbers; part them "
                                            "with semicolons or line ends");
        }
        row_ = first;
        rowSeparators_ = separators;
    }
}

std::string_view ListLayout::cellOfColumn(const Line& line) const {
    if (!headerHasColumns_ && !holds(line.text, anySeparator)) {
        return unquote(line.text);
    }
    // A spreadsheet writes separators for the empty columns beside the one in use.
    std::string_view text = line.text;
    const bool indented = header_ && header_->text.starts_with(',') && !headerHasColumns_;
    text.remove_prefix(
        std::min(text.size(), text.find_first_not_of(indented ? anySeparator : "; \t")));
    text = text.substr(0, text.find_last_not_of(anySeparator) + 1);

    const bool hasComma = countFilled(text, ",") > 1 || text.starts_with(',');
    const bool headerSplits = headerHasColumns_ && countFilled(header_->text, ";\t") > 1;
    // "id,value" and ",value" head two columns; "Weight, kg" may head one.
    const bool headerHasComma =
        header_ && !forEachField(header_->text, ",", [&](std::string_view field) {
            return field.size() == header_->text.size();
        });
    const bool headsCsv = headerHasComma && header_->text.find(", ") == nowhere;
    const bool isOneColumn = (header_ && !headerHasComma) || holds(line.text, ";");
    std::string buffer;
    const bool mayBeDecimal = hasComma && !headsCsv && mark_ != DecimalMark::Point &&
                              plainNumber(text, DecimalMark::Comma, buffer);
    const bool commaParts = hasComma && !mayBeDecimal && !(isOneColumn && isNumber(text));
    if (headerSplits || commaParts || countFilled(text, ";\t") > 1 ||
        (countFilled(text, " ") > 1 && isAllValues(text))) {
        refuseLine(name_, line.number,
                   quote(line.text) +
                       " is a row of a table; give one column or one row of numbers");
    }
    if (mayBeDecimal && !isOneColumn && mark_ != DecimalMark::Comma) {
        refuseLine(name_, line.number,
                   quote(text) + " may be two cells or one number. For a decimal comma pass "
                                 "--decimal comma; of a table, give one column");
    }
    return unquote(text);
}

bool ListLayout::forEachCell(
    const std::function<bool(std::string_view, std::size_t)>& visit) const {
    if (row_) {
        const std::string_view text =
            row_->text.substr(0, row_->text.find_last_not_of(anySeparator) + 1);
        return forEachField(
            text, rowSeparators_, [&, number = row_->number](std::string_view field) {
                return (field.empty() && rowSeparators_ == " ") || visit(unquote(field), number);
            });
    }
    LineReader lines = data_;
    while (const std::optional<Line> line = nextFilled(lines)) {
        if (!visit(cellOfColumn(*line), line->number)) {
            return false;
        }
    }
    return true;
}

} // namespace GpuLab::Files
