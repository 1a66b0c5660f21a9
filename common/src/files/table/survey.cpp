#include "survey.h"

#include <algorithm>
#include <span>
#include <string>

#include "../cell.h"

namespace GpuLab::Files {
namespace {

bool hasNumericWord(std::string_view cell) {
    for (std::size_t begin = 0; begin < cell.size();) {
        const std::size_t end = std::min(cell.find(' ', begin), cell.size());
        if (isNumber(cell.substr(begin, end - begin))) {
            return true;
        }
        begin = end + 1;
    }
    return false;
}

bool isMark(std::string_view cell) {
    return cell.find_first_not_of("-=?*._") == std::string_view::npos;
}

} // namespace

Survey::Survey(const Sample& sample) : sample_(sample), hasData_(sample.width) {
    std::vector<std::ptrdiff_t> votes(sample.width);
    for (const SampleRow& row : sample.rows) {
        if (!isFull(row) || row.count(CellKind::Value) == 0) {
            continue;
        }
        for (std::size_t i = 0; i < sample.width; ++i) {
            votes[i] += row.kinds[i] == CellKind::Value  ? 2
                        : row.kinds[i] == CellKind::Word ? -1
                                                         : 0;
            hasData_[i] = hasData_[i] || !row.record.cells[i].empty();
        }
    }
    for (std::size_t i = 0; i < sample.width; ++i) {
        if (votes[i] > 0) {
            valueColumns_.push_back(i);
        }
    }
    while (!hasData_.empty() && !hasData_.back()) {
        hasData_.pop_back();
    }
}

bool Survey::isText(std::size_t column, std::size_t firstRow) const {
    bool hasWords = false;
    for (const SampleRow& row : std::span(sample_.rows).subspan(firstRow)) {
        if (isFull(row) && row.kinds[column] != CellKind::Missing) {
            hasWords = true;
            if (row.kinds[column] == CellKind::Value || startsLikeValue(row.record.cells[column])) {
                return false;
            }
        }
    }
    return hasWords;
}

bool Survey::startsWithRowNames() const {
    const std::size_t solid = firstSolidRow();
    const auto rows = std::span(sample_.rows).subspan(solid);
    std::size_t next = rows.front().record.cells.front() == "0" ? 0 : 1;
    return isText(0, solid) || std::ranges::all_of(rows, [&](const SampleRow& row) {
               return !isFull(row) || row.record.cells.front() == std::to_string(next++);
           });
}

bool Survey::isFull(const SampleRow& row) const {
    return !row.record.isComment && row.kinds.size() == sample_.width;
}

Content Survey::contentOf(const SampleRow& row) const {
    Content content;
    for (const std::size_t i : valueColumns_) {
        if (i >= row.kinds.size() || row.kinds[i] == CellKind::Missing) {
            continue;
        }
        const std::string_view cell = row.record.cells[i];
        ++(row.kinds[i] == CellKind::Value                 ? content.values
           : isMark(cell)                                  ? content.marks
           : startsLikeValue(cell) || hasNumericWord(cell) ? content.spoiled
                                                           : content.words);
    }
    return content;
}

std::size_t Survey::firstSolidRow() const {
    const auto isSolid = [&](const SampleRow& row) {
        const Content content = contentOf(row);
        const bool fits = sample_.separator == blanks ? isFull(row) : !row.record.isComment;
        return fits && content.words == 0 &&
               content.values >= std::clamp<std::size_t>(valueColumns_.size(), 1, 2);
    };
    auto row = std::ranges::find_if(sample_.rows, isSolid);
    if (row == sample_.rows.end()) {
        row = std::ranges::find_if(sample_.rows, [&](const SampleRow& some) {
            return isFull(some) && some.count(CellKind::Value) > 0;
        });
    }
    return static_cast<std::size_t>(row - sample_.rows.begin());
}

} // namespace GpuLab::Files
