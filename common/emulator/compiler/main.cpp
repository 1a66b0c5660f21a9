// Usage: gpulab_emulate ON_FAILURE COMMAND...
//
// CMake puts this before the C++ compiler, where it compiles or links for the emulator. A file
// named
// *.cu.cpp is preprocessed, translated and then compiled. One that does not compile can be left
// out, so that it costs only the rungs that need it: each function that is then missing says why
// when it is called. ON_FAILURE says when:
//
//   never        our own kernels, whose files that call NVIDIA's libraries are not offered at all
//   if-cuda      if the compiler stumbles on something of CUDA's, and not on a plain mistake
//   always       nvcc judges the file too, so whatever fails is the emulator's shortcoming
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

// Writes a file that defines these symbols as functions that cannot be emulated.
std::string writeStubs(const std::string& path, const Words& symbols, const std::string& why) {
    std::ofstream file(path);
    file << "extern \"C\" void gpulabLeftOut(const char* why);\n";
    for (const std::string& symbol : std::set(symbols.begin(), symbols.end())) {
        file << "extern \"C\" [[gnu::weak, gnu::visibility(\"default\")]] void " << symbol
             << "() { gpulabLeftOut(R\"why(" << why << ")why\"); }\n";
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

bool compileKernels(const Command& command, const std::string& onFailure, std::string& log) {
    const std::string kernels = matchesIn(contentsOf(command.valueOf("-c")), "\"(.*)\"").back();
    const std::string object = command.valueOf("-o");
    const std::string translated = object + ".ii";
    const auto compile = [&](const std::string& path) {
        return command.with("-MD", 0).with("-MT", 1).with("-MF", 1).with("-c", 1, {"-c", path});
    };
    std::filesystem::remove(object + ".why");
    const bool isPreprocessed =
        command.with("-c", 0, {"-E"}).with("-o", 1, {"-o", translated}).run(log);
    const std::string text = contentsOf(isPreprocessed ? translated : kernels);
    if (isPreprocessed) {
        std::ofstream(translated) << translate(text);
    }
    const bool isCompiled = isPreprocessed && compile(translated).run(log);
    std::filesystem::remove(translated);
    const Words errors = matchesIn(log, "^(.*error: .*)$");
    if (isCompiled || errors.empty() || onFailure == "never" ||
        (onFailure == "if-cuda" && !isAboutCuda(errors.front(), text))) {
        return isCompiled;
    }

    const std::string why = std::filesystem::path(kernels).filename().string() +
                            " does not compile for the emulator: " + errors.front();
    std::printf("%s\n", why.c_str());
    std::ofstream(object + ".why") << why;
    if (!isPreprocessed &&
        command.has("-MF")) { // Its headers are unknown, so each build tries again.
        std::ofstream(command.valueOf("-MF")) << object << ": " << object << ".retry\n";
    }
    return compile(writeStubs(object + ".cpp", submittedFunctionsIn(text), why)).run(log);
}

bool link(const Command& command, const std::string& onFailure, std::string& log) {
    std::string why = onFailure == "never" ? "it calls a library of NVIDIA's" : "";
    for (const std::string& word : command.words()) {
        if (const std::string own = contentsOf(word + ".why"); !own.empty()) {
            why += (why.empty() ? "" : "; ") + own;
        }
    }
    if (why.empty()) {
        return command.run(log);
    }
    if (command.with("-o", 0, {"-Wl,--no-demangle", "-o"}).run(log)) {
        return true;
    }
    const Words missing = matchesIn(log, "undefined [a-z :]*[ `]([A-Za-z0-9_]+)'?$");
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
    std::string log = "Usage: gpulab_emulate never|if-cuda|always COMMAND...\n";
    bool isDone = false;
    if (command.has("-c")) {
        isDone = command.valueOf("-c").ends_with(".cu.cpp")
                     ? compileKernels(command, onFailure, log)
                     : command.run(log);
    } else if (command.has("-o")) {
        isDone = link(command, onFailure, log);
    }
    std::fputs(log.c_str(), stderr);
    return isDone ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
    std::fprintf(stderr, "gpulab_emulate: %s\n", error.what());
    return EXIT_FAILURE;
}
