#include "commands/source.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include <gpulab/detail/host_memory.h>
#include <gpulab/error.h>

namespace RobustGD::Driver {
namespace {

using namespace GpuLab;

// Every line that is not blank gains a last cell of 0.
std::string withColumnOfZeros(std::string_view text, char separator) {
    std::string wider;
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
        end = std::min(text.find('\n', begin), text.size());
        std::string_view line = text.substr(begin, end - begin);
        line = line.substr(0, line.find_last_not_of("\r ") + 1);
        wider += line;
        wider += line.empty() ? "\n" : std::string{separator, '0', '\n'};
    }
    return wider;
}

} // namespace

Source::Source(const std::string& path, Files::TextOptions options)
    : path_(path), options_(std::move(options)) {
    if (std::error_code unknown; path == "-" || !std::filesystem::is_regular_file(path, unknown)) {
        bytes_ = Files::InputFile(path).readRest();
    }
    table_ = open();
}

Source Source::ofNewRows(const std::string& path, const Files::TextOptions& options,
                         const std::string& firstName) {
    Source source;
    source.path_ = path;
    source.options_ = options;
    source.bytes_ = Files::InputFile(path).readRest();
    try {
        source.table_ = source.open();
    } catch (const InputError&) {
        const std::string_view text = *source.bytes_;
        if (text.find('\0') != std::string_view::npos) {
            throw;
        }
        const std::size_t cut = text.substr(0, text.find('\n')).find_first_of(",;\t");
        const bool isOneColumn = cut == std::string_view::npos;
        source.options_.separator = isOneColumn ? '\t' : text[cut];
        source.options_.headerLine = 1;
        source.isWidened_ = true;
        source.bytes_ = withColumnOfZeros(text, *source.options_.separator);
        if (isOneColumn && !source.open()->findName(firstName)) {
            source.options_.headerLine = 0;
        }
        source.table_ = source.open();
    }
    return source;
}

std::unique_ptr<Files::Table> Source::open() const {
    return Files::Table::open(bytes_ ? Files::InputFile(Files::displayName(path_), *bytes_)
                                     : Files::InputFile(path_),
                              options_);
}

std::vector<std::vector<double>> Source::readNumbers(const std::vector<std::size_t>& columns,
                                                     std::optional<std::size_t> text) {
    selection_ = {columns, text};
    std::vector<std::vector<double>> numbers(columns.size());
    table_->read(selection_, [&](const Files::Rows& rows) {
        for (std::size_t i = 0; i < columns.size(); ++i) {
            const std::vector<double>& cells = rows.numbers[i];
            const auto bad =
                std::ranges::find_if(cells, [](double cell) { return std::isinf(cell); });
            if (bad != cells.end()) {
                table_->refuseCell(rows.lineOf(static_cast<std::size_t>(bad - cells.begin())),
                                   columns[i], "is infinite");
            }
            numbers[i].insert(numbers[i].end(), cells.begin(), cells.end());
        }
        firstCodes_.insert(firstCodes_.end(), rows.labels.begin(), rows.labels.end());
        for (std::size_t row = 0; row < rows.lines.size(); ++row) {
            lines_.push_back(rows.lineOf(row));
        }
        GpuLab::detail::requireHostMemory(rowCount() * (2 * columns.size() + 6) * sizeof(double),
                                          "the fit of " + table_->name());
    });
    return numbers;
}

Texts Source::readTexts(std::size_t column) {
    if (column == selection_.label) {
        return {table_->labels(), firstCodes_};
    }
    // The same numbers again, since they tell which last rows are totals. Rows match by their
    // lines.
    Files::Selection selection{selection_.numbers, column};
    std::erase(selection.numbers, column);
    const auto again = open();
    std::vector<std::uint32_t> codes(rowCount(), Texts::missing);
    auto line = lines_.begin();
    again->read(selection, [&](const Files::Rows& rows) {
        for (std::size_t row = 0; row < rows.labels.size(); ++row) {
            line =
                std::find_if(line, lines_.end(), [&](auto at) { return at >= rows.lineOf(row); });
            if (line != lines_.end() && *line == rows.lineOf(row)) {
                codes[static_cast<std::size_t>(line++ - lines_.begin())] = rows.labels[row];
            }
        }
    });
    return {again->labels(), std::move(codes)};
}

void Source::refuseCell(std::size_t row, std::size_t column, const std::string& cause) const {
    table_->refuseCell(lines_[row], column, cause);
    throw InputError(cause); // A compiler cannot tell that no override returns.
}

} // namespace RobustGD::Driver
