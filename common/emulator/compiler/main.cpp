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
#include <vector>

#include <regex.h>

#include "translate.h"

namespace GpuLab::Emulator {
namespace {

using Words = std::vector<std::string>;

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

class Command {
public:
    explicit Command(Words words) : words_(std::move(words)) {}

    const Words& words() const { return words_; }
    bool has(const std::string& flag) const { return std::ranges::count(words_, flag) > 0; }
    std::string valueOf(const std::string& flag) const {
        return *(std::ranges::find(words_, flag) + 1);
    }

    /// With `replacements` in place of the flag and `values` words after it.
    Command with(const std::string& flag, int values, const Words& replacements = {}) const {
        Words words = words_;
        if (const auto found = std::ranges::find(words, flag); found != words.end()) {
            words.insert(words.erase(found, found + 1 + values), replacements.begin(),
                         replacements.end());
        }
        return Command(words);
    }

    /// Returns whether it succeeded. Its messages are in English, and go to `log`.
    bool run(std::string& log) const {
        std::string line = "LC_ALL=C";
        for (const std::string& word : words_) {
            line += " '";
            for (const char letter : word) {
                line += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
            }
            line += "'";
        }
        // NOLINTNEXTLINE(bugprone-command-processor): every word is quoted
        std::FILE* const output = popen((line + " 2>&1").c_str(), "r");
        log.clear();
        for (int letter = 0; output != nullptr && (letter = std::fgetc(output)) != EOF;) {
            log += static_cast<char>(letter);
        }
        return output != nullptr && pclose(output) == 0;
    }

private:
    Words words_;
};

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

bool isAboutCuda(const std::string& error) {
    return !matchesIn(error, "(/cub/|/system/cuda/|"
                             "error: '?(cu[a-z_]+[A-Z0-9./]|cub|cooperative_groups|mma|nv|thrust/)|"
                             "'(__|cuda|cub|curand|nvcuda|thrust::|atomic|tex|surf|half)[^']*' "
                             "(was not|has not|does not|is not a member|in namespace)|"
                             "(identifier|type name|named) '(__|cuda|cub|curand|atomic|tex|surf))")
                .empty();
}

bool compileKernels(const Command& command, const std::string& onFailure, std::string& log) {
    const std::string source = command.valueOf("-c");
    const std::string object = command.valueOf("-o");
    const std::string translated = object + ".ii";
    const auto compile = [&](const std::string& path) {
        return command.with("-MD", 0).with("-MT", 1).with("-MF", 1).with("-c", 1, {"-c", path});
    };
    std::filesystem::remove(object + ".why");
    bool isCompiled = command.with("-c", 0, {"-E"}).with("-o", 1, {"-o", translated}).run(log);
    if (isCompiled) {
        const std::string text = translate(contentsOf(translated));
        std::ofstream(translated) << text;
        isCompiled = compile(translated).run(log);
    }
    std::filesystem::remove(translated);
    const Words errors = matchesIn(log, "^(.*error: .*)$");
    if (isCompiled || errors.empty() || onFailure == "never" ||
        (onFailure == "if-cuda" && !isAboutCuda(errors.front()))) {
        return isCompiled;
    }

    const std::string kernels = matchesIn(contentsOf(source), "\"(.*)\"").back();
    const std::string why = std::filesystem::path(kernels).filename().string() +
                            " does not compile for the emulator: " + errors.front();
    std::printf("%s\n", why.c_str());
    std::ofstream(object + ".why") << why;
    if (command.has("-MF") && !std::filesystem::exists(command.valueOf("-MF"))) {
        std::ofstream(command.valueOf("-MF")) << object << ":\n";
    }
    const Words submitted = matchesIn(contentsOf(kernels), "\\b([cg]pu[A-Z][a-z]+) *\\(");
    return compile(writeStubs(object + ".cpp", submitted, why)).run(log);
}

bool link(const Command& command, const std::string& onFailure, std::string& log) {
    std::string why = onFailure == "never" ? "it calls a library of NVIDIA's" : "";
    for (const std::string& word : command.words()) {
        why = why.empty() ? contentsOf(word + ".why") : why;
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
