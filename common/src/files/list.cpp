// A list is a table's only column, or its only row.
#include <gpulab/files/number_list.h>
#include <gpulab/files/output.h>

#include <charconv>
#include <utility>

#include <fmt/compile.h>
#include <fmt/ranges.h>

#include <gpulab/detail/parallel.h>

#include "formats.h"
#include "npy_file.h"
#include "text/numbers.h"

namespace GpuLab::Files {
namespace {

constexpr const char* isTableRow = " is a row of a table; give one column or one row of numbers";
constexpr const char* mayBeTwoCells = " may be two cells or one number. For a decimal comma pass "
                                      "--decimal comma; of a table, give one column";

// "1,000 2,000" is read with spaces as the separators, but "1,000, 2,000" and "1 000 000" split
// into pieces that pass for numbers.
bool splitsNumbers(const Row& row, char separator) {
    const bool isSpacedOut = separator == ',' && row.text.find(", ") != nowhere;
    for (std::size_t i = 1; (separator == ',' || separator == blanks) && i < row.cells.size();
         ++i) {
        const std::string_view before = row.cells[i - 1];
        const std::string_view cell = row.cells[i];
        if (!before.empty() && !cell.empty() && isDigit(before.back()) && isDigit(cell[0]) &&
            ((isSpacedOut && before.data() + before.size() + 1 == cell.data()) ||
             (before.size() < 3 && cell.size() == 3 && cell[0] == '0' && isDigit(cell[1])))) {
            return true;
        }
    }
    return false;
}

class TextList {
public:
    explicit TextList(Reader& reader)
        : reader_(reader), plan_(reader.planOfLayout()), conventions_(reader.options(), {}) {
        const Layout& layout = reader.layout();
        const std::vector<const SampleRow*>& rows = layout.data;
        for (const SampleRow& row : layout.above) {
            if (layout.header.empty() && !reader.options().headerLine && !row.isFiller() &&
                row.count(CellKind::Word) == 0 && !rows.empty()) {
                reader_.refuse(*rows[0], isTableRow); // Numbers are no title.
            }
        }
        if (rows.empty() && !layout.header.empty()) {
            reader.refuse(layout.dataLine - 1, "found no numbers below this line");
        }
        if (!rows.empty() && rows[0]->usedWidth() > 1 && layout.valueWidth == 0) {
            reader.refuse(rows[0]->line, "found no numbers; this line is " + quote(rows[0]->text));
        }
        if (rows.size() == 1 && rows[0]->filledCount() > 1) {
            chooseRow(*rows[0]);
        } else {
            const auto filled = std::ranges::find(layout.columns, true, &TableColumn::hasData);
            column_ = static_cast<std::size_t>(filled - layout.columns.begin());
        }
    }

    NumberList scan(const std::function<void(Values&)>& take) {
        Kinds kinds;
        bool isRowOver = false;
        reader_.scan<Part>(
            plan_, [&](BlockRows& rows, Part& part) { parse(rows, part); },
            [&](BlockRows& rows, Part& part) {
                if (plan_.isOneRow && part.firstLine) {
                    if (isRowOver) {
                        reader_.refuse(rows.firstLine() + *part.firstLine,
                                       std::string("this") + isTableRow);
                    }
                    isRowOver = !rows.block().endsMidRow;
                }
                kinds.floats |= part.kinds.floats;
                kinds.pastUnsigned |= part.kinds.pastUnsigned;
                take(part.values);
            });

        // Integers alone are never turned into floats, whose sums would round.
        const Sighting& huge = reader_.sighting(Sight::Huge);
        if (!kinds.floats && huge.count > 0 && kinds.pastUnsigned) {
            reader_.refuse(
                huge.line,
                "no 64-bit integer type holds " + quote(huge.example) +
                    " and the other values; write it with \".0\" to read them as floats");
        }
        if (const Sighting& rounded = reader_.sighting(Sight::Rounded);
            kinds.floats && rounded.count > 0) {
            reader_.refuse(rounded.line, quote(rounded.example) +
                                             " would be rounded, since the list does not fit "
                                             "64-bit integers; write it with \".0\" to allow that");
        }
        conventions_.explain(reader_);
        const bool isBlank = reader_.sighting(Sight::Gap).example.empty();
        reader_.noteSighting(
            Sight::Gap,
            std::string(isBlank ? "a blank line" : "{0}") +
                " is no value, so those below it move up; write NA for one that is missing");
        const Sighting& missing = reader_.sighting(Sight::Missing);
        return {{}, missing.count, missing.line};
    }

private:
    struct Kinds {
        bool floats = false;
        bool pastUnsigned = false; // Some value is negative, or otherwise no uint64.
    };

