// The fast way through a text table: one scan that converts numbers as it passes them, and stops at
// the first row with anything unusual. It refuses nothing, and must read a row as record.h would.
#pragma once

#include <array>

#include <gpulab/files/table.h>

#include "names.h"
#include "record.h"

namespace GpuLab::Files {

class PlainRows {
public:
    enum class Holds : unsigned char {
        Anything, ///< Not selected.
        Nothing,  ///< Past the last column, where a spreadsheet may write empty cells.
        Unknown,  ///< Selected, and no value has been read yet.
        Numbers,
        Dates,
        Labels,
    };

    struct Column {
        Holds holds = Holds::Anything;
        double* numbers = nullptr; ///< By row.
    };

    struct Run {
        const char* at;    ///< The next row.
        const char* limit; ///< Of a TextWindow's lines.
        std::size_t row;
        std::size_t endRow;
    };

    explicit PlainRows(char separator);

    /// Moves the run on past all the plain rows that it can, which have exactly these columns.
    void scan(Run& run, const std::vector<Column>& columns, int mark, DateOrder order,
              Labels& labels, std::uint32_t* labelOfRow) const;

private:
    struct Cursor;

    char separator_;
    std::array<bool, 256> endsCell_{};
};

} // namespace GpuLab::Files
