// Step 3c: which rows are the header, and what they name.
//
// The columns that mostly hold values tell data from what is above it. The first row with values in
// them is data for certain; the header is the last row of words above that; and every row below the
// header is read as data, so that a spoiled first row is an error and not a second header. Where
// there are no values, only a header's own words give it away.
#include "layout.h"

namespace GpuLab::Files {
namespace {

using Ends = std::optional<std::pair<std::size_t, std::size_t>>;

bool countsUp(std::span<const std::string_view> cells) {
    return std::ranges::adjacent_find(cells, [](std::string_view cell, std::string_view next) {
               const std::optional<std::int64_t> number = integerId(next);
               return !(number > 0) || integerId(cell) != *number - 1;
           }) == cells.end();
}

class HeaderFinder : public Shape {
public:
    using Shape::Shape;

    // The header's rows, from the first to past the last. Without one, both are the first of data.
    std::pair<std::size_t, std::size_t> findHeader() const {
        const std::optional<std::size_t> named = rowThatNamesEnds();
        const std::optional<std::size_t> header = named ? named : rowAboveValues();
        if (!header) {
            const std::size_t data = firstRowWithoutHeader();
            return {data, headsNames(data) ? data + 1 : data};
        }
        std::size_t top = *header;
        while (!named && !isColumn() && top > 0 && isHeaderRow(top - 1) &&
               namesOf(rows_[top - 1])) {
            --top;
        }
        const auto ends = namedEnds(namesOf(rows_[top]).value_or(Names{}));
        std::size_t data = top + 1;
        // Below a row that names groups of columns, a fuller one names each.
        data +=
            top < *header && !ends && rows_[data].filledCount() > rows_[top].filledCount() ? 1 : 0;
        while (data < rows_.size() && (data <= *header || isUnitsRow(data, ends.has_value())) &&
               !mayBeEdge(rows_[data], ends)) {
            ++data;
        }
        return {top, data};
    }

private:
    // Whether a word among the row's first two cells comes again below, as a vertex may.
    bool recurs(const SampleRow& row) const {
        const auto comesAgain = [&](std::string_view cell) {
            return !isMissing(cell) && !isNumber(cell) &&
                   std::any_of(&row, rows_.data() + rows_.size(), [&](const SampleRow& other) {
                       return !other.isFiller() && other.cells != row.cells &&
                              other.cells.size() > 1 &&
                              (other.cells[0] == cell || other.cells[1] == cell);
                   });
        };
        return isGraph_ && (comesAgain(row.cellAt(0)) || comesAgain(row.cellAt(1)));
    }

    // Such a row is the header whatever follows it, unless data comes before it.
    std::optional<std::size_t> rowThatNamesEnds() const {
        constexpr std::size_t mostAbove = 20;
        for (std::size_t i = 0, above = 0; i < rows_.size() && above < mostAbove; ++i) {
            const SampleRow& row = rows_[i];
            if (row.isFiller()) {
                continue;
            }
            const bool fitsNext =
                i + 1 < rows_.size() && !rows_[i + 1].isFiller() &&
                (isFull(rows_[i + 1]) || rows_[i + 1].cells.size() == row.cells.size());
            const bool fits = row.cells.size() < usedWidth_
                                  ? fitsNext
                                  : !isSpaced() || namesOf(row) || above == 0;
            if (fits && row.count(CellKind::Value) == 0 && namedEnds(row.cells)) {
                return i;
            }
            if (valueColumns_.empty() ? row.usedWidth() > 1 && recurs(row) : i >= solid_) {
                break;
            }
            ++above;
        }
        return std::nullopt;
    }

    bool isHeaderRow(std::size_t index) const {
        const SampleRow& row = rows_[index];
        const Content content = contentOf(row);
        const bool standsApart = index > 0 && rows_[index - 1].isFiller() &&
                                 !(isColumn() && startsLikeValue(row.cells[0]));
        return !row.isFiller() && content.values == 0 &&
               (content.words > 0 || (content.spoiled > 0 && standsApart));
    }

    // Such as "s,kg", ",[m]" or a rule of dashes.
    bool isUnitsRow(std::size_t index, bool areEndsNamed) const {
        const SampleRow& row = rows_[index];
        const Content content = contentOf(row);
        const bool hasUnits = valueColumns_.empty()
                                  ? areEndsNamed && row.cells.size() > 2 && row.cells[0].empty() &&
                                        row.cells[1].empty() && row.count(CellKind::Value) == 0
                                  : index < solid_ && content.words + content.marks > 0;
        return !row.isFiller() &&
               (isMadeOf(row.text, "-=+:| \t") ||
                (hasUnits && content.values == 0 && row.cells.size() >= valueWidth()));
    }

