#include "declarations.h"

#include <algorithm>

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
std::string nameDeclared(const Tokens& tokens, std::size_t at, std::size_t end) {
    for (; at < end; at = tokens.after(at)) {
        if (tokens.isName(at) && !tokens[at].starts_with("__") &&
            tokens.isOneOf(at + 1, {"(", "=", "[", "{", ";"})) {
            return std::string(tokens[at]);
        }
    }
    return "a declaration";
}

} // namespace

std::vector<Declaration> declarationsIn(const std::string& text) {
    const Tokens tokens(text);
    const auto lineOf = [&](std::size_t at) {
        return 1 + static_cast<std::size_t>(std::count(text.data(), tokens[at].data(), '\n'));
    };
    std::vector<Declaration> found;
    for (std::size_t at = 0; at < tokens.size();) {
        std::size_t end = tokens[at] == "}" ? at + 1 : afterOpening(tokens, at);
        if (end == at) {
            end = endOfDeclaration(tokens, at);
            found.push_back({nameDeclared(tokens, at, end), lineOf(at), lineOf(end - 1), at, end});
        }
        at = end;
    }
    return found;
}

std::string takeOut(const Declaration& declaration, std::string& text) {
    Tokens tokens(text);
    std::string taken = tokens.textOf(declaration.firstToken, declaration.endToken);
    tokens.erase(declaration.firstToken, declaration.endToken);
    text = tokens.editedText();
    return taken;
}

} // namespace GpuLab::Emulator
