// From cells to numbers and dates, under conventions that the file itself settles: by the first
// cell that needs one, or else by the other cells of its block. Once settled, they stay.
#pragma once

#include <atomic>

#include "reader.h"

namespace GpuLab::Files {

class Conventions {
public:
    /// `columns` are those being read; none stands for all.
    Conventions(const TextOptions& options, std::vector<std::size_t> columns);

    /// What is wrong with a cell, to follow it in a message; null if nothing is.
    using Fault = const char*;

    /// For readUsualNumber. Until it is settled, a character that no number has.
    char mark() const {
        const DecimalMark mark = mark_;
        return mark == DecimalMark::Point ? '.' : mark == DecimalMark::Comma ? ',' : '\n';
    }

    /// Sets `plain` as toPlainNumber does. It sights an integer that is rounded.
    Fault toNumber(std::string_view cell, std::size_t column, BlockRows& rows, std::string& plain,
                   double& value);
    Fault toDays(std::string_view cell, BlockRows& rows, double& days);

    /// Notes what the file settled.
    void explain(Reader& reader) const;

private:
    bool isRead(std::size_t column) const;
    DecimalMark settleMark(std::string_view doubtful, std::size_t column, BlockRows rows) const;
    DateOrder settleOrder(BlockRows rows) const;

    std::vector<std::size_t> columns_;
    std::atomic<DecimalMark> mark_;
    DateOrder toldOrder_;
    std::atomic<DateOrder> order_;
};

} // namespace GpuLab::Files
