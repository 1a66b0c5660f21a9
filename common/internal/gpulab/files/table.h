// A table in text or .npy, read a batch of rows at a time, so that memory does not grow with the
// file. docs/files.md has the rules. Calls throw InputError with the file, the line and the cause.
#pragma once

#include <memory>
#include <string_view>
#include <unordered_map>

#include <gpulab/files/file.h>
#include <gpulab/files/reading.h>

namespace GpuLab::Files {

struct TableColumn {
    std::string name{};                    ///< Empty without a header.
    std::vector<std::string> otherNames{}; ///< From the other rows of a header of several.
    bool hasData = true;                   ///< In the first rows.
    bool isText = false;     ///< In the first rows it has words, and nothing like a number.
    bool holdsDates = false; ///< Known once it has been read.
};

/// The columns to read, from 0. None may be there twice.
struct Selection {
    std::vector<std::size_t> numbers;
    std::optional<std::size_t> label{};
};

struct Rows {
    static constexpr std::uint32_t noLabel = ~std::uint32_t{0};

    /// By selected column. A missing cell is NaN, and a date is days since 1970-01-01.
    std::vector<std::vector<double>> numbers;
    std::vector<std::uint32_t> labels; ///< Places in Table::labels(); noLabel for a missing cell.
    std::vector<std::uint32_t> lines;  ///< Where each row is, counted from firstLine.
    std::uint64_t firstLine = 1;

    std::uint64_t lineOf(std::size_t row) const { return firstLine + lines[row]; }
};

class Table {
public:
    static std::unique_ptr<Table> open(InputFile file, const TextOptions& options = {});

    virtual ~Table() = default;

    const std::string& name() const { return name_; }
    const std::vector<TableColumn>& columns() const { return columns_; }
    /// The column's name, or "column 2".
    std::string titleOf(std::size_t column) const;
    /// For a message: the columns' names, or their count.
    std::string describeColumns() const;
    /// By name, in any case, or by position from 1.
    std::size_t find(std::string_view column);
    /// By name alone, if exactly one column has it.
    std::optional<std::size_t> findName(std::string_view name) const;

    /// Once. Calls take() with each batch, one at a time and in order, though from any thread. The
    /// batches do not depend on the number of threads.
    virtual void read(const Selection& selection, const std::function<void(Rows&)>& take) = 0;

    /// The texts of the label column so far, in the order they came.
    const std::vector<std::string>& labels() const { return labels_; }
    /// The lines skipped so far, and the notes since the last call.
    Account takeAccount();
    /// Throws InputError about one cell, at one of Rows::lineOf().
    [[noreturn]] virtual void refuseCell(std::uint64_t line, std::size_t column,
                                         const std::string& cause) const;

protected:
    explicit Table(std::string name) : name_(std::move(name)) {}

    /// `column "weight"`, or `column 2`.
    std::string mention(std::size_t column) const;
    /// Its place in labels(), where it is added if it is new.
    std::uint32_t numberOfLabel(std::string_view label);

    std::string name_;
    std::vector<TableColumn> columns_;
    Account account_;

private:
    struct Hash : std::hash<std::string_view> {
        using is_transparent = void; // NOLINT(readability-identifier-naming): the standard's name
    };

    std::vector<std::size_t> columnsNamed(std::string_view name) const;

    std::vector<std::string> labels_;
    std::unordered_map<std::string, std::uint32_t, Hash, std::equal_to<>> labelNumbers_;
};

} // namespace GpuLab::Files
