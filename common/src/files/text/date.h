// Dates as people write them, with or without a time of day.
#pragma once

#include <optional>
#include <string_view>

#include <gpulab/files/reading.h>

namespace GpuLab::Files {

/// Days since 1970-01-01 under each order, or nothing where that gives no real date. They differ
/// only for a date such as 01/02/2024.
struct DateReadings {
    std::optional<double> dayFirst;
    std::optional<double> monthFirst;

    bool any() const { return dayFirst || monthFirst; }
    /// The order that the date must be in, if it reads under just one.
    DateOrder orderShown() const;
};

/// Just 2024-01-31 and 2024-01-31 12:30:00, as nearly every large file has them, and quickly.
bool readUsualDate(std::string_view cell, double& days);

/// Takes 2024-01-31, 2024/01/31, 2024-01, 31.01.2024, 31/01/2024, 1/31/2024, 31 Jan 2024,
/// Jan 31, 2024 and Jan 2024. A time without a zone is taken as UTC. With dots the day is first,
/// unless the user has `told` otherwise.
DateReadings readDate(std::string_view cell, DateOrder told = DateOrder::Detect);

} // namespace GpuLab::Files
