#include "stubs.h"

#include <cctype>
#include <fstream>
#include <set>

#include "tokens.h"

namespace GpuLab::Emulator {

void addIfSubmitted(std::string name, Functions& found) {
    if (name.size() > 3 && (name.starts_with("cpu") || name.starts_with("gpu"))) {
        name[3] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[3])));
        found.symbols.push_back(name);
    }
}

void addSubmittedFunctions(const std::string& text, Functions& found) {
    const Tokens tokens(text);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at + 1] != "(") {
            continue;
        }
        if (tokens[tokens.after(at + 1)] == "{") {
            addIfSubmitted(std::string(tokens[at]), found);
        } else if (tokens[at] == "addVariant" && tokens[at + 2].starts_with('"') &&
                   tokens[at + 3] == ",") {
            found.variants.push_back(tokens.textOf(at + 2, at + 5));
        } else if (tokens[at] == "GPULAB_VARIANT" && tokens[at + 5] == ")") {
            found.variants.push_back('"' + std::string(tokens[at + 2]) + "\", \"" +
                                     std::string(tokens[at + 4]) + '"');
        }
    }
}

std::string writeStubs(const std::string& path, const Missing& missing) {
    std::ofstream file(path);
    file << R"(#include <cstring>
#include <stdexcept>
#define EXPORTED __attribute__((weak, visibility("default")))
namespace Submission::detail {
struct Skipped { const char* why; };
bool addVariant(const char*, const char*, void*);
}
extern "C" { EXPORTED char buildErrors[1 << 14]; }
static bool note(const char* why) {
    const std::size_t used = std::strlen(buildErrors);
    return !std::strstr(buildErrors, why) && used + std::strlen(why) + 3 < sizeof(buildErrors) &&
           std::strcat(std::strcat(buildErrors, used > 0 ? "; " : ""), why);
}
)";
    std::set<std::string> defined;
    int number = 0;
    for (const auto& [why, functions] : missing) {
        const bool isSkip = why.starts_with(notEmulated);
        file << "namespace reason" << number++ << " {\nstatic const char why[] = R\"why(" << why
             << ")why\";\nstatic void stub() { throw "
             << (isSkip ? "Submission::detail::Skipped" : "std::runtime_error") << "{why}; }\n"
             << (isSkip ? "" : "static const bool isNoted = note(why);\n");
        for (const std::string& symbol : functions.symbols) {
            if (defined.insert(symbol).second) {
                file << "extern \"C\" EXPORTED void " << symbol << "() { stub(); }\n";
            }
        }
        for (const std::string& variant : functions.variants) {
            file << "static const bool isKnown" << number++ << " = Submission::detail::addVariant("
                 << variant << ", reinterpret_cast<void*>(stub));\n";
        }
        file << "}\n";
    }
    return path;
}

} // namespace GpuLab::Emulator
