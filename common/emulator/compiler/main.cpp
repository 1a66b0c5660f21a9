// Usage: gpulab_emulate ON_FAILURE COMMAND...
//
// CMake puts this before the compiler and the linker. A file named *.cu.cpp is preprocessed,
// translated for the emulator and then compiled. A submission's file that does not compile is left
// out, so that it costs only the rungs that need it: each function that is then missing says why
// when it is called, and so fails or is skipped. So is a file that keeps the others from linking.
// ON_FAILURE is one of:
//
//   stop         our own files. Those that call NVIDIA's libraries are not offered, and are skipped
//   fail         the file has a mistake
//   fail-or-skip it has, unless the compiler stumbles on something of CUDA's
//   skip         nvcc judges the file too, so whatever fails is the emulator's shortcoming
#include <algorithm>
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include <regex.h>

#include "command.h"
#include "tokens.h"
#include "translate.h"

namespace GpuLab::Emulator {
namespace {

std::string contentsOf(const std::string& path) {
    return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

// For each match, its first group.
Words matchesIn(const std::string& text, const char* pattern) {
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

const std::string notEmulated = "not emulated: ";

struct Functions {
    Words symbols{};
    Words variants{}; // Each as the first two arguments of addVariant().
};

// Writes a file that defines them as functions that throw, as gpulab/submission.h's skip() does if
// `why` is the emulator's. Any other reason is added to the module's `buildErrors` as it loads.
std::string writeStubs(const std::string& path, const Functions& functions,
                       const std::string& why) {
    std::ofstream file(path);
    const bool isSkip = why.starts_with(notEmulated);
    file << R"(#include <cstring>
#include <stdexcept>
#define EXPORTED __attribute__((weak, visibility("default")))
namespace Submission::detail {
struct Skipped { const char* why; };
bool addVariant(const char*, const char*, void*);
}
extern "C" { EXPORTED char buildErrors[1 << 14]; }
static const char why[] = R"why()"
         << why << ")why\";\nstatic void stub() { throw "
         << (isSkip ? "Submission::detail::Skipped" : "std::runtime_error") << "{why}; }\n";
    if (!isSkip) {
        file << R"(__attribute__((constructor)) static void note() {
    const std::size_t used = std::strlen(buildErrors);
    if (!std::strstr(buildErrors, why) && used + sizeof(why) + 2 < sizeof(buildErrors)) {
        std::strcat(std::strcat(buildErrors, used > 0 ? "; " : ""), why);
    }
}
)";
    }
    for (const std::string& symbol : std::set(functions.symbols.begin(), functions.symbols.end())) {
        file << "extern \"C\" EXPORTED void " << symbol << "() { stub(); }\n";
    }
    for (std::size_t i = 0; i < functions.variants.size(); ++i) {
        file << "static const bool known" << i << " = Submission::detail::addVariant("
             << functions.variants[i] << ", reinterpret_cast<void*>(stub));\n";
    }
    return path;
}

// Whether GCC offers a name of CUDA's that differs in one letter at most, and in case. The last
// letter does not count, as it tells real names apart: X from Y, for one.
bool isMisspelt(std::string error) {
    std::ranges::transform(error, error.begin(),
                           [](unsigned char letter) { return std::tolower(letter); });
    const Words written = matchesIn(error, "'((cuda|atomic|__sync)[a-z_]*)' was not declared");
    const Words offered = matchesIn(error, "did you mean '([a-z_]*)'");
    if (written.empty() || offered.empty()) {
        return false;
    }
    const std::string& a = written.front();
    const std::string& b = offered.front();
    const auto sameAtStart = std::ranges::mismatch(a, b).in1 - a.begin();
    const auto sameAtEnd =
        std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
    return sameAtStart + sameAtEnd + 1 >= std::max(std::ssize(a), std::ssize(b)) &&
           (sameAtEnd > 0 || a.size() != b.size());
}

bool isAboutCuda(const std::string& error, const std::string& preprocessed) {
    if (isMisspelt(error)) {
        return false;
    }
    return preprocessed.find("/uncovered_headers/") != std::string::npos ||
           !matchesIn(error, "(/cub/|/system/cuda/|error: (cub|cuda|thrust)/|"
                             "'(__[a-z]|cuda[A-Z]|CUDA|curand[_A-Z]|atomic[A-Z]|tex[123]D|texture'|"
                             "thrust::cuda')[^ ]* (was not|has not|does not|is not)|"
                             "'struct cuda[A-Za-z]*' has no member)")
                .empty();
}

// Those of gpulab/submission.h that it has a body for, and its variants. The text may be
// preprocessed or not.
Functions submittedFunctionsIn(const std::string& text) {
    const Tokens tokens(text);
    Functions found;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at + 1] != "(") {
            continue;
        }
        if ((tokens[at].starts_with("cpu") || tokens[at].starts_with("gpu")) &&
            tokens[tokens.after(at + 1)] == "{") {
            found.symbols.emplace_back(tokens[at]);
        } else if (tokens[at] == "addVariant" && tokens[at + 2].starts_with('"') &&
                   tokens[at + 3] == ",") {
            found.variants.push_back(tokens.textOf(at + 2, at + 5));
        } else if (tokens[at] == "GPULAB_VARIANT" && tokens[at + 5] == ")") {
            found.variants.push_back('"' + std::string(tokens[at + 2]) + "\", \"" +
                                     std::string(tokens[at + 4]) + '"');
        }
    }
    return found;
}

