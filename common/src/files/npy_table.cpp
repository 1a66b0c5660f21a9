// A two-dimensional .npy array as a table.
#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/ranges.h>

#include <gpulab/error.h>

#include "formats.h"
#include "npy_file.h"

namespace GpuLab::Files {
namespace {

// With more columns than this, and fewer rows, an array's rows are taken as its columns.
constexpr std::size_t widestUsual = 1000;
constexpr std::size_t maxColumns = 1'000'000;
constexpr std::size_t batchRows = std::size_t{1} << 16;
constexpr std::size_t batchCells = std::size_t{1} << 19;

class NpyTable final : public Table {
public:
    explicit NpyTable(InputFile file) : Table(file.name()), file_(std::move(file)) {
        const NpyHeader& header = file_.header();
        const std::vector<std::size_t>& shape = header.shape;
        if (shape.size() == 2 && (shape[0] == 0 || shape[1] == 0)) {
            throw InputError(name_ + ": the array is empty");
        }
        if (shape.size() != 2 || std::min(shape[0], shape[1]) > maxColumns) {
            throw InputError(
                fmt::format("{}: the array has shape ({}); a table has two dimensions, "
                            "and up to a million columns. Save numpy.column_stack((x, y))",
                            name_, fmt::join(shape, ", ")));
        }
        file_.requireReal();
        const bool isTurned = shape[1] > shape[0] && (shape[0] == 2 || shape[1] > widestUsual);
        if (isTurned) {
            account_.notes.push_back(
                fmt::format("{}: took the array's {} rows as columns", name_, shape[0]));
        }
        rowCount_ = shape[isTurned ? 1 : 0];
        isByColumn_ = header.fortranOrder != isTurned;
        columns_.resize(shape[isTurned ? 0 : 1]);
    }

    void read(const Selection& selection, const std::function<void(Rows&)>& take) override {
        const std::size_t width = isByColumn_ ? 1 : columns_.size();
        const std::size_t most = std::clamp<std::size_t>(
            batchCells / std::max(width, selection.numbers.size()), 1, batchRows);
        Rows rows;
        rows.numbers.resize(selection.numbers.size());
        for (std::size_t done = 0; done < rowCount_; done += most) {
            const std::size_t count = std::min(most, rowCount_ - done);
            const Values whole = isByColumn_ ? Values{} : file_.next(count * width);
            // Calls use(row, value) for a column's values in this batch.
            const auto forColumn = [&](std::size_t column, auto use) {
                const Values own =
                    isByColumn_ ? file_.at(column * rowCount_ + done, count) : Values{};
                std::visit(
                    [&]<class T>(const std::vector<T>& values) {
                        if constexpr (!isComplex<T>) {
                            for (std::size_t row = 0; row < count; ++row) {
                                use(row, values[isByColumn_ ? row : row * width + column]);
                            }
                        }
                    },
                    isByColumn_ ? own : whole);
            };
            for (std::size_t i = 0; i < rows.numbers.size(); ++i) {
                std::vector<double>& to = rows.numbers[i];
                to.resize(count);
                forColumn(selection.numbers[i], [&]<class T>(std::size_t row, T value) {
                    to[row] = static_cast<double>(value);
                    isRounded_ |= std::is_integral_v<T> && std::abs(to[row]) >= exactIntegerLimit;
                });
            }
            rows.labels.resize(selection.label ? count : 0);
            if (selection.label) {
                forColumn(*selection.label, [&](std::size_t row, auto value) {
                    const std::string label = fmt::to_string(value + 0);
                    rows.labels[row] = isMissing(label) ? Rows::noLabel : numberOfLabel(label);
                });
            }
            rows.firstLine = done + 1;
            rows.lines.resize(count);
            std::iota(rows.lines.begin(), rows.lines.end(), 0);
            take(rows);
        }
        if (isRounded_) {
            account_.notes.push_back(name_ + ": " + roundingNote);
        }
    }

    [[noreturn]] void refuseCell(std::uint64_t line, std::size_t column,
                                 const std::string& cause) const override {
        throw InputError(fmt::format("{}: in row {}, {} {}", name_, line, mention(column), cause));
    }

private:
    NpyFile file_;
    std::size_t rowCount_ = 0;
    bool isByColumn_ = false;
    bool isRounded_ = false;
};

} // namespace

std::unique_ptr<Table> openNpyTable(InputFile file) {
    return std::make_unique<NpyTable>(std::move(file));
}

} // namespace GpuLab::Files
