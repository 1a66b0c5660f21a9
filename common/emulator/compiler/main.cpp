// Usage: gpulab_emulate ON_FAILURE COMMAND...
//
// CMake puts this before the compiler and the linker. A file named *.cu.cpp is preprocessed,
// translated for the emulator and then compiled. A submission's file that does not compile is left
// out, so that it costs only the rungs that need it: each function that is then missing says why
// when it is called, and so fails or is skipped. ON_FAILURE is one of:
//
//   stop         our own files. Those that call NVIDIA's libraries are not offered, and are skipped
//   fail         the file has a mistake
//   fail-or-skip it has, unless the compiler stumbles on something of CUDA's
//   skip         nvcc judges the file too, so whatever fails is the emulator's shortcoming
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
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

// Writes a file that defines these symbols as functions that throw, as gpulab/submission.h's skip()
// does if `why` is the emulator's.
std::string writeStubs(const std::string& path, const Words& symbols, const std::string& why) {
    std::ofstream file(path);
    const std::string exported = "extern \"C\" [[gnu::weak, gnu::visibility(\"default\")]] ";
    const bool isSkip = why.starts_with(notEmulated);
    file << "#include <stdexcept>\nnamespace Submission::detail { struct Skipped { const char* "
            "why; }; }\n"
         << exported << "const char " << (isSkip ? "whySkipped" : "buildErrors") << "[] = R\"why("
         << why << ")why\";\n";
    for (const std::string& symbol : std::set(symbols.begin(), symbols.end())) {
        file << exported << "void " << symbol << "() { throw "
             << (isSkip ? "Submission::detail::Skipped{" : "std::runtime_error{") << "R\"why("
             << why << ")why\"}; }\n";
    }
    return path;
}

bool isAboutCuda(const std::string& error, const std::string& preprocessed) {
    return preprocessed.find("/uncovered_headers/") != std::string::npos ||
           !matchesIn(error, "(/cub/|/system/cuda/|error: (cub|cuda|thrust)/|"
                             "'(__[a-z]|cuda[A-Z]|CUDA|curand[_A-Z]|atomic[A-Z]|tex[123]D|texture'|"
                             "thrust::cuda')[^ ]* (was not|has not|does not|is not)|"
                             "'struct cuda[A-Za-z]*' has no member)")
                .empty();
}

// Those of gpulab/submission.h that it has a body for.
Words submittedFunctionsIn(const std::string& text) {
    const Tokens tokens(text);
    Words names;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if ((tokens[at].starts_with("cpu") || tokens[at].starts_with("gpu")) &&
            tokens[at + 1] == "(" && tokens[tokens.after(at + 1)] == "{") {
            names.emplace_back(tokens[at]);
        }
    }
    return names;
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
    std::filesystem::remove(object + ".why");
    const bool isForEmulator = unit.ends_with(".cu.cpp");
    if (!isForEmulator && command.run(log)) {
        return true;
    }

    const std::string source = unit.find(".units/") != std::string::npos
                                   ? matchesIn(contentsOf(unit), "\"(.*)\"").back()
                                   : unit;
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
    const std::string why = (isSkip ? notEmulated : "") +
                            std::filesystem::path(source).filename().string() +
                            " does not compile: " + errors.front();
    std::printf("%s%s\n", isSkip ? "" : log.c_str(), why.c_str());
    std::ofstream(object + ".why") << why;
    if (!isPreprocessed &&
        command.has("-MF")) { // Its headers are unknown, so each build tries again.
        std::ofstream(command.valueOf("-MF")) << object << ": " << object << ".retry\n";
    }
    return compile(writeStubs(object + ".cpp", submittedFunctionsIn(text), why)).run(log);
}

bool link(const Command& command, const std::string& onFailure, std::string& log) {
    if (command.with("-o", 0, {"-Wl,--no-demangle", "-o"}).run(log)) {
        return true;
    }
    const Words missing = matchesIn(log, "undefined [a-z :]*[ `]([A-Za-z0-9_]+)'?$");
    std::string why = onFailure == "stop" ? notEmulated + "it calls a library of NVIDIA's" : "";
    for (const std::string& word : command.words()) {
        if (const std::string own = contentsOf(word + ".why"); !own.empty()) {
            why += (why.empty() ? "" : "; ") + own;
        }
    }
    if (why.empty()) { // Once more, for the names as they are written.
        command.run(log);
        const Words errors = matchesIn(log, "(undefined .*)$");
        why = errors.empty() ? "" : "it does not link: " + errors.front();
        std::printf("%s", log.c_str());
    }
    if (missing.empty() || why.empty()) {
        return false;
    }
    const std::string stubs = writeStubs(command.valueOf("-o") + ".cpp", missing, why);
    const bool isLinked = command.with("-o", 0, {"-fPIC", stubs, "-o"}).run(log);
    std::filesystem::remove(stubs);
    return isLinked;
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
        isDone = link(command, onFailure, log);
    }
    std::fputs(log.c_str(), stderr);
    return isDone ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
    std::fprintf(stderr, "gpulab_emulate: %s\n", error.what());
    return EXIT_FAILURE;
}
