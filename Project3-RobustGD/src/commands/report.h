// What `robust_gd fit` writes. Rows are the file's data rows, dropped ones included, from 1.
#pragma once

#include <array>

#include "commands/findings.h"

namespace RobustGD::Driver {

/// In the order of Method.
inline constexpr std::array methodNames{"auto", "trimmed-gd", "lts", "huber", "ols"};

/// Whether the terms of the plain coefficients cancel so far that a double cannot hold the curve.
bool losesDigits(const Fit& fit);

std::string summaryOf(const Findings& findings);
std::string jsonOf(const Findings& findings);
/// Every row's values, fitted value, residual, outlier flag and weight; or the predictions, if any.
std::string csvOf(const Findings& findings);

/// A PNG file: y against the one predictor with the curves, or against the fitted values; and
/// beside that the standardised residuals.
std::string plotOf(const Findings& findings);

} // namespace RobustGD::Driver
