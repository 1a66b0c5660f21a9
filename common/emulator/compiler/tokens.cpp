#include "tokens.h"

#include <algorithm>
#include <cctype>
#include <set>

namespace GpuLab::Emulator {
namespace {

bool isLetterOrDigit(char letter) {
    const auto byte = static_cast<unsigned char>(letter);
    return std::isalnum(byte) != 0 || letter == '_' || byte >= 0x80;
}

bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

std::size_t lengthOfToken(std::string_view rest) {
    std::size_t end = 1;
    if (rest[0] == '"' || rest[0] == '\'') {
        while (end < rest.size() && rest[end] != rest[0] && rest[end] != '\n') {
            end += rest[end] == '\\' ? 2 : 1;
        }
        return end + 1;
    }
    while (isLetterOrDigit(rest[0]) && end < rest.size() &&
           (isLetterOrDigit(rest[end]) || (rest[end] == '\'' && isDigit(rest[0])))) {
        ++end;
    }
    if (rest.substr(end - 1).starts_with("R\"")) {
        const std::string fence(rest.substr(end + 1, rest.find('(') - end - 1));
        return std::min(rest.find(')' + fence + '"'), rest.size()) + fence.size() + 2;
    }
    return end;
}

// A backslash joins the next line to it.
std::size_t lengthOfDirective(std::string_view rest) {
    std::size_t end = rest.find('\n');
    while (end < rest.size() && rest[rest.find_last_not_of('\r', end - 1)] == '\\') {
        end = rest.find('\n', end + 1);
    }
    return end;
}

} // namespace

Tokens::Tokens(std::string_view text) : text_(text) {
    std::set<std::string_view> systemHeaders;
    bool isInSystemHeader = false;
    while (!text.empty()) {
        std::size_t length = 1;
        if (text.starts_with("//") || text.starts_with("/*")) {
            const std::string_view end = text[1] == '/' ? "\n" : "*/";
            length = std::min(text.find(end, 2), text.size() - end.size()) + end.size();
        } else if (text[0] == '#') {
            // In `# 1 "file" 1 3`, the flag 1 enters the file, and 3 calls it a system header.
            const std::string_view line = text.substr(0, lengthOfDirective(text));
            if (const std::size_t last = line.rfind('"'); line[1] == ' ' && last < line.size()) {
                const std::string_view file = line.substr(0, last).substr(line.find('"'));
                if (line.substr(last).starts_with("\" 1 3")) {
                    systemHeaders.insert(file);
                }
                isInSystemHeader = systemHeaders.contains(file);
            }
            length = line.size();
        } else if (std::isspace(static_cast<unsigned char>(text[0])) == 0) {
            length = std::min(lengthOfToken(text), text.size());
            tokens_.push_back({text.substr(0, length), isInSystemHeader});
        }
        text.remove_prefix(length);
    }
}

bool Tokens::isOneOf(std::size_t at, std::initializer_list<std::string_view> texts) const {
    return std::ranges::find(texts, (*this)[at]) != texts.end();
}

bool Tokens::spell(std::size_t at, std::string_view signs) const {
    return std::ranges::all_of(
        signs, [&](char sign) { return (*this)[at++] == std::string_view(&sign, 1); });
}

bool Tokens::isName(std::size_t at) const {
    return at < size() && isLetterOrDigit((*this)[at][0]) && !isDigit((*this)[at][0]);
}

std::size_t Tokens::partnerOf(std::size_t at) const {
    constexpr std::string_view brackets = "()[]{}<>";
    const std::size_t kind = brackets.find((*this)[at]);
    const std::string_view own = brackets.substr(kind, 1);
    const std::string_view other = brackets.substr(kind ^ 1, 1);
    const bool isAngle = own == "<" || own == ">";
    for (std::size_t depth = 0; at < size(); at = kind % 2 == 0 ? at + 1 : at - 1) {
        if (isAngle && isOneOf(at, {"(", ")"})) {
            at = partnerOf(at);
        } else if ((*this)[at] == own) {
            ++depth;
        } else if ((*this)[at] == other && --depth == 0) {
            return at;
        }
    }
    return size() + 1; // A step in either direction is still outside.
}

std::size_t Tokens::after(std::size_t at) const {
    return (isOneOf(at, {"(", "[", "{"}) ? partnerOf(at) : at) + 1;
}

std::string Tokens::textOf(std::size_t begin, std::size_t end) const {
    std::string text;
    for (std::size_t at = begin; at < end; ++at) {
        const bool touches = at == begin || (*this)[at - 1].end() == (*this)[at].begin();
        text.append(touches ? 0 : 1, ' ').append((*this)[at]);
    }
    return text;
}

void Tokens::erase(std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < std::min(end, size()); ++at) {
        replace(at, "");
    }
}

std::string Tokens::editedText() const {
    std::string edited;
    auto done = text_.begin();
    for (const auto& [at, text] : replacements_) {
        if (at < size()) {
            edited.append(done, (*this)[at].begin()).append(text);
            done = (*this)[at].end();
        }
    }
    return edited.append(done, text_.end());
}

} // namespace GpuLab::Emulator
