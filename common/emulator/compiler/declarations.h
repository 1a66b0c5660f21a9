// A source file as its functions, types and variables, each of which can be taken out.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace GpuLab::Emulator {

struct Declaration {
    std::string name;
    std::string mangled; ///< What its symbol holds: 5Naive4scan for Naive::scan.
    bool hasBody;
    std::set<std::string> calls; ///< The names before its ( and <, but for members and libraries'.
    std::size_t firstLine;
    std::size_t lastLine;
    std::size_t firstToken;
    std::size_t endToken;
};

/// Those outside any braces but a namespace's. The text is not preprocessed.
std::vector<Declaration> declarationsIn(const std::string& text);

/// Takes one out, and returns it. Every other line keeps its number.
std::string takeOut(const Declaration& declaration, std::string& text);

} // namespace GpuLab::Emulator