std::string nameOf(const std::string& path) {
    return std::filesystem::path(path).filename().string();
}

bool compileOne(const Command& command, const std::string& onFailure, std::string& log) {
    const std::string unit = command.valueOf("-c");
    const std::string object = command.valueOf("-o");
    const std::string preprocessed = object + ".ii";
    const auto compile = [&](const std::string& path) {
        return command.with("-MD", 0)
            .with("-MT", 1)
            .with("-MF", 1)
            .with("-include", 1)
            .with("-c", 1, {"-c", path});
    };
    const std::string source = unit.find(".units/") != std::string::npos
                                   ? matchesIn(contentsOf(unit), "\"(.*)\"").back()
                                   : unit;
    std::ofstream(object + ".source") << source; // These two files are for the link.
    std::filesystem::remove(object + ".why");
    const bool isForEmulator = unit.ends_with(".cu.cpp");
    if (!isForEmulator && command.run(log)) {
        return true;
    }

    std::string ownLog;
    const bool isPreprocessed = command.with("-c", 0, {"-E"})
                                    .with("-o", 1, {"-o", preprocessed})
                                    .run(isForEmulator ? log : ownLog);
    const std::string text = contentsOf(isPreprocessed ? preprocessed : source);
    if (isForEmulator && isPreprocessed) {
        std::ofstream(preprocessed) << translate(text);
    }
    const bool isCompiled = isForEmulator && isPreprocessed && compile(preprocessed).run(log);
    std::filesystem::remove(preprocessed);
    const Words errors = matchesIn(log, "^(.*error: .*)$");
    if (isCompiled || errors.empty() || onFailure == "stop") {
        return isCompiled;
    }

    const bool isSkip =
        onFailure == "skip" || (onFailure == "fail-or-skip" && isAboutCuda(errors.front(), text));
    const std::string why =
        (isSkip ? notEmulated : "") + nameOf(source) + " does not compile: " + errors.front();
    std::printf("%s%s\n", isSkip ? "" : log.c_str(), why.c_str());
    std::ofstream(object + ".why") << why;
    if (!isPreprocessed &&
        command.has("-MF")) { // Its headers are unknown, so each build tries again.
        std::ofstream(command.valueOf("-MF")) << object << ": " << object << ".retry\n";
    }
    return compile(writeStubs(object + ".cpp", submittedFunctionsIn(text), why)).run(log);
}

// Why the command's objects that did not compile did not, or nothing.
std::string compileErrorsOf(const Command& command) {
    std::string why;
    for (const std::string& word : command.words()) {
        if (const std::string own = contentsOf(word + ".why"); !own.empty()) {
            why += (why.empty() ? "" : "; ") + own;
        }
    }
    return why;
}

