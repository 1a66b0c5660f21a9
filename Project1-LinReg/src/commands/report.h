// What `linreg fit` prints.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <gpulab/files/reading.h>
#include <linreg/fit.h>

namespace LinReg::Driver {

struct Findings {
    std::string xName;
    std::string yName;
    std::optional<std::string> weightsName;
    std::optional<std::string> groupName;
    bool xIsDate = false;
    bool yIsDate = false;
    bool throughOrigin = false;
    int digits = 6; ///< Of the equation.
    Fit overall;    ///< Of all the rows together.
    std::vector<std::string> groupLabels;
    std::vector<Fit> groups;
    GpuLab::Files::SkippedLines skipped{};
};

/// Such as "mass = 49.6856 * length - 5780.83".
std::string equationOf(const Findings& findings);

std::string summaryOf(const Findings& findings);
std::string jsonOf(const Findings& findings);
/// A row for each group, or one for all the rows if there are no groups.
std::string csvOf(const Findings& findings);

} // namespace LinReg::Driver
