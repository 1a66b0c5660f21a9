#include "link.h"

#include <memory>

#include <cxxabi.h>

#include "stubs.h"
#include "text.h"

namespace GpuLab::Emulator {
namespace {

// Why code was left out of the command's objects, by a piece of its symbol.
std::map<std::string, std::string> compileErrorsOf(const Command& command) {
    std::map<std::string, std::string> errors;
    for (const std::string& word : command.words()) {
        for (const std::string& line : matchesIn(contentsOf(word + ".why"), "^(.+)$")) {
            errors.emplace(line.substr(0, line.find('\t')), line.substr(line.find('\t') + 1));
        }
    }
    return errors;
}

std::string demangled(const std::string& symbol) {
    const std::unique_ptr<char, void (*)(void*)> name(
        abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
    return name ? name.get() : symbol;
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
                const auto errors = compileErrorsOf(command);
                reasons.emplace(object, errors.empty() ? "no file defines the variable " + name
                                                       : errors.begin()->second);
            }
        }
    }
    reasons.erase("");
    return reasons;
}

} // namespace

bool linkWithStubs(const Command& command, const std::string& why, std::string& log) {
    if (command.with("-o", 0, {"-Wl,--no-demangle", "-o"}).run(log)) {
        return true;
    }
    const auto errors = compileErrorsOf(command);
    Missing missing;
    for (const std::string& symbol : matchesIn(log, "undefined [a-z :]*[ `]([A-Za-z0-9_]+)'?$")) {
        std::string own = why;
        std::size_t longest = 0;
        for (const auto& [piece, error] : errors) {
            if (piece.size() >= longest && symbol.find(piece) != std::string::npos) {
                own = error;
                longest = piece.size();
            }
        }
        if (own.empty()) {
            own = "it does not link: undefined reference to `" + demangled(symbol) + "'";
            std::printf("%s\n", own.c_str());
        }
        missing[own].symbols.push_back(symbol);
    }
    if (missing.empty()) {
        return false;
    }
    const std::string stubs = writeStubs(command.valueOf("-o") + ".cpp", missing);
    const bool isLinked = command.with("-o", 0, {"-fPIC", stubs, "-o"}).run(log);
    std::filesystem::remove(stubs);
    return isLinked;
}

bool linkSubmission(Command command, std::string& log) {
    std::string why;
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
