// A two-dimensional .npy array as a table.
#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

#include <gpulab/error.h>

#include "../npy_values.h"
#include "formats.h"
#include "names.h"

namespace GpuLab::Files {
namespace {

// With more columns than this, and fewer rows, an array's rows are taken as its columns.
constexpr std::size_t widestUsual = 1000;
constexpr std::size_t maxColumns = 1'000'000;
constexpr std::size_t batchBytes = std::size_t{4} << 20;

class NpyTable final : public Table {
public:
    NpyTable(InputFile file, std::string start)
        : Table(file.name()), file_(std::move(file)), held_(std::move(start)),
          header_(parseNpyHeader(held_, name_)), elementBytes_(npyElementBytes(header_, name_)) {
        const std::vector<std::size_t>& shape = header_.shape;
        if (shape.size() == 2 && (shape[0] == 0 || shape[1] == 0)) {
            throw InputError(name_ + ": the array is empty");
        }
        if (shape.size() != 2 || std::min(shape[0], shape[1]) > maxColumns) {
            throw InputError(
                fmt::format("{}: the array has shape ({}); a table has two dimensions, "
                            "and up to a million columns. Save numpy.column_stack((x, y))",
                            name_, fmt::join(shape, ", ")));
        }
        if (header_.type.find('c') != std::string::npos) {
            throw InputError(name_ + ": the array is complex; save its real or imaginary part");
        }
        const bool isTurned = shape[1] > shape[0] && (shape[0] == 2 || shape[1] > widestUsual);
        if (isTurned) {
            notes_.push_back(
                fmt::format("{}: took the array's {} rows as columns", name_, shape[0]));
        }
        rowCount_ = shape[isTurned ? 1 : 0];
        isByColumn_ = header_.fortranOrder != isTurned;
        if (file_.size()) {
            checkNpySize(header_, *file_.size() - header_.dataOffset, name_);
        } else if (isByColumn_) {
            file_.appendAll(held_); // A pipe cannot go back for the next column.
            checkNpySize(header_, held_.size() - header_.dataOffset, name_);
        }
        columns_.resize(shape[isTurned ? 0 : 1]);
    }

    void select(const Selection& selection) override { selection_ = selection; }

    bool next(Rows& rows) override {
        const std::size_t width = isByColumn_ ? 1 : columns_.size();
        const std::size_t most =
            std::clamp<std::size_t>(batchBytes / elementBytes_ / width, 1, batchRows);
        const std::size_t count = std::min(most, rowCount_ - done_);
        const Values whole = isByColumn_ ? Values{} : read(done_ * width, count * width);
        // Calls use(row, value) for a column's values in this batch.
        const auto forColumn = [&](std::size_t column, auto use) {
            const Values own = isByColumn_ ? read(column * rowCount_ + done_, count) : Values{};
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

        rows.numbers.resize(selection_.numbers.size());
        for (std::size_t i = 0; i < rows.numbers.size(); ++i) {
            std::vector<double>& to = rows.numbers[i];
            to.resize(count);
            forColumn(selection_.numbers[i],
                      [&](std::size_t row, auto value) { to[row] = static_cast<double>(value); });
        }
        rows.labels.resize(selection_.label ? count : 0);
        if (selection_.label) {
            forColumn(*selection_.label, [&](std::size_t row, auto value) {
                rows.labels[row] = labels_.numberOf(fmt::to_string(value + 0));
            });
        }
        rows.lines.resize(count);
        for (std::uint64_t& line : rows.lines) {
            line = ++done_;
        }
        if (count == 0 && !file_.size() && !isByColumn_) {
            file_.append(held_, 1);
            checkNpySize(header_, heldFrom_ + held_.size() - header_.dataOffset, name_);
        }
        return count > 0;
    }

    const std::vector<std::string>& labels() const override { return labels_.texts(); }

    [[noreturn]] void refuseCell(std::uint64_t line, std::size_t column,
                                 const std::string& cause) const override {
        throw InputError(fmt::format("{}: in row {}, {} {}", name_, line, mention(column), cause));
    }

private:
    // `count` elements, from element `first` of the data.
    Values read(std::size_t first, std::size_t count) {
        const std::uint64_t offset = header_.dataOffset + first * elementBytes_;
        const std::size_t bytes = count * elementBytes_;
        if (file_.size()) {
            file_.seek(offset);
            held_.clear();
            heldFrom_ = offset;
        } else if (!isByColumn_) {
            held_.erase(0, offset - heldFrom_);
            heldFrom_ = offset;
        }
        const std::size_t end = offset - heldFrom_ + bytes;
        if (held_.size() < end && !file_.append(held_, end - held_.size())) {
            throw InputError(name_ + ": the file is cut short");
        }
        return decodeNpyValues({.type = header_.type, .shape = {count}},
                               std::string_view(held_).substr(offset - heldFrom_, bytes), name_);
    }

    InputFile file_;
    std::string held_; // The file's bytes from heldFrom_.
    std::uint64_t heldFrom_ = 0;
    NpyHeader header_;
    std::size_t elementBytes_;
    std::size_t rowCount_ = 0;
    bool isByColumn_ = false;
    std::size_t done_ = 0;
    Selection selection_;
    Labels labels_;
};

} // namespace

std::unique_ptr<Table> openNpyTable(InputFile file, std::string start) {
    return std::make_unique<NpyTable>(std::move(file), std::move(start));
}

} // namespace GpuLab::Files
