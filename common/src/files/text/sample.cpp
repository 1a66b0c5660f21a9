// Each separator in turn splits the first rows, and each row scores by how much it then looks like
// data. The best total for one width wins.
#include "sample.h"

#include <map>

#include "date.h"

namespace GpuLab::Files {
namespace {

// The scores of a row.
constexpr std::size_t ofNumbers = 32;
constexpr std::size_t ofWeightedEdge = 24;
constexpr std::size_t ofOneValue = 16;
constexpr std::size_t ofSpacedValue = 8; // Any sentence splits at its blanks, so they count less.
constexpr std::size_t ofNames = 4;
constexpr std::size_t ofMixedNames = 2;
constexpr std::size_t ofSentence = 1;
constexpr std::size_t ofNamedEnds = 64;

constexpr std::size_t cellsScored = 64;

CellKind kindOf(std::string_view cell, char separator) {
    if (isMissing(cell)) {
        return CellKind::Missing;
    }
    return isNumber(cell, separator) ||
                   (separator != noSeparator && (readDate(cell).any() || isTruth(cell)))
               ? CellKind::Value
               : CellKind::Word;
}

Sample splitSample(std::string_view text, Dialect dialect, std::size_t firstLine,
                   std::size_t cellsJudged) {
    Sample sample{dialect};
    std::vector<SampleRow>& rows = sample.rows;
    for (Splitter splitter(text, dialect); rows.size() < Sample::maxRows && splitter.next();) {
        if (splitter.row().line + 1 < firstLine) {
            continue;
        }
        SampleRow row{splitter.row()};
        ++row.line;
        for (std::size_t i = 0; i < std::min(row.cells.size(), cellsJudged); ++i) {
            row.kinds.push_back(kindOf(row.cells[i], dialect.separator));
        }
        // However many comments and blank lines there are, only the last of a run can matter.
        if (rows.size() > Sample::maxRows / 2 && row.isFiller() && rows.back().isFiller()) {
            rows.pop_back();
        }
        rows.push_back(std::move(row));
    }
    return sample;
}

bool isMadeOfNumbers(std::string_view text) {
    return isMadeOf(text, ",;\t| []0123456789.+-eE") && std::ranges::any_of(text, isDigit);
}

// `5;2`, `5 2`, `5 "a` or `(5`: what is left of a cell when the separator is the wrong one.
bool isTorn(std::string_view word) {
    const std::size_t cut = word.find_first_of(",;\t| ");
    const std::string_view rest = trim(word.substr(cut + 1));
    const bool followsDigit = cut != nowhere && cut > 0 && isDigit(word[cut - 1]);
    return (followsDigit && rest.starts_with('"')) || word.starts_with('"') ||
           (followsDigit &&
            isMadeOfNumbers(word.substr(0, word.find(' ', word.size() - rest.size())))) ||
           std::ranges::count(word, '(') + std::ranges::count(word, '{') >
               std::ranges::count(word, ')') + std::ranges::count(word, '}');
}

std::size_t scoreOf(const SampleRow& row, char separator) {
    if (row.isFiller() || row.cells.size() < 2) {
        return 0;
    }
    bool torn = false;
    bool valuesMeet = false;
    std::size_t firstMixed = nowhere; // A word that holds another separator.
    for (std::size_t i = row.kinds.size(); i-- > 0;) {
        const std::string_view cell = row.cells[i];
        if (row.kinds[i] == CellKind::Word && !row.isQuoted(cell)) {
            const bool isBracketed = cell.ends_with(')') || cell.ends_with('}');
            torn |= isTorn(cell);
            firstMixed = !isBracketed && cell.find_first_of(",;|\t") != nowhere ? i : firstMixed;
        }
        valuesMeet |=
            i > 0 && row.kinds[i] == CellKind::Value && row.kinds[i - 1] == CellKind::Value;
    }
    const std::size_t values = row.count(CellKind::Value);
    const bool areNumbers = values > 0 && values + row.count(CellKind::Missing) >= 2 && !torn;
    if (separator != blanks) {
        return areNumbers                    ? ofNumbers
               : values > 0 && torn          ? ofSpacedValue
               : values > 0                  ? ofOneValue - (firstMixed < 2 ? ofNames : 0)
               : torn || row.usedWidth() < 2 ? 0
               : firstMixed < 2              ? ofMixedNames
                                             : ofNames;
    }
    if (row.kinds[0] == CellKind::Value && row.kinds[1] == CellKind::Value && !torn) {
        return ofNumbers;
    }
    if (row.text.find('\t') != nowhere && row.count(CellKind::Word) > 0) {
        return ofSentence;
    }
    if (areNumbers && (valuesMeet || firstMixed == nowhere)) {
        return ofNumbers;
    }
    const bool isWeighted =
        row.cells.size() == 3 && (row.kinds[2] == CellKind::Value || row.cells[2].starts_with('{'));
    return firstMixed != nowhere ? ofSentence
           : isWeighted          ? ofWeightedEdge
           : values > 0          ? ofSpacedValue
                                 : ofSentence;
}

// Sets the sample's width too.
std::size_t scoreOf(Sample& sample) {
    const char separator = sample.dialect.separator;
    std::map<std::size_t, std::size_t> scoreByWidth;
    for (const SampleRow& row : sample.rows) {
        scoreByWidth[row.cells.size()] += scoreOf(row, separator);
    }
    std::size_t best = 0;
    for (const auto& [width, score] : scoreByWidth) {
        sample.width = score > best ? width : sample.width;
        best = std::max(best, score);
    }
    // A row of as many words is likely the header, and speaks for this separator.
    const auto isFull = [&](const SampleRow& row) { return row.cells.size() == sample.width; };
    const auto header = std::ranges::find_if(sample.rows, [&](const SampleRow& row) {
        return isFull(row) && scoreOf(row, separator) > 0 && row.count(CellKind::Value) == 0 &&
               !std::ranges::all_of(row.cells, startsLikeValue);
    });
    if (header == sample.rows.end()) {
        return best;
    }
    const bool headsValues = std::any_of(header, sample.rows.end(), [&](const SampleRow& row) {
        return isFull(row) && row.count(CellKind::Value) > 0;
    });
    const bool isClean = separator != blanks || header->text.find_first_of("\t,;|") == nowhere;
    return best * (headsValues && separator != blanks ? 3 : 1) +
           (isClean && namedEnds(header->cells) ? ofNamedEnds : 0);
}

// Whether most lines are one number each. A comma is part of one only if --decimal says so, or
// under a header of one name.
bool isOneColumn(const Sample& lines, DecimalMark mark) {
    std::string_view header;
    std::size_t rows = 0;
    std::size_t numbers = 0;
    bool hasCommas = false;
    for (const SampleRow& row : lines.rows) {
        const bool isNumeric = row.kinds[0] == CellKind::Value || isMadeOfNumbers(row.text);
        if (row.isFiller() || (row.kinds[0] == CellKind::Missing)) {
            continue;
        }
        if (rows == 0 && !isNumeric) {
            header = row.isQuoted(row.cells[0]) ? "name" : row.text;
            continue;
        }
        ++rows;
        if (row.kinds[0] == CellKind::Value) {
            ++numbers;
            hasCommas |= row.cells[0].find(',') != nowhere && !row.isQuoted(row.cells[0]);
        }
    }
    const std::size_t comma = header.find(',');
    const bool isOneName = comma == nowhere || header.substr(comma, 2) == ", ";
    const bool takesCommas =
        mark == DecimalMark::Comma ? isOneName : !header.empty() && comma == nowhere && rows > 1;
    const std::string_view names = header.substr(0, header.find_last_not_of(";\t ") + 1);
    return trim(names).find_first_of(";\t") == nowhere && numbers > 0 && 2 * numbers >= rows &&
           (!hasCommas || takesCommas);
}

// Whether some line opens a printed list, as "[3, 1" and "[" do, and "[m],[kg]" and "[1] 3" do not.
bool opensBrackets(const Sample& lines) {
    return std::ranges::any_of(lines.rows, [](const SampleRow& row) {
        const std::string_view text = trim(row.text);
        const std::size_t close = text.find(']');
        return text.starts_with('[') && (close == nowhere || close + 1 == text.size()) &&
               (text.size() <= 2 || std::ranges::any_of(text, isDigit));
    });
}

// Excel's first line "sep=;" names the separator.
std::optional<char> declaredSeparator(std::string_view text) {
    text.remove_prefix(text.starts_with('"') ? 1 : 0);
    const bool isDeclared = text.starts_with("sep=") && text.size() > 5 && text[4] > 0 &&
                            !isLineEnd(text[4]) && text[4] != '"' &&
                            (isLineEnd(text[5]) || text[5] == '"');
    return isDeclared ? std::optional(text[4]) : std::nullopt;
}

// In lower case, with just its letters and digits, and without the words that any end may have.
std::string stemOf(std::string_view cell) {
    std::string stem = foldName(cell);
    std::erase_if(stem, [](char c) { return !isDigit(c) && (c < 'a' || c > 'z'); });
    for (const std::string_view filler : {"node", "vertex", "name", "id"}) {
        if (const std::size_t at = stem.find(filler);
            at != nowhere && stem.size() > filler.size() + 1) {
            stem.erase(at, filler.size());
        }
    }
    return stem;
}

} // namespace

bool Sample::isText(std::size_t column, std::size_t firstRow) const {
    bool hasWords = false;
    for (const SampleRow& row : std::span(rows).subspan(firstRow)) {
        if (const std::string_view cell = row.cellAt(column); !row.isFiller() && !isMissing(cell)) {
            if ((row.kinds[column] == CellKind::Value && !isTruth(cell)) || startsLikeValue(cell)) {
                return false;
            }
            hasWords = true;
        }
    }
    return hasWords;
}

std::optional<std::pair<std::size_t, std::size_t>>
namedEnds(std::span<const std::string_view> cells) {
    constexpr std::pair<std::string_view, std::string_view> usual[]{
        {"source", "target"},      {"from", "to"},         {"src", "dst"},
        {"src", "dest"},           {"src", "tgt"},         {"src", "trg"},
        {"source", "destination"}, {"source", "dest"},     {"origin", "destination"},
        {"origin", "dest"},        {"start", "end"},       {"head", "tail"},
        {"parent", "child"},       {"sender", "receiver"}, {"sender", "recipient"},
        {"follower", "followee"},  {"user", "friend"}};
    std::vector<std::string> stems(std::min<std::size_t>(cells.size(), 256));
    std::ranges::transform(cells.first(stems.size()), stems.begin(), stemOf);
    for (const auto& [from, to] : usual) {
        // They may share an ending, as src_ip and dst_ip do, unless they are there without one too.
        for (const bool mayHaveEnding : {false, true}) {
            for (std::size_t first = 0; first < stems.size(); ++first) {
                const std::string& stem = stems[first];
                if (mayHaveEnding ? !stem.starts_with(from) || isDigit(stem.back())
                                  : stem != from) {
                    continue;
                }
                const auto second =
                    std::ranges::find(stems, std::string(to) + stem.substr(from.size()));
                if (second != stems.end()) {
                    return std::pair(first, static_cast<std::size_t>(second - stems.begin()));
                }
            }
        }
    }
    return std::nullopt;
}

Sample takeSample(std::string_view text, const TextOptions& options, Purpose purpose) {
    const std::optional<char> declared = declaredSeparator(text);
    // A spreadsheet names its separator also where it took each line of edges for one cell.
    const bool isIdle = declared && purpose == Purpose::Graph && text.find(*declared, 6) == nowhere;
    const std::optional<char> given = options.separator || isIdle ? options.separator : declared;
    const std::size_t firstLine =
        std::max<std::size_t>(options.headerLine.value_or(0), declared ? 2 : 1);
    Dialect dialect{noSeparator, options.hasComments};
    dialect.hasBrackets =
        purpose != Purpose::Graph && opensBrackets(splitSample(text, dialect, firstLine, 0));

    // "1,5" under a title may be one cell or two, and a command that needs two takes it so.
    const bool mayBeColumn = purpose == Purpose::List || purpose == Purpose::Matrix;
    const bool isColumn = !options.separator && mayBeColumn &&
                          isOneColumn(splitSample(text, dialect, firstLine, 1), options.mark);
    std::size_t width = 1;
    std::size_t best = 0;
    // The rarer a character is inside cells, the earlier it comes; a later one must clearly win.
    for (const char separator : isColumn ? "" : given ? std::string(1, *given) : "\t;|, ") {
        if (separator != blanks && !given && text.find(separator) == nowhere) {
            continue;
        }
        Sample trial = splitSample(text, {separator, dialect.hasComments, dialect.hasBrackets},
                                   firstLine, cellsScored);
        if (const std::size_t score = scoreOf(trial); 4 * score > 5 * best || given) {
            best = score;
            width = trial.width;
            dialect = trial.dialect;
        }
    }
    Sample sample = splitSample(text, dialect, firstLine, SIZE_MAX);
    sample.width = width;
    return sample;
}

} // namespace GpuLab::Files
