// A command line of the compiler's, to be changed and run.
#pragma once

#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

namespace GpuLab::Emulator {

using Words = std::vector<std::string>;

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

} // namespace GpuLab::Emulator
