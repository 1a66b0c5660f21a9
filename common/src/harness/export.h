// Results as scripts and spreadsheets read them.
#pragma once

#include <string>

#include "results.h"

namespace GpuLab::Harness {

std::string resultsAsJson(const Results& results, const Options& options, bool withHeadlines);
std::string resultsAsCsv(const Results& results);

} // namespace GpuLab::Harness