    struct Part {
        Values values;
        Kinds kinds;
        std::optional<std::uint32_t> firstLine;
    };

    void chooseRow(const SampleRow& row) {
        plan_.isOneRow = true;
        const bool isNamed = row.kinds[0] == CellKind::Word && !startsLikeValue(row.cells[0]) &&
                             !holdsNumber(row.cells[0]) && plan_.dialect.separator != blanks;
        const bool hasColumns = plan_.header.size() > 1;
        if (isNamed && hasColumns) {
            reader_.refuse(row, isTableRow);
        }
        if (isNamed && row.filledCount() > 2) { // "weight,3,1,2"
            rowName_ = row.cells[0];
            reader_.note("took " + quote(rowName_) + " as the row's name", row.line);
        }
        if (plan_.dialect.separator == ',' && row.cells.size() == 2 && !hasColumns &&
            reader_.options().mark == DecimalMark::Detect && !reader_.options().separator &&
            isNumber(trim(row.text))) {
            reader_.refuse(row,
                           " may be two numbers or one; pass --decimal point or --decimal comma");
        }
        if (!reader_.options().separator && splitsNumbers(row, plan_.dialect.separator)) {
            reader_.refuse(row,
                           " may have separators inside its numbers; part them with semicolons or "
                           "line ends, or give --separator");
        }
    }

    // The cells of a row that are the list's.
    std::span<const std::string_view> cellsOf(const Row& row, BlockRows& rows,
                                              const Part& part) const {
        const std::span<const std::string_view> cells = row.cells;
        if (plan_.isOneRow) {
            if (row.line != part.firstLine) {
                rows.refuse(quote(row.text) + isTableRow);
            }
            const auto used = static_cast<std::size_t>(cells.back().data() - row.text.data());
            if (rows.block().endsMidRow &&
                row.text.find('#', used + cells.back().size()) != nowhere) {
                rows.refuse("the comment after a row this long needs a line of its own");
            }
            const std::size_t cut = cells.back().empty() ? 1 : 0; // After a piece's last separator.
            return cells.first(rows.block().endsMidRow ? cells.size() - cut : row.usedWidth())
                .subspan(!rowName_.empty() && cells[0] == rowName_ ? 1 : 0);
        }
        if (row.usedWidth() != column_ + 1 ||
            !std::ranges::all_of(cells.first(column_), &std::string_view::empty)) {
            const bool mayBeOne = cells.size() == 2 && plan_.header.size() < 2 &&
                                  reader_.layout().note.empty() && plan_.dialect.separator == ',' &&
                                  isNumber(row.text);
            rows.refuse(quote(row.text) + (mayBeOne ? mayBeTwoCells : isTableRow));
        }
        return cells.subspan(column_, 1);
    }

    // Each block gets the first type that holds all its values.
    void parse(BlockRows& rows, Part& part) {
        if (!parseAs<std::int64_t>(rows, part) && !parseAs<std::uint64_t>(rows, part)) {
            parseAs<double>(rows, part);
        }
    }

