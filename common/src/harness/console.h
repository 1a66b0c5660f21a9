// The lines and tables that a person reads. With --json nothing goes to stdout.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <gpulab/harness/text_table.h>

#include "results.h"

namespace GpuLab::Harness {

class Console {
public:
    explicit Console(const Options& options)
        : silent_(options.json), libraries_(options.libraries) {}

    void line(const std::string& text) const;
    void banner(const std::string& title) const;
    /// The `elapsed time` line and the verdict.
    void outcome(const Row& row) const;
    /// The same under a heading, if the row failed.
    void failure(const Row& row) const;
    void table(const std::vector<std::vector<std::string>>& cells) const;
    void comparison(std::span<const Row> rows) const;
    /// Its counterpart for emulated rungs.
    void counts(std::span<const Row> rows) const;
    /// The two kinds of Summary. The first is left out unless two of its rungs ran.
    void bySize(const Ladder& ladder, std::span<const Row> rows) const;
    void byCase(const Ladder& ladder, std::span<const Row> rows) const;
    /// Shows the text of the ladder's report, and returns its pictures.
    std::vector<Picture> report(const Ladder& ladder, std::span<const Row> rows) const;
    /// One line for each reason why rungs of the ladder were skipped.
    void skips(const Results& results, const Ladder& ladder) const;
    /// The machine, and `N passed, N failed, N skipped`.
    void summary(const Results& results) const;

private:
    bool silent_;
    std::string libraries_;
};

} // namespace GpuLab::Harness
