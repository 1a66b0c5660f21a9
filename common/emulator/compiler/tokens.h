// C++ as tokens that can be replaced, while every line stays where it was.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace GpuLab::Emulator {

/// Each sign is a token of its own, so `<<<` and `<< <` are alike. A place outside the text holds
/// an empty token. Comments and directives have none.
class Tokens {
public:
    /// The text must outlive this.
    explicit Tokens(std::string_view text);

    std::size_t size() const { return tokens_.size(); }
    std::string_view operator[](std::size_t at) const {
        return at < size() ? tokens_[at].text : "";
    }
    bool isOneOf(std::size_t at, std::initializer_list<std::string_view> texts) const;
    /// Whether these signs follow each other from there.
    bool spell(std::size_t at, std::string_view signs) const;
    bool isName(std::size_t at) const;
    bool isInSystemHeader(std::size_t at) const { return tokens_[at].isInSystemHeader; }

    /// The bracket that matches the one at `at`, in either direction. `<` and `>` count only if it
    /// is one of them.
    std::size_t partnerOf(std::size_t at) const;
    /// The place after a token, or after the whole group that it opens with (, [ or {.
    std::size_t after(std::size_t at) const;
    /// The tokens from `begin` up to `end`, on one line.
    std::string textOf(std::size_t begin, std::size_t end) const;

    void replace(std::size_t at, std::string text) { replacements_[at] = std::move(text); }
    void erase(std::size_t begin, std::size_t end);
    std::string editedText() const;

private:
    struct Token {
        std::string_view text;
        bool isInSystemHeader;
    };

    std::string_view text_;
    std::vector<Token> tokens_;
    std::map<std::size_t, std::string> replacements_;
};

} // namespace GpuLab::Emulator
