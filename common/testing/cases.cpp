#include <gpulab/testing/cases.h>

#include <cmath>
#include <sstream>

#include <gpulab/files/file.h>
#include <gpulab/harness/json.h>

namespace GpuLab::Testing {
namespace {

using Harness::Json;

bool hasValues(const std::string& out, const Json& wanted) {
    const Json found = Json::parse(out);
    for (const auto& [key, value] : wanted.items()) {
        if (std::abs(found.at(key).get<double>() / value.get<double>() - 1) > 1e-12) {
            return false;
        }
    }
    return true;
}

// The patterns are words with | between them.
bool hasNote(const std::string& notes, const std::string& pattern) {
    std::istringstream words(pattern.substr(pattern.starts_with("(?i)") ? 4 : 0));
    for (std::string word; std::getline(words, word, '|');) {
        if (notes.find(word) != std::string::npos) {
            return true;
        }
    }
    return false;
}

} // namespace

std::size_t expectCases(const Harness::Program& program) {
    const std::string folder = GPULAB_CASES_DIR "/";
    const TemporaryFolder outputs;
    std::size_t count = 0;
    for (const Json& row : Json::parse(Files::readFile(folder + "cases.json"))) {
        std::vector<std::string> arguments = row["run"];
        if (arguments.front() != program.name) {
            continue;
        }
        arguments.erase(arguments.begin());
        std::vector<std::string> paths;
        for (std::string& argument : arguments) {
            if (argument.find('.') != std::string::npos) {
                const std::string input = folder + argument;
                paths.push_back(std::filesystem::exists(input) ? input : outputs.path(argument));
                argument = paths.back();
            }
        }
        arguments.emplace_back("--json");
        Output output = runProgram(program, arguments);
        for (const std::string& path : paths) { // A file's name is no note.
            for (std::size_t at = 0; (at = output.err.find(path)) != std::string::npos;) {
                output.err.replace(at, path.size(), "FILE");
            }
        }
        const bool isRefused = output.status == 2 && row.value("or_refusal", false) &&
                               output.err.find("FILE:") != std::string::npos;
        const bool isRead =
            output.status == 0 && ((row.contains("want") && hasValues(output.out, row["want"])) ||
                                   hasNote(output.err, row.value("or_note", "")));
        EXPECT_TRUE(isRefused || isRead) << row << "\n" << output.out << output.err;
        ++count;
    }
    return count;
}

} // namespace GpuLab::Testing
