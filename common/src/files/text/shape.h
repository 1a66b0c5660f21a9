// Step 3b: which of a sample's columns hold values, and where they are data for certain.
#pragma once

#include "sample.h"

namespace GpuLab::Files {

using Names = std::vector<std::string_view>;

/// What a row holds in the columns of values.
struct Content {
    std::size_t values = 0;
    std::size_t words = 0;   ///< "weight", "x1"
    std::size_t spoiled = 0; ///< "12 kg", "about 12", but also "Sensor 1"
    std::size_t marks = 0;   ///< "-", "?"
};

bool isMark(std::string_view cell);

/// Whether the rows' first cells count them, from 0 or 1.
bool startsWithCount(std::span<const SampleRow* const> rows);

class Shape {
public:
    Shape(const Sample& sample, Purpose purpose);

    std::size_t usedWidth() const { return usedWidth_; }
    std::size_t valueWidth() const { return valueColumns_.empty() ? 0 : valueColumns_.back() + 1; }

    /// The row's cells, moved to the columns that they name; nothing if they cannot be a header.
    std::optional<Names> namesOf(const SampleRow& row) const;

protected:
    bool isSpaced() const { return sample_.dialect.separator == blanks; }
    bool isColumn() const { return sample_.width == 1; }
    bool isFull(const SampleRow& row) const {
        return !row.isFiller() && row.cells.size() == sample_.width;
    }
    Content contentOf(const SampleRow& row) const;

    const Sample& sample_;
    const std::vector<SampleRow>& rows_;
    bool isGraph_;
    std::vector<std::size_t> valueColumns_;
    std::size_t solid_ = 0;                  ///< The first row that is data for certain.
    std::vector<const SampleRow*> fullRows_; ///< From that one on.
    std::size_t usedWidth_ = 0;

private:
    void findValueColumns();
    void findSolidRow();
    bool leavesOutRowNames(const SampleRow& row) const;
};

} // namespace GpuLab::Files
