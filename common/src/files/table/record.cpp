#include "record.h"

#include <algorithm>

#include "../cell.h"
#include "text_window.h"

namespace GpuLab::Files {
namespace {

class Splitter {
public:
    Splitter(std::string_view lines, Dialect dialect, Record& record)
        : lines_(lines), separator_(dialect.separator), hasComments_(dialect.hasComments),
          record_(record) {}

    // With `stopAtComment`, a # after a blank and outside quotes ends the cells.
    void split(bool stopAtComment) {
        record_.cells.clear();
        record_.lineCount = 1;
        record_.quotes = Record::Quotes::Closed;
        skipBlanks();
        record_.isComment = hasComments_ && isComment(lines_.substr(at_));
        if (record_.isComment) {
            at_ = lines_.find_first_not_of("#%/`", at_);
        }
        const auto atComment = [&] {
            return stopAtComment && lines_[at_] == '#' && at_ > 0 && isBlank(lines_[at_ - 1]);
        };
        for (bool more = true; more; at_ += more ? 1 : 0) {
            skipBlanks();
            if (separator_ == blanks && (isLineEnd(lines_[at_]) || atComment())) {
                break;
            }
            if (lines_[at_] != '"' || !takeQuoted()) {
                const std::size_t begin = at_;
                while (!endsCell(lines_[at_]) && !atComment()) {
                    ++at_;
                }
                record_.cells.push_back(trim(lines_.substr(begin, at_ - begin)));
            }
            more = !isLineEnd(lines_[at_]) && !atComment();
        }
        at_ = lines_.find_first_of("\r\n", at_);
        record_.text = lines_.substr(0, at_ + (lines_.substr(at_, 2) == "\r\n" ? 2 : 1));
    }

private:
    bool isBlank(char character) const {
        return character == ' ' || (character == '\t' && separator_ != '\t');
    }

    bool endsCell(char character) const {
        return isLineEnd(character) ||
               (separator_ == blanks ? isBlank(character) : character == separator_);
    }

    void skipBlanks() {
        while (isBlank(lines_[at_])) {
            ++at_;
        }
    }

    // False if the quote does not enclose a cell, as in `"5" disk`; it is then ordinary text.
    bool takeQuoted() {
        std::size_t close = lines_.find('"', at_ + 1);
        while (close != nowhere && lines_[close + 1] == '"') {
            close = lines_.find('"', close + 2);
        }
        if (close == nowhere) {
            record_.quotes = record_.isComment ? record_.quotes : Record::Quotes::Open;
            return false;
        }
        const std::string_view cell = lines_.substr(at_ + 1, close - at_ - 1);
        std::size_t lineEnds = 0;
        for (std::size_t i = 0; i < cell.size(); ++i) {
            lineEnds += isLineEnd(cell[i]) && cell.substr(i, 2) != "\r\n" ? 1 : 0;
        }
        std::size_t after = close + 1;
        while (separator_ != blanks && isBlank(lines_[after])) {
            ++after;
        }
        if (lineEnds > 0 && record_.isComment) {
            return false;
        }
        if (!endsCell(lines_[after])) {
            record_.quotes = lineEnds > 0 ? Record::Quotes::Stray : record_.quotes;
            return false;
        }
        record_.cells.push_back(trim(cell));
        record_.lineCount += lineEnds;
        at_ = after;
        return true;
    }

    std::string_view lines_;
    char separator_;
    bool hasComments_;
    Record& record_;
    std::size_t at_ = 0;
};

} // namespace

std::size_t Record::usedWidth() const {
    const auto last =
        std::find_if_not(cells.rbegin(), cells.rend(), [](auto cell) { return cell.empty(); });
    return static_cast<std::size_t>(cells.rend() - last);
}

void splitRecord(std::string_view lines, Dialect dialect, Record& record) {
    Splitter(lines, dialect, record).split(false);
}

void splitDataRecord(std::string_view lines, Dialect dialect, std::size_t width, Record& record) {
    splitRecord(lines, dialect, record);
    if (!dialect.hasComments || record.isComment || record.text.find('#') == nowhere) {
        return;
    }
    if (record.cells.size() != width) {
        Splitter(lines, dialect, record).split(true);
        return;
    }
    // "Flat #2" is a cell, but "12 #checked" and "Flat # checked" end in comments.
    std::string_view& last = record.cells.back();
    const std::size_t mark = last.find(" #");
    if (mark != nowhere && *(last.data() + last.size()) != '"' &&
        (last.substr(mark + 2).starts_with(' ') || isNumber(unquote(last.substr(0, mark))))) {
        last = unquote(last.substr(0, mark));
    }
}

} // namespace GpuLab::Files
