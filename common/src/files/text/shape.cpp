#include "shape.h"

namespace GpuLab::Files {

bool isMark(std::string_view cell) {
    return isMadeOf(cell, "-=?*._");
}

bool startsWithCount(std::span<const SampleRow* const> rows) {
    std::int64_t next = !rows.empty() && rows[0]->cells[0] == "1" ? 1 : 0;
    return std::ranges::all_of(rows, [&](auto* row) { return integerId(row->cells[0]) == next++; });
}

Shape::Shape(const Sample& sample, Purpose purpose)
    : sample_(sample), rows_(sample.rows), isGraph_(purpose == Purpose::Graph) {
    findValueColumns();
    findSolidRow();
    for (std::size_t i = 0; i < rows_.size(); ++i) {
        if (isFull(rows_[i]) && (i >= solid_ || rows_[i].count(CellKind::Value) > 0)) {
            usedWidth_ = std::max(usedWidth_, rows_[i].usedWidth());
        }
        if (isFull(rows_[i]) && i >= solid_) {
            fullRows_.push_back(&rows_[i]);
        }
    }
}

std::optional<Names> Shape::namesOf(const SampleRow& row) const {
    Names names = row.cells;
    if (isSpaced() && names.size() == usedWidth_ + 1 && names.front().ends_with(':')) {
        names.erase(names.begin());
    }
    if (names.size() + 1 == usedWidth_ && leavesOutRowNames(row)) {
        names.emplace(names.begin());
    }
    const bool fits = isSpaced() ? names.size() == usedWidth_ : names.size() >= 2;
    return fits || isColumn() ? std::optional(names) : std::nullopt;
}

// A vertex's name may be a number by chance, so a graph's rows of words all count against.
void Shape::findValueColumns() {
    std::vector<std::size_t> values(sample_.width);
    std::vector<std::size_t> words(sample_.width);
    for (const SampleRow& row : rows_) {
        const bool counts = isFull(row) && (isGraph_ || row.count(CellKind::Value) > 0);
        for (std::size_t i = 0; counts && i < sample_.width; ++i) {
            values[i] += row.kinds[i] == CellKind::Value ? 1 : 0;
            words[i] += row.kinds[i] == CellKind::Word && !isMark(row.cells[i]) ? 1 : 0;
        }
    }
    for (std::size_t i = 0; i < sample_.width; ++i) {
        if (isColumn() || (isGraph_ ? values[i] > 0 && values[i] + 2 >= 2 * words[i]
                                    : 2 * values[i] > words[i])) {
            valueColumns_.push_back(i);
        }
    }
}

Content Shape::contentOf(const SampleRow& row) const {
    Content content;
    for (const std::size_t i : valueColumns_) {
        if (i < row.cells.size() && row.kinds[i] != CellKind::Missing) {
            const std::string_view cell = row.cells[i];
            ++(row.kinds[i] == CellKind::Value              ? content.values
               : isMark(cell)                               ? content.marks
               : startsLikeValue(cell) || holdsNumber(cell) ? content.spoiled
                                                            : content.words);
        }
    }
    return content;
}

void Shape::findSolidRow() {
    auto row = std::ranges::find_if(rows_, [&](const SampleRow& some) {
        const Content content = contentOf(some);
        const std::size_t needed = isColumn() && some.kinds[0] == CellKind::Missing
                                       ? 0
                                       : std::min<std::size_t>(valueColumns_.size(), 2);
        const bool fits = isSpaced() || needed == 0 ? isFull(some) : !some.isFiller();
        return fits && content.words == 0 && content.values >= needed;
    });
    if (row == rows_.end()) {
        row = std::ranges::find_if(rows_, [&](const SampleRow& some) {
            return isFull(some) && some.count(CellKind::Value) > 0;
        });
    }
    solid_ = static_cast<std::size_t>(row - rows_.begin());
}

// Of a header that is one cell short: R and pandas write no name over the row names. Among
// commas, though, the extra cell is more likely half of a number, and after "from to" a weight.
bool Shape::leavesOutRowNames(const SampleRow& row) const {
    const bool namesEnds = namedEnds(row.cells).has_value();
    if (row.text.starts_with('"')) { // R quotes them too, but two words are an edge's ends.
        return !namesEnds || std::ranges::all_of(rows_, [&](const SampleRow& some) {
            return !isFull(some) ||
                   (some.isQuoted(some.cells[0]) &&
                    (some.kinds[0] != CellKind::Word || some.kinds[1] != CellKind::Word));
        });
    }
    return (isSpaced() || sample_.dialect.separator == '\t') && row.cells.size() >= 2 &&
           (startsWithCount(fullRows_) || (!valueColumns_.empty() && sample_.isText(0, solid_))) &&
           (!namesEnds || row.text.starts_with(' ') || valueWidth() < usedWidth_);
}

} // namespace GpuLab::Files