    // Two names where the ends would be are an edge, even if its weight is a word.
    bool mayBeEdge(const SampleRow& row, const Ends& named) const {
        const auto ends = named.value_or(Ends::value_type(0, 1));
        const auto isName = [&](std::size_t column) {
            return !isMark(row.cellAt(column)) && row.cells[column].find_first_of("([:") != 0;
        };
        const bool areText = std::ranges::none_of(
            valueColumns_, [&](std::size_t i) { return i == ends.first || i == ends.second; });
        return isName(ends.first) && isName(ends.second) &&
               (areText ? named || contentOf(row).words <= 1
                        : named && row.cells[ends.first] != row.cells[ends.second]);
    }

    // ",0,1" from pandas, or "country,2019,2020".
    bool isNumberedHeader(std::size_t index) const {
        if (index + 1 >= rows_.size() || rows_[index].cells.size() < 3) {
            return false;
        }
        const SampleRow& row = rows_[index];
        const SampleRow& below = rows_[index + 1];
        const auto isYear = [](std::string_view cell) {
            return leadingInteger(cell) >= 1900 && leadingInteger(cell) <= 2100;
        };
        const bool isIndex = row.cells[0].empty() && row.cells[1] == "0" && !below.cells[0].empty();
        const bool areYears =
            row.kinds[0] != CellKind::Value && isYear(row.cells[1]) && !isYear(below.cellAt(1));
        return (isIndex || areYears) && countsUp(std::span(row.cells).subspan(1));
    }

    std::optional<std::size_t> rowAboveValues() const {
        for (std::size_t index = solid_; index-- > 0;) {
            const SampleRow& row = rows_[index];
            if (isGraph_ && !row.isFiller() && row.cells.size() == 1 && row.text.ends_with(':')) {
                break; // "data:" closes a preamble.
            }
            if (!isHeaderRow(index) || (row.filledCount() < 2 && !isColumn())) {
                continue;
            }
            // Words that do not fit the table, or that stand apart and are too few, are a title.
            const std::optional<Names> names = namesOf(row);
            const bool isEdge = !isColumn() && index + 1 == solid_ &&
                                (usedWidth_ == 2 || contentOf(row).words == 1) && recurs(row);
            if (names && !isEdge &&
                (names->size() >= usedWidth_ || index + 1 == rows_.size() ||
                 !rows_[index + 1].isFiller())) {
                return index;
            }
            break;
        }
        if (isNumberedHeader(solid_)) {
            return solid_;
        }
        // With no plain header, a row such as "time,1,2", "Sensor 1,Sensor 2" or ",a,b" is one.
        std::size_t index = solid_;
        while (index > 0 && rows_[index - 1].isFiller()) {
            --index;
        }
        if (index == 0 || !isFull(rows_[index - 1])) {
            return std::nullopt;
        }
        const SampleRow& row = rows_[--index];
        const Content content = contentOf(row);
        const bool isTitle = row.usedWidth() == 1 && usedWidth_ > 1;
        const bool allNamed = content.values == 0 && (content.spoiled > 0 || headsIndex(row)) &&
                              std::ranges::none_of(row.cells, startsLikeValue);
        return !isTitle && (allNamed || (content.words > 0 && !recurs(row))) ? std::optional(index)
                                                                             : std::nullopt;
    }

    // An empty corner, and then words.
    static bool headsIndex(const SampleRow& row) {
        return row.cells.size() > 2 && row.cells[0].empty() &&
               row.count(CellKind::Word) + 1 == row.cells.size();
    }

    // Whatever its length, it starts as the data does. A blank line below words makes them a title.
    bool startsLikeEdge(std::size_t index) const {
        const SampleRow& row = rows_[index];
        return isGraph_ && solid_ < rows_.size() && rows_[solid_].kinds.size() > 1 &&
               !isFull(row) &&
               std::equal(row.kinds.begin(), row.kinds.begin() + 2, rows_[solid_].kinds.begin()) &&
               (row.kinds[0] == CellKind::Value || rows_[index + 1].kind != Row::Kind::Blank);
    }

