#include "source.h"

#include <algorithm>

#include "../cell.h"

namespace GpuLab::Files {

std::string_view Cursor::peekLine() const {
    return trim({at_, static_cast<std::size_t>(std::find_if(at_, end_, isLineEnd) - at_)});
}

void Cursor::skipToData() {
    const auto holdsNothing = [](std::string_view line) { return line.empty() || isComment(line); };
    while (!atEnd() && (*at_ < '0' || *at_ == '`') && holdsNothing(peekLine())) {
        skipLine();
    }
}

void Cursor::take(Dialect dialect, Record& record) {
    splitRecord(rest(), dialect, record);
    if (record.quotes != Record::Quotes::Closed) {
        refuse("a quote is not closed; the file may be cut short");
    }
    at_ += record.text.size();
    line_ += record.lineCount;
}

std::string_view Cursor::word() {
    peek();
    const char* const begin = at_;
    while (*at_ != ' ' && *at_ != '\t' && !isLineEnd(*at_)) {
        ++at_;
    }
    return {begin, static_cast<std::size_t>(at_ - begin)};
}

std::uint64_t Cursor::number(const char* what) {
    peek();
    std::uint64_t value = 0;
    const char* const stop = readDigits(at_, value);
    if (stop == at_ || (*stop != ' ' && *stop != '\t' && !isLineEnd(*stop))) {
        const std::string_view found = word();
        refuse(std::string("expected ") + what + ", and found " +
               (found.empty() ? "the end of the line" : quote(found)));
    }
    at_ = stop;
    return value;
}

Vertex Cursor::vertex(std::size_t count) {
    const std::uint64_t id = number("a vertex");
    if (id < 1 || id > count) {
        refuse("vertex " + std::to_string(id) + " is out of range: the file declares 1 to " +
               std::to_string(count));
    }
    return static_cast<Vertex>(id - 1);
}

void Cursor::refuse(const std::string& cause) const {
    refuseLine(*name_, atEnd() && line_ > 1 ? line_ - 1 : line_, cause);
}

std::string Cursor::remark(const std::string& text) const {
    return *name_ + ":" + std::to_string(line_) + ": " + text;
}

VertexIds declareVertices(const Cursor& cursor, std::uint64_t count, std::int64_t first) {
    if (count > maxVertices) {
        cursor.refuse(std::to_string(count) + " vertices are more than the limit of 2^32 - 1");
    }
    detail::requireHostMemory(2 * sizeof(Vertex) * count,
                              cursor.remark("a graph of " + std::to_string(count) + " vertices"));
    return {count, first};
}

namespace {

std::vector<Opening::Row> firstRows(Cursor cursor, Dialect dialect) {

    std::vector<Opening::Row> rows;
    Record record;
    for (cursor.skipToData(); !cursor.atEnd() && rows.size() < Opening::mostRows;
         cursor.skipToData()) {
        const Cursor start = cursor;
        splitRecord(cursor.rest(), dialect, record);
        for (std::size_t line = 0; line < record.lineCount; ++line) {
            cursor.skipLine();
        }
        record.cells.resize(record.usedWidth());
        if (!record.cells.empty()) {
            rows.push_back({start, record.cells});
        }
    }
    return rows;
}

} // namespace

// The separator that gives the most rows two numbers first, or else that splits the most rows. A
// tie goes to the earlier: names and weights may hold commas and spaces.
Opening openingOf(Cursor cursor) {
    const auto isWhole = [](std::string_view cell) {
        return !cell.empty() && std::ranges::all_of(cell, isDigit);
    };
    Opening best;
    std::optional<std::pair<std::size_t, std::size_t>> bestScore;
    for (const char separator : {'\t', ';', ',', '|', blanks}) {
        const Dialect dialect{separator};
        std::vector<Opening::Row> rows = firstRows(cursor, dialect);
        std::size_t numeric = 0;
        std::size_t split = 0;
        for (const auto& [start, cells] : rows) {
            numeric += cells.size() > 1 && isWhole(cells[0]) && isWhole(cells[1]) ? 1 : 0;
            split += cells.size() > 1 ? 1 : 0;
        }
        // Titles and notes have spaces too, so most of the rows count as all.
        const std::pair score{2 * numeric > rows.size() ? numeric : 0,
                              2 * split > rows.size() ? SIZE_MAX : split};
        if (!bestScore || score > *bestScore) {
            best = {dialect, std::move(rows)};
            bestScore = score;
        }
    }
    return best;
}

} // namespace GpuLab::Files
