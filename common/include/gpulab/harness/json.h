#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace GpuLab::Harness {

using Json = nlohmann::ordered_json;

/// Indented, with a final newline. Non-finite numbers are null, and bytes that are not UTF-8 are
/// replaced.
inline std::string toText(const Json& json) {
    return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace GpuLab::Harness
