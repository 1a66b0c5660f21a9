// The lines and tables that a person reads. With --json nothing goes to stdout.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "results.h"

namespace GpuLab::Harness {

/// "2^20" for a power of two from 2^10, "10^8" for one of ten from 10^4, otherwise the digits.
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
    void table(const std::vector<std::vector<std::string>>& cells) const;
    void comparison(std::span<const Row> rows) const;
    /// The two kinds of Summary. The first is left out unless two of its rungs ran.
    void bySize(const Ladder& ladder, std::span<const Row> rows) const;
    void byCase(const Ladder& ladder, std::span<const Row> rows) const;
    /// One line for each reason why rungs of the ladder were skipped.
    void skips(const Results& results, const Ladder& ladder) const;
    /// The machine, and `N passed, N failed, N skipped`.
    void summary(const Results& results) const;

private:
    bool silent_;
};

} // namespace GpuLab::Harness
