// The lines and tables that a person reads. With --json nothing goes to stdout.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "results.h"

namespace GpuLab::Harness {

/// "2^20" for a power of two from 2^10, otherwise the digits.
std::string describeSize(std::size_t size);

/// Three significant digits, without an exponent.
std::string threeDigits(double value);

class Console {
public:
    explicit Console(const Options& options) : silent_(options.json) {}

    void line(const std::string& text) const;
    void banner(const std::string& title) const;
    /// The `elapsed time` line and the verdict.
    void outcome(const Row& row) const;
    /// The first column is set to the left, the others to the right.
    void table(const std::vector<std::vector<std::string>>& cells) const;
    void comparison(std::span<const Row> rows) const;
    /// One line for each reason why rungs of the ladder were skipped.
    void skips(const Results& results, const Ladder& ladder) const;
    /// The machine, and `N passed, N failed, N skipped`.
    void summary(const Results& results) const;

private:
    bool silent_;
};

/// A line on a terminal's stderr that the next one replaces; empty text clears it.
void showProgress(const std::string& text);

} // namespace GpuLab::Harness