// The objects for which no stub of a missing function makes up, each with the reason: two that
// define one name, and one that uses a variable that is defined nowhere.
std::map<std::string, std::string> unlinkableIn(const Command& command, const std::string& log) {
    const auto objectIn = [&](const std::string& text) {
        const auto found = std::ranges::find_if(command.words(), [&](const std::string& word) {
            return word.ends_with(".o") && text.find(word + ':') != std::string::npos;
        });
        return found == command.words().end() ? "" : *found;
    };
    const auto fileOf = [](const std::string& object) {
        return nameOf(contentsOf(object + ".source"));
    };
    const char* const function = "(\\(|^(__|[cg]pu[A-Z]|cu(da|blas|fft|rand|solver|sparse|[A-Z])))";
    std::map<std::string, std::string> reasons;
    std::string object; // The linker names it once, before its errors.
    for (const std::string& line : matchesIn(log, "^(.+)$")) {
        const std::size_t quote = std::min(line.find('`'), line.size());
        if (const std::string named = objectIn(line.substr(0, quote)); !named.empty()) {
            object = named;
        }
        for (const std::string& name : matchesIn(line, "multiple definition of `([^']*)'")) {
            const std::string first = objectIn(line.substr(quote));
            const std::string why = fileOf(first) + " and " + fileOf(object) + " both define " +
                                    name + "; remove one, rename it, or make it static";
            reasons.insert({{first, why}, {object, why}});
        }
        for (const std::string& name : matchesIn(line, "undefined reference to `([^']*)'")) {
            if (matchesIn(name, function).empty()) {
                const std::string errors = compileErrorsOf(command);
                reasons.emplace(object,
                                errors.empty() ? "no file defines the variable " + name : errors);
            }
        }
    }
    reasons.erase("");
    return reasons;
}

// Links with stubs for the functions that are missing. `why` may be empty.
bool linkWithStubs(const Command& command, std::string why, std::string& log) {
    if (command.with("-o", 0, {"-Wl,--no-demangle", "-o"}).run(log)) {
        return true;
    }
    const Words missing = matchesIn(log, "undefined [a-z :]*[ `]([A-Za-z0-9_]+)'?$");
    if (why.empty()) { // Once more, for the names as they are written.
        command.run(log);
        const Words errors = matchesIn(log, "(undefined .*)$");
        why = errors.empty() ? "" : "it does not link: " + errors.front();
        std::printf("%s", log.c_str());
    }
    if (missing.empty() || why.empty()) {
        return false;
    }
    const std::string stubs = writeStubs(command.valueOf("-o") + ".cpp", {missing}, why);
    const bool isLinked = command.with("-o", 0, {"-fPIC", stubs, "-o"}).run(log);
    std::filesystem::remove(stubs);
    return isLinked;
}

// It always leaves a module, so that the driver has a verdict on these files and not on older ones.
bool linkSubmission(Command command, std::string& log) {
    std::string why = compileErrorsOf(command);
    while (!command.run(log)) {
        const auto unlinkable = unlinkableIn(command, log);
        if (unlinkable.empty()) {
            if (linkWithStubs(command, why, log)) {
                return true;
            }
            const std::string module = command.valueOf("-o");
            const std::string stubs =
                writeStubs(module + ".cpp", {}, "it does not link: " + log.substr(0, 500));
            std::printf("%s", log.c_str());
            return Command({command.words().front(), "-shared", "-fPIC", stubs, "-o", module})
                .run(log);
        }
        for (const auto& [object, reason] : unlinkable) {
            const std::string source = contentsOf(object + ".source");
            const Functions functions = submittedFunctionsIn(contentsOf(source));
            command = command.with(object, 0, {writeStubs(object + ".cpp", functions, reason)});
            std::printf("%s is left out: %s\n", nameOf(source).c_str(), reason.c_str());
            why = why.empty() ? reason : why;
        }
    }
    return true;
}

} // namespace
} // namespace GpuLab::Emulator

int main(int argc, char** argv) try {
    using namespace GpuLab::Emulator;
    const std::string onFailure = argc > 1 ? argv[1] : "";
    const Command command(Words(argv + std::min(argc, 2), argv + argc));
    std::string log = "Usage: gpulab_emulate stop|fail|fail-or-skip|skip COMMAND...\n";
    bool isDone = false;
    if (command.has("-c")) {
        isDone = compileOne(command, onFailure, log);
    } else if (command.has("-o")) {
        isDone = onFailure == "stop"
                     ? linkWithStubs(command, notEmulated + "it calls a library of NVIDIA's", log)
                     : linkSubmission(command, log);
    }
    std::fputs(log.c_str(), stderr);
    return isDone ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
    std::fprintf(stderr, "gpulab_emulate: %s\n", error.what());
    return EXIT_FAILURE;
}
