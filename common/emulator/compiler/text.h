// Files and compilers' messages, as text to search.
#pragma once

#include <filesystem>
#include <fstream>
#include <sstream>

#include <regex.h>

#include "command.h"

namespace GpuLab::Emulator {

inline std::string contentsOf(const std::string& path) {
    return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

inline std::string nameOf(const std::string& path) {
    return std::filesystem::path(path).filename().string();
}

/// For each match, its first group.
inline Words matchesIn(const std::string& text, const char* pattern) {
    regex_t compiled;
    regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE);
    Words found;
    regmatch_t groups[2];
    for (const char* rest = text.c_str(); regexec(&compiled, rest, 2, groups, 0) == 0;
         rest += groups[0].rm_eo) {
        found.emplace_back(rest + groups[1].rm_so, rest + groups[1].rm_eo);
    }
    regfree(&compiled);
    return found;
}

} // namespace GpuLab::Emulator
