// Results as scripts and spreadsheets read them.
#pragma once

#include <string>

#include <gpulab/harness/json.h>

#include "results.h"

namespace GpuLab::Harness {

std::string resultsAsJson(const Results& results, const Options& options, bool withHeadlines,
                          const Json& moreKeys = Json::object());
std::string resultsAsCsv(const Results& results);

/// If --junit was given.
void writeJunit(const Results& results, const Options& options);

} // namespace GpuLab::Harness
