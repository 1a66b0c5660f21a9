// Which columns of a sample hold values. That is what tells its data from what is above it.
#pragma once

#include "sample.h"

namespace GpuLab::Files {

/// What a row holds in the columns of values.
struct Content {
    std::size_t values = 0;
    std::size_t words = 0;   ///< "weight", "x1"
    std::size_t spoiled = 0; ///< "12 kg", "about 12", but also "Sensor 1"
    std::size_t marks = 0;   ///< "-", "?"
};

class Survey {
public:
    /// The sample must outlive this.
    explicit Survey(const Sample& sample);

    /// Up to the last column that holds anything, and the last that holds values.
    std::size_t usedWidth() const { return hasData_.size(); }
    std::size_t valueWidth() const { return valueColumns_.empty() ? 0 : valueColumns_.back() + 1; }
    bool hasData(std::size_t column) const { return column < usedWidth() && hasData_[column]; }
    /// From that row on, it has words and nothing like a number.
    bool isText(std::size_t column, std::size_t firstRow) const;
    /// The first column is text, or counts the rows.
    bool startsWithRowNames() const;

    /// Has the table's width, and is no comment.
    bool isFull(const SampleRow& row) const;
    Content contentOf(const SampleRow& row) const;
    /// The first row that is data for certain.
    std::size_t firstSolidRow() const;

private:
    const Sample& sample_;
    std::vector<std::size_t> valueColumns_;
    std::vector<bool> hasData_;
};

} // namespace GpuLab::Files
