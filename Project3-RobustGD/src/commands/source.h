// A user's table, which can be read more than once: a Table gives one column of text in a pass.
#pragma once

#include <gpulab/files/table.h>

namespace RobustGD::Driver {

/// A column as it was written.
struct Texts {
    static constexpr std::uint32_t missing = GpuLab::Files::Rows::noLabel;

    std::vector<std::string> distinct; ///< In the order they came.
    std::vector<std::uint32_t> codes;  ///< Each row's place in `distinct`, or `missing`.

    /// Empty where the cell is missing.
    std::string_view at(std::size_t row) const {
        return codes[row] == missing ? std::string_view() : distinct[codes[row]];
    }
};

class Source {
public:
    /// A pipe is read into memory.
    Source(const std::string& path, GpuLab::Files::TextOptions options);

    /// For rows that need have no numbers, and may be the one column `firstName` with or without
    /// that header. A Table must have two columns and some numbers, so such a file gains a column.
    static Source ofNewRows(const std::string& path, const GpuLab::Files::TextOptions& options,
                            const std::string& firstName);

    /// The first pass, which has the columns' names and the notes for the user.
    GpuLab::Files::Table& table() { return *table_; }

    /// Once. A vector for each column, with NaN for a missing cell. Throws InputError for an
    /// infinite one. The column `text`, which a later readTexts() would take a pass for, is kept.
    std::vector<std::vector<double>> readNumbers(const std::vector<std::size_t>& columns,
                                                 std::optional<std::size_t> text);
    /// Any column of those same rows.
    Texts readTexts(std::size_t column);

    /// The columns of the file itself.
    std::size_t width() const { return table_->columns().size() - (isWidened_ ? 1 : 0); }
    std::size_t rowCount() const { return lines_.size(); }
    [[noreturn]] void refuseCell(std::size_t row, std::size_t column,
                                 const std::string& cause) const;

private:
    Source() = default;
    std::unique_ptr<GpuLab::Files::Table> open() const;

    std::string path_;
    std::optional<std::string> bytes_;
    bool isWidened_ = false;
    GpuLab::Files::TextOptions options_;
    std::unique_ptr<GpuLab::Files::Table> table_;
    GpuLab::Files::Selection selection_;
    std::vector<std::uint32_t> firstCodes_; ///< Of the selection's label.
    std::vector<std::uint64_t> lines_;
};

} // namespace RobustGD::Driver