    template <class T>
    bool parseAs(BlockRows& rows, Part& part) {
        rows.restart();
        part.kinds = {.pastUnsigned = std::is_floating_point_v<T>};
        part.firstLine.reset();
        std::vector<T> values;
        if (auto* const used = std::get_if<std::vector<T>>(&part.values)) {
            values.swap(*used);
            values.clear();
        }
        char mark = conventions_.mark();
        std::string plain;
        while (const Row* row = rows.next()) {
            part.firstLine = part.firstLine.value_or(row->line);
            const bool isLone = row->cells.size() == 1 && column_ == 0 && !plan_.isOneRow;
            for (const std::string_view& cell : isLone ? row->cells : cellsOf(*row, rows, part)) {
                if (T value{}; readUsual(cell, mark, part.kinds, value)) {
                    values.push_back(value);
                } else if (isMissing(cell)) {
                    rows.sight(Sight::Missing, cell);
                } else if (readAny(*row, cell, rows, plain, part.kinds, value)) {
                    values.push_back(value);
                    mark = conventions_.mark();
                } else {
                    return false;
                }
            }
        }
        part.values = std::move(values);
        return true;
    }

    template <class T>
    static bool readUsual(std::string_view cell, char mark, Kinds& kinds, T& value) {
        if constexpr (std::is_floating_point_v<T>) {
            // Until one has been seen, each cell needs a look for whether it is a float.
            return kinds.floats && readUsualNumber(cell, mark, value);
        } else {
            // Signs come in no order, so nothing here branches on one. "-0" is left out.
            const std::uint64_t minus = std::is_signed_v<T> && *cell.data() == '-';
            std::uint64_t size = 0;
            if (cell.empty() || !readDigits({cell.data() + minus, cell.size() - minus}, size) ||
                size - minus >= std::uint64_t{1} << 53) {
                return false;
            }
            kinds.pastUnsigned |= minus != 0;
            value = static_cast<T>((size ^ (0 - minus)) + minus);
            return true;
        }
    }

    // False if it is a number, but not of this type.
    template <class T>
    bool readAny(const Row& row, std::string_view cell, BlockRows& rows, std::string& plain,
                 Kinds& kinds, T& value) {
        const double real = readNumber(row, cell, rows, plain);
        // Only a float can hold the sign of "-0".
        const bool isFloat = plain.find_first_of(".ei") != nowhere || plain == "-0";
        kinds.floats |= isFloat;
        kinds.pastUnsigned |= real < 0;
        const char* const end = plain.data() + plain.size();
        if (std::int64_t fits = 0;
            !isFloat && std::from_chars(plain.data(), end, fits).ec != std::errc{}) {
            rows.sight(Sight::Huge, cell);
        }
        if constexpr (std::is_floating_point_v<T>) {
            value = real;
            return true;
        } else {
            return !isFloat && std::from_chars(plain.data(), end, value).ec == std::errc{};
        }
    }

    double readNumber(const Row& row, std::string_view cell, BlockRows& rows, std::string& plain) {
        if (plan_.dialect.separator == noSeparator && !row.isQuoted(cell) &&
            cell.find_first_of(",;\t| ") != nowhere) {
            const bool isOne = isNumber(cell);
            if (isOne ? !plan_.hasHeader() && reader_.options().mark != DecimalMark::Comma
                      : isMadeOf(cell, "0123456789.+-eE,;\t| ")) {
                rows.refuse(quote(cell) + (isOne ? mayBeTwoCells : isTableRow));
            }
        }
        double value = 0;
        if (const auto fault = conventions_.toNumber(cell, column_, rows, plain, value)) {
            rows.refuse(quote(cell) + " " + fault);
        }
        return value;
    }

