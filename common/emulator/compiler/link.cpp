#include "link.h"

#include "stubs.h"
#include "text.h"

namespace GpuLab::Emulator {
namespace {

// Why code was left out of the command's objects, or nothing.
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

} // namespace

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
    const std::string stubs = writeStubs(command.valueOf("-o") + ".cpp", {{why, {missing}}});
    const bool isLinked = command.with("-o", 0, {"-fPIC", stubs, "-o"}).run(log);
    std::filesystem::remove(stubs);
    return isLinked;
}

bool linkSubmission(Command command, std::string& log) {
    std::string why = compileErrorsOf(command);
    for (const std::string& word : Words(command.words())) {
        if (std::filesystem::exists(word + ".stubs.cpp")) {
            command = command.with(word, 0, {word, "-fPIC", word + ".stubs.cpp"});
        }
    }
    while (!command.run(log)) {
        const auto unlinkable = unlinkableIn(command, log);
        if (unlinkable.empty()) {
            if (linkWithStubs(command, why, log)) {
                return true;
            }
            const std::string module = command.valueOf("-o");
            const std::string stubs =
                writeStubs(module + ".cpp", {{"it does not link: " + log.substr(0, 500), {}}});
            std::printf("%s", log.c_str());
            return Command({command.words().front(), "-shared", "-fPIC", stubs, "-o", module})
                .run(log);
        }
        for (const auto& [object, reason] : unlinkable) {
            const std::string source = contentsOf(object + ".source");
            Missing missing;
            addSubmittedFunctions(contentsOf(source), missing[reason]);
            command = command.with(object + ".stubs.cpp", 0)
                          .with(object, 0, {writeStubs(object + ".cpp", missing)});
            std::printf("%s is left out: %s\n", nameOf(source).c_str(), reason.c_str());
            why = why.empty() ? reason : why;
        }
    }
    return true;
}

} // namespace GpuLab::Emulator