    // Rows with a gap or a spoiled value are data too.
    std::size_t firstRowWithoutHeader() const {
        std::size_t first = solid_;
        for (std::size_t index = solid_; index-- > 0;) {
            const SampleRow& row = rows_[index];
            if (row.isFiller()) {
                continue;
            }
            const Content content = contentOf(row);
            const bool isAllValues = row.cells.size() >= 2 && row.count(CellKind::Word) == 0;
            const bool isTitle = row.usedWidth() == 1 && usedWidth_ > 1 && content.values == 0;
            const bool isEdge = row.usedWidth() > 1 &&
                                (valueColumns_.empty() || recurs(row) || startsLikeEdge(index));
            const bool isRule = content.marks == row.cells.size() && !isColumn();
            if (isRule ||
                (!isAllValues && !isEdge && (!isFull(row) || isTitle || content.words > 0))) {
                break;
            }
            first = index;
        }
        // Above names, a title that a spreadsheet has padded looks like a full row.
        while (valueColumns_.empty() && first + 1 < rows_.size() &&
               (rows_[first].isFiller() || rows_[first].usedWidth() == 1)) {
            ++first;
        }
        return first;
    }

    // Such as "u,v" or "gene1,gene2", unless the vertices below have names of that kind.
    bool headsNames(std::size_t index) const {
        if (index + 1 >= rows_.size() || rows_[index].cells.size() < 2) {
            return false;
        }
        const SampleRow& row = rows_[index];
        const std::string first = foldName(row.cells[0]);
        const std::string second = foldName(row.cells[1]);
        if (first.empty() || first.size() != second.size() || row.count(CellKind::Value) > 0) {
            return valueColumns_.empty() && headsIndex(row);
        }
        const std::string stem = first.substr(0, first.size() - 1);
        const std::string endings{first.back(), second.back()};
        const std::string next = foldName(rows_[index + 1].cells[0]);
        const bool isLikeNext = stem.empty() ? next.size() == 1 : next.starts_with(stem);
        return second.starts_with(stem) && !isLikeNext && !recurs(row) &&
               (endings == "12" || endings == "ab" || endings == "uv" || endings == "ij");
    }
};

// Of several header rows, the first of the fullest gives the names. Returns that one.
const SampleRow& nameColumns(Layout& layout, const Shape& finder, std::span<const SampleRow> rows) {
    const SampleRow* chosen = rows.data();
    for (const SampleRow& row : rows) {
        chosen = row.filledCount() > chosen->filledCount() && finder.namesOf(row) ? &row : chosen;
    }
    Names names = finder.namesOf(*chosen).value_or(chosen->cells);
    while (names.size() > finder.usedWidth() && names.back().empty()) {
        names.pop_back();
    }
    layout.columns.resize(names.size());
    for (std::size_t column = 0; column < names.size(); ++column) {
        layout.columns[column].name = unescape(names[column]);
    }
    for (const SampleRow& row : rows) {
        const Names others = finder.namesOf(row).value_or(Names{});
        for (std::size_t column = 0; column < std::min(others.size(), names.size()); ++column) {
            layout.columns[column].otherNames.push_back(unescape(others[column]));
        }
    }
    return *chosen;
}

// "# x y", as numpy.savetxt writes it.
const SampleRow* commentThatNames(std::span<const SampleRow> above, std::size_t width) {
    for (auto row = above.rbegin(); width > 1 && row != above.rend() && row->isFiller(); ++row) {
        if (row->usedWidth() == width && row->count(CellKind::Value) == 0) {
            return &*row;
        }
    }
    return nullptr;
}

} // namespace

const SampleRow* findHeader(Layout& layout, std::optional<std::size_t> givenLine, Purpose purpose) {
    const std::span<const SampleRow> rows = layout.sample.rows;
    const HeaderFinder finder(layout.sample, purpose);
    const auto [top, data] = givenLine
                                 ? std::pair<std::size_t, std::size_t>(0, givenLine > 0U ? 1 : 0)
                                 : finder.findHeader();
    layout.above = rows.first(data);
    layout.dataLine = data > top || (data == rows.size() && data > 0)
                          ? rows[data - 1].line + rows[data - 1].lineCount
                      : data < rows.size() ? rows[data].line
                                           : 1;
    layout.headerLine = data > top ? rows[top].line : layout.dataLine;
    layout.usedWidth = finder.usedWidth();
    layout.valueWidth = finder.valueWidth();
    layout.columns.resize(finder.usedWidth());
    if (data > top && rows[top].kind != Row::Kind::Blank) {
        return &nameColumns(layout, finder, rows.subspan(top, data - top));
    }
    const SampleRow* comment = commentThatNames(layout.above, finder.usedWidth());
    layout.isNamedByComment = comment != nullptr && !givenLine;
    return layout.isNamedByComment ? &nameColumns(layout, finder, {comment, 1}) : nullptr;
}

} // namespace GpuLab::Files
