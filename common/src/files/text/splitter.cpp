#include "splitter.h"

#include <utility>

namespace GpuLab::Files {
namespace {

// Past the bracket that closes the one at `at`, as in NetworkX's (0, 1) and {'weight': 2}; or `at`.
const char* skipBracketed(const char* at) {
    constexpr std::ptrdiff_t longest = 1000;
    const char opener = *at;
    const char closer = opener == '(' ? ')' : '}';
    int depth = 0;
    for (const char* end = at; !isLineEnd(*end) && end - at < longest; ++end) {
        depth += *end == opener ? 1 : *end == closer ? -1 : 0;
        if (depth == 0) {
            return end + 1;
        }
    }
    return at;
}

} // namespace

std::size_t Row::usedWidth() const {
    std::size_t width = cells.size();
    while (width > 0 && cells[width - 1].empty()) {
        --width;
    }
    return width;
}

const char* Splitter::skipBlanks(const char* at) const {
    while (isBlank(*at)) {
        ++at;
    }
    return at;
}

// Passes a comment's mark.
const char* Splitter::openRow() {
    const char* at = skipBlanks(at_);
    const std::string_view rest(at, static_cast<std::size_t>(end_ - at));
    if (!dialect_.hasComments || !(rest.starts_with('#') || rest.starts_with('%') ||
                                   rest.starts_with("//") || rest.starts_with("```"))) {
        return at;
    }
    // A spreadsheet's error is a cell where it starts a row, or fills a row of a single column.
    // So is #####, unless it is narrower or wider than a column would be.
    const bool hasCause = dialect_.separator != blanks && startsErrorWithCause(rest);
    const std::string_view first =
        trim(rest.substr(0, rest.find_first_of(hasCause ? ",;|\t\r\n" : ",;|\t \r\n")));
    const char next = rest[rest.find_first_not_of(' ', first.size())];
    const bool isRule = first.ends_with('#');
    const bool fillsRow = isRule ? dialect_.width == 1 && first.size() >= 5 && first.size() <= 16
                                 : dialect_.width == 1 || dialect_.separator == noSeparator;
    const bool startsRow =
        rest[first.size()] != ' ' ||
        (!isRule && (dialect_.separator == blanks || endsCell(next) || next == '#'));
    if (isSheetError(first) && (isLineEnd(next) ? fillsRow : startsRow)) {
        return at;
    }
    row_.kind = Row::Kind::Comment;
    return at + rest.find_first_not_of("#%/`");
}

const char* Splitter::takeCell(const char* at) {
    at = skipBlanks(at);
    const bool isSpaced = dialect_.separator == blanks;
    if (isSpaced && isLineEnd(*at) && !row_.cells.empty()) {
        return at;
    }
    if (const char* end = *at == '"' && dialect_.hasQuotes ? takeQuoted(at) : nullptr) {
        return end;
    }
    const char* end = isSpaced && (*at == '(' || *at == '{') ? skipBracketed(at) : at;
    for (; end = findStop(end, dialect_.separator), !endsCell(*end); ++end) {
        hasHash_ |= *end == '#';
    }
    std::string_view cell = trim({at, static_cast<std::size_t>(end - at)});
    if (cell.size() > 1 && cell.front() == '\'' && cell.back() == '\'') {
        cell = trim(cell.substr(1, cell.size() - 2));
    }
    row_.cells.push_back(cell);
    return end;
}

// R writes \" for a quote. From one at `at`, the quote that closes the cell, if that reading holds.
const char* Splitter::closeOfEscaped(const char* at) const {
    while (!isLineEnd(*at) && (*at != '"' || *(at - 1) == '\\')) {
        ++at;
    }
    return *at == '"' && endsCell(at[1]) ? at : nullptr;
}

// Nothing if the quote does not enclose a cell, as in `"5" disk`; it is then ordinary text.
const char* Splitter::takeQuoted(const char* at) {
    const bool isComment = row_.kind == Row::Kind::Comment;
    std::uint32_t lineEnds = 0;
    const char* close = at + 1;
    for (bool hasPairs = false;; ++close) {
        close = findStop(close, '"');
        if (*close == '"') {
            const char* last = *(close - 1) == '\\' && !hasPairs ? closeOfEscaped(close) : nullptr;
            close = last != nullptr ? last : close;
            if (close[1] != '"') {
                break;
            }
            hasPairs = true;
        }
        if (isLineEnd(*close) && (isComment || close + 1 == end_)) {
            row_.quotes = isComment ? row_.quotes : Row::Quotes::Open;
            return nullptr;
        }
        lineEnds += *close == '\n' || (*close == '\r' && close[1] != '\n') ? 1 : 0;
        close += *close == '"' ? 1 : 0;
    }
    const char* end = dialect_.separator == blanks ? close + 1 : skipBlanks(close + 1);
    // A comment may follow, and so may the marks that closeRow() takes from a column's line.
    const bool endsLine = (*end == '#' && isBlank(*(end - 1)) && dialect_.hasComments) ||
                          (*end == ']' && dialect_.hasBrackets) ||
                          ((*end == ',' || *end == ';') && isLineEnd(end[1]) && !endsCell(*end));
    if (!endsCell(*end) && !endsLine) {
        row_.quotes = lineEnds > 0 ? Row::Quotes::Stray : row_.quotes;
        return nullptr;
    }
    row_.cells.push_back(trim({at + 1, static_cast<std::size_t>(close - at - 1)}));
    row_.lineCount += lineEnds;
    while (endsLine && !isLineEnd(*end)) {
        ++end;
    }
    return end;
}

void Splitter::closeRow() {
    std::vector<std::string_view>& cells = row_.cells;
    if (std::exchange(hasHash_, false) && dialect_.hasComments && row_.kind == Row::Kind::Cells) {
        dropComment();
    }
    if (dialect_.hasBrackets) {
        dropBrackets();
    }
    // A spreadsheet writes separators for the empty columns beside the one in use.
    if (dialect_.separator == noSeparator && !row_.isQuoted(cells[0])) {
        cells[0] = cells[0].substr(0, cells[0].find_last_not_of(",;\t ") + 1);
    }
    // A file of tabs often has a row of numbers that was typed with spaces.
    if (dialect_.separator == '\t' && dialect_.width > 1 && cells.size() == 1) {
        Splitter spaced({row_.text.data(), row_.text.size() + 1}, {blanks, dialect_.hasComments});
        if (spaced.next() && spaced.row().cells.size() == dialect_.width &&
            std::ranges::all_of(spaced.row().cells, [](auto cell) { return isNumber(cell); })) {
            cells = spaced.row().cells;
        }
    }
    if (row_.kind == Row::Kind::Cells &&
        (cells[0].empty() || cells[0][0] == ',' || cells[0][0] == ';')) {
        const bool isEmptyValue = dialect_.width == 1 && row_.isQuoted(cells[0]);
        const bool isEmpty =
            row_.usedWidth() == 0 || row_.text.find_first_not_of(",;\t ") == nowhere;
        row_.kind = isEmpty && !isEmptyValue ? Row::Kind::Blank : Row::Kind::Cells;
    }
}

// A # after a blank starts a comment in a row that is too long without it. At the end of any other
// row, "12 #checked" and "Flat # checked" have one, but "Flat #2" is a cell.
void Splitter::dropComment() {
    std::vector<std::string_view>& cells = row_.cells;
    const bool isSpaced = dialect_.separator == blanks;
    const bool isLong = dialect_.width > 0 && cells.size() > dialect_.width;
    for (std::size_t i = isLong || isSpaced ? 0 : cells.size() - 1; i < cells.size(); ++i) {
        const std::string_view cell = cells[i];
        const bool isAtStart = i > 0 && cell.starts_with('#') && (isSpaced || isLong) &&
                               (*(cell.data() - 1) == ' ' || *(cell.data() - 1) == '\t');
        const std::size_t mark = isAtStart ? 0 : std::min(cell.find(" #"), cell.find("\t#")) + 1;
        if ((!isAtStart && mark == 0) || row_.isQuoted(cell) || isSheetError(cell.substr(mark))) {
            continue;
        }
        const std::string_view before = trim(cell.substr(0, mark));
        const bool standsApart = mark + 1 == cell.size() || cell[mark + 1] == ' ';
        const bool followsNumber =
            isAtStart ? dialect_.width == 0 && isNumber(cells[i - 1]) : isNumber(before);
        if (standsApart || followsNumber || (isLong && i + (isAtStart ? 0 : 1) >= dialect_.width)) {
            row_.isCut = !isAtStart && !followsNumber && !isMissing(before);
            cells[i] = before;
            cells.resize(isAtStart ? i : i + 1);
            return;
        }
    }
}

void Splitter::dropBrackets() {
    std::vector<std::string_view>& cells = row_.cells;
    cells.front() = trim(cells.front().substr(cells.front().starts_with('[') ? 1 : 0));
    cells.back() = trim(cells.back().substr(0, cells.back().size() - cells.back().ends_with(']')));
    if (cells.front().size() > 1 && cells.front().front() == cells.front().back() &&
        (cells.front().front() == '"' || cells.front().front() == '\'')) {
        cells.front() = cells.front().substr(1, cells.front().size() - 2);
    }
    if (dialect_.separator == blanks && row_.usedWidth() > 0) {
        std::erase(cells, "");
    }
}

} // namespace GpuLab::Files