    Reader& reader_;
    Plan plan_;
    Conventions conventions_;
    std::size_t column_ = 0;
    std::string_view rowName_;
};

NumberList withAccount(NumberList list, Reader& reader) {
    list.account = reader.takeAccount();
    return list;
}

// From int64, uint64 or double to one of the later two.
template <class To>
std::vector<To>& widenList(Values& values) {
    if (auto* const integers = std::get_if<std::vector<std::int64_t>>(&values)) {
        values = std::vector<To>(integers->begin(), integers->end());
    }
    auto* const large = std::get_if<std::vector<std::uint64_t>>(&values);
    if (large != nullptr && std::is_floating_point_v<To>) {
        values = std::vector<To>(large->begin(), large->end());
    }
    return std::get<std::vector<To>>(values);
}

template <class T>
std::string formatLines(const std::vector<T>& values) {
    if constexpr (isComplex<T>) {
        throw InputError("complex numbers are only written as .npy");
    } else {
        const detail::Chunks chunks{values.size(), std::size_t{1} << 16};
        std::vector<std::string> texts(chunks.count());
        detail::parallelFor(chunks.count(), [&](std::size_t chunk, std::size_t) {
            fmt::memory_buffer text;
            for (std::size_t i = chunks.begin(chunk); i < chunks.end(chunk); ++i) {
                fmt::format_to(fmt::appender(text), FMT_COMPILE("{}\n"), values[i]);
            }
            texts[chunk] = fmt::to_string(text);
        });
        std::size_t size = 0;
        for (const std::string& text : texts) {
            size += text.size();
        }
        std::string all;
        detail::reserveLarge(all, size);
        for (std::string& text : texts) {
            all += std::exchange(text, {});
        }
        return all;
    }
}

} // namespace

NumberList readTextList(Reader& reader) {
    Values all = std::vector<std::int64_t>{};
    NumberList list = TextList(reader).scan([&](Values& piece) {
        const auto eitherHolds = [&]<class T>(T) {
            return std::holds_alternative<std::vector<T>>(all) ||
                   std::holds_alternative<std::vector<T>>(piece);
        };
        if (eitherHolds(double{})) {
            reader.append(widenList<double>(all), widenList<double>(piece));
        } else if (eitherHolds(std::uint64_t{})) {
            reader.append(widenList<std::uint64_t>(all), widenList<std::uint64_t>(piece));
        } else {
            using Integers = std::vector<std::int64_t>;
            reader.append(std::get<Integers>(all), std::get<Integers>(piece));
        }
    });
    list.values = std::move(all);
    return list;
}

NumberList readNumberList(InputFile file, const TextOptions& options) {
    if (!isNpy(file)) {
        Reader reader(std::move(file), options, Purpose::List);
        return withAccount(readTextList(reader), reader);
    }
    NpyFile array(std::move(file));
    if (std::ranges::count_if(array.header().shape, [](std::size_t size) { return size != 1; }) >
        1) {
        throw InputError(fmt::format("{}: the array has shape ({}); save one row or one column, or "
                                     "flatten it with .ravel()",
                                     array.name(), fmt::join(array.header().shape, ", ")));
    }
    array.requireReal();
    return {array.whole().values};
}

NumberList scanNumberList(InputFile file, const TextOptions& options,
                          const std::function<void(Values&)>& take) {
    if (!isNpy(file)) {
        Reader reader(std::move(file), options, Purpose::List);
        return withAccount(TextList(reader).scan(take), reader);
    }
    NpyFile array(std::move(file));
    const detail::Chunks pieces{array.count(), std::size_t{1} << 16};
    for (std::size_t piece = 0; piece < std::max<std::size_t>(pieces.count(), 1); ++piece) {
        Values values = array.next(pieces.end(piece) - pieces.begin(piece));
        take(values);
    }
    return {};
}

void writeNumberList(const std::string& path, Values values) {
    if (endsWithWord(path, ".npy")) {
        const std::size_t size = sizeOf(values);
        writeFile(path, formatNpy({{size}, std::move(values)}));
    } else {
        writeFile(path, std::visit([](const auto& vector) { return formatLines(vector); }, values));
    }
}

} // namespace GpuLab::Files
