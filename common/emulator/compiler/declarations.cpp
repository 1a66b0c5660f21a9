#include "declarations.h"

#include <algorithm>
#include <sstream>

#include "tokens.h"

namespace GpuLab::Emulator {
namespace {

// The place after the `namespace a::b {` or `extern "C" {` that starts there, if one does.
std::size_t afterOpening(const Tokens& tokens, std::size_t at) {
    if (tokens[at] == "extern" && tokens[at + 1].starts_with('"') && tokens[at + 2] == "{") {
        return at + 3;
    }
    std::size_t end = at;
    while (tokens[at] == "namespace" && (tokens.isName(end) || tokens[end] == ":")) {
        ++end;
    }
    return end > at && tokens[end] == "{" ? end + 1 : at;
}

// A semicolon ends it, or the body that follows parameters.
std::size_t endOfDeclaration(const Tokens& tokens, std::size_t at) {
    for (bool hasParameters = false; at < tokens.size(); at = tokens.after(at)) {
        if (tokens[at] == ";" || (tokens[at] == "{" && hasParameters)) {
            return std::min(tokens.after(at), tokens.size());
        }
        hasParameters = hasParameters || tokens[at] == "(";
    }
    return tokens.size();
}

// The first name before parameters, a value or the end, which is none of the compiler's own.
std::size_t placeOfName(const Tokens& tokens, std::size_t at, std::size_t end) {
    while (at < end && !(tokens.isName(at) && !tokens[at].starts_with("__") &&
                         tokens.isOneOf(at + 1, {"(", "=", "[", "{", ";"}))) {
        const bool isTemplate = tokens[at] == "template" && tokens[at + 1] == "<";
        if (!isTemplate && tokens[at + 1] == "<" && tokens[tokens.partnerOf(at + 1) + 1] == "(") {
            break; // A specialisation.
        }
        at = isTemplate ? tokens.partnerOf(at + 1) + 1 : tokens.after(at);
    }
    return at;
}

std::string mangle(std::string_view name) {
    return name.empty() ? "" : std::to_string(name.size()).append(name);
}

std::set<std::string> callsIn(const Tokens& tokens, std::size_t at, std::size_t end) {
    std::set<std::string> calls;
    for (; at < end; ++at) {
        if (tokens.isName(at) && tokens.isOneOf(at + 1, {"(", "<"}) && tokens[at - 1] != "." &&
            !tokens.spell(at - 2, "->") && !tokens.isOneOf(at - 3, {"std", "thrust"})) {
            calls.emplace(tokens[at]);
        }
    }
    return calls;
}

} // namespace

std::vector<Declaration> declarationsIn(const std::string& text) {
    const Tokens tokens(text);
    const auto lineOf = [&](std::size_t at) {
        return 1 + static_cast<std::size_t>(std::count(text.data(), tokens[at].data(), '\n'));
    };
    std::vector<Declaration> found;
    std::vector<std::string_view> scopes{""};
    for (std::size_t at = 0, end = 0; at < tokens.size(); at = end) {
        if (end = afterOpening(tokens, at); end > at) {
            scopes.push_back(tokens[at] == "namespace" && end > at + 2 ? tokens[end - 2] : "");
        } else if (tokens[at] == "}") {
            scopes.resize(std::max<std::size_t>(scopes.size(), 2) - 1);
            ++end;
        } else {
            end = endOfDeclaration(tokens, at);
            const std::size_t place = placeOfName(tokens, at, end);
            const std::string name(place < end ? tokens[place] : "a declaration");
            const auto scope = tokens.spell(place - 2, "::") ? tokens[place - 3] : scopes.back();
            found.push_back({name, mangle(scope) + mangle(name), tokens[end - 1] == "}",
                             callsIn(tokens, at, end), lineOf(at), lineOf(end - 1), at, end});
        }
    }
    return found;
}

std::string takeOut(const Declaration& declaration, std::string& text) {
    Tokens tokens(text);
    std::string taken = tokens.textOf(declaration.firstToken, declaration.endToken);
    tokens.erase(declaration.firstToken, declaration.endToken);
    std::istringstream lines(tokens.editedText());
    text.clear();
    std::string line;
    for (std::size_t number = 1; std::getline(lines, line); ++number) {
        const bool isOwn = number > declaration.firstLine && number < declaration.lastLine;
        text += (isOwn && line.find("#pragma") != std::string::npos ? "" : line) + '\n';
    }
    return taken;
}

} // namespace GpuLab::Emulator
