// The few things in CUDA that no macro can turn into C++:
//
//   kernel<<<grid, block>>>(a)    launcher([&](auto& a) { kernel(a); }, grid, block)(a)
//   __global__ void f() { ... }   void f() { enterKernel(__func__); ... }
//   __shared__ int a[32];         typedef int aType[32]; static auto& a = shared...<aType>("a");
//   __device__ int b = 1;         int bImage = 1; static auto& b = variable(bImage, "b", ...);
//   asm("...");                   notCovered("inline PTX");
//
// So every array that a kernel can reach lies in the emulator's memory, where it knows its bounds.
#include "translate.h"

#include "tokens.h"

namespace GpuLab::Emulator {
namespace {

const std::string calls = " ::GpuLab::Emulator::";

// Where the expression starts that names a kernel, such as Scan::sweep<T, 4> or kernels[i].
std::size_t startOfKernel(const Tokens& tokens, std::size_t end) {
    const auto endsOperand = [&](std::size_t at) {
        return tokens.isOneOf(at, {">", "]"}) ||
               (tokens.isName(at) && !tokens.isOneOf(at, {"else", "do", "return"}));
    };
    std::size_t start = end;
    while (start - 1 < tokens.size()) {
        const bool isGroup = tokens.isOneOf(start - 1, {">", ")", "]"});
        start = isGroup ? tokens.partnerOf(start - 1) : start - 1;
        const std::size_t link = tokens.spell(start - 2, "::") || tokens.spell(start - 2, "->") ? 2
                                 : tokens[start - 1] == "."                                     ? 1
                                                                                                : 0;
        start -= link;
        if ((!isGroup && link == 0) || !endsOperand(start - 1)) {
            break;
        }
    }
    return start;
}

// Returns the lambda that calls the kernel. Arguments such as NULL, 0 and {1, 2} move into it,
// since they have no type to be passed on as.
std::string callOf(Tokens& tokens, const std::string& kernel, std::size_t open) {
    const std::size_t close = std::min(tokens.partnerOf(open), tokens.size());
    std::vector<std::size_t> separators{open};
    for (std::size_t at = open + 1; at < close; at = tokens.after(at)) {
        if (tokens[at] == "<" && tokens[at - 1].ends_with("_cast")) {
            at = tokens.partnerOf(at);
        } else if (tokens[at] == "<" || tokens.spell(at, "...")) { // Its commas could mislead.
            return "[&](auto&... given_) { " + kernel + "(given_...); }";
        } else if (tokens[at] == ",") {
            separators.push_back(at);
        }
    }
    separators.push_back(close);
    std::string parameters;
    std::string arguments;
    for (std::size_t i = 0; close > open + 1 && i + 1 < separators.size(); ++i) {
        const std::size_t begin = separators[i] + 1;
        const std::size_t end = separators[i + 1];
        std::string argument = "given" + std::to_string(i) + "_";
        parameters.append(i == 0 ? "" : ", ").append("auto& ").append(argument);
        if (tokens.isOneOf(begin, {"0", "__null", "{"}) && tokens.after(begin) == end) {
            argument = tokens.textOf(begin, end);
            tokens.erase(begin, end);
            tokens.replace(begin, "0");
        }
        arguments.append(i == 0 ? "" : ", ").append(argument);
    }
    return "[&](" + parameters + ") { " + kernel + "(" + arguments + "); }";
}

void rewriteLaunch(Tokens& tokens, std::size_t open) {
    std::size_t close = open + 3;
    while (close < tokens.size() && tokens[close] != ";" && !tokens.spell(close, ">>>(")) {
        close = tokens.after(close);
    }
    const std::size_t start = startOfKernel(tokens, open);
    if (tokens[close] != ">" || start >= open) {
        return;
    }
    const std::string kernel = tokens.textOf(start, open);
    tokens.erase(start, open + 3);
    tokens.replace(start, calls + "launcher(" + callOf(tokens, kernel, close + 3) + ", ");
    tokens.erase(close, close + 3);
    tokens.replace(close, ")");
}

// A thread may return before a barrier, but may not pass one by. So each `return` is marked.
void rewriteBody(Tokens& tokens, std::size_t at) {
    const bool isKernel = tokens[at] == "__global__";
    while (at < tokens.size() && !tokens.isOneOf(at, {"{", ";"})) {
        at = tokens.after(at);
    }
    if (tokens[at] != "{") {
        return;
    }
    if (isKernel) {
        tokens.replace(at, "{" + calls + "enterKernel(__func__);");
    }
    for (const std::size_t end = tokens.partnerOf(at); at < end; ++at) {
        if (tokens[at] == "return" && tokens[at + 1] == ";") {
            tokens.replace(at, "switch (" + calls + "returnEarly()) default: return");
        }
    }
}

struct Declaration {
    std::size_t begin = 0;
    std::size_t end = 0; // Its semicolon.
    std::vector<std::size_t> names;
};

// The one that holds the token at `at`. It has no names unless it declares plain variables.
Declaration declarationAround(const Tokens& tokens, std::size_t at) {
    Declaration found{.begin = at, .names = {}};
    while (found.begin > 0 && !tokens.isOneOf(found.begin - 1, {";", "{", "}"})) {
        --found.begin;
    }
    bool isInValue = false;
    for (; at < tokens.size() && tokens[at] != ";"; at = tokens.after(at)) {
        if (isInValue) {
            isInValue = tokens[at] != ",";
        } else if (tokens.isOneOf(at, {"__attribute__", "alignas", "decltype"})) {
            ++at;
        } else if (tokens.isOneOf(at, {"(", "operator"})) {
            return {};
        } else if (tokens[at] == "<") {
            at = tokens.partnerOf(at);
        } else if (tokens.isName(at) && !tokens.isOneOf(at, {"struct", "union"}) &&
                   tokens.isOneOf(at + 1, {"[", ",", ";", "=", "{", "__attribute__"}) &&
                   !tokens.isOneOf(at - 1, {"struct", "union"})) {
            // Of `int __attribute__((...)) a`, the last word is the name.
            if (tokens[at + 1] != "__attribute__" || !tokens.isName(tokens.after(at + 2))) {
                found.names.push_back(at);
                isInValue = true;
            }
        }
    }
    found.end = at;
    return found;
}

bool holds(const Tokens& tokens, const Declaration& declaration,
           std::initializer_list<std::string_view> words) {
    for (std::size_t at = declaration.begin; at < declaration.names.front(); ++at) {
        if (tokens.isOneOf(at, words)) {
            return true;
        }
    }
    return false;
}

// Whether the same scope has an extern declaration of its first name further up.
bool isRepeated(const Tokens& tokens, const Declaration& declaration) {
    for (std::size_t at = declaration.begin - 1; at < tokens.size() && tokens[at] != "{"; --at) {
        if (tokens[at] == "}") {
            at = tokens.partnerOf(at);
        } else if (tokens[at] == "extern" && !tokens.isInSystemHeader(at)) {
            const Declaration earlier = declarationAround(tokens, at);
            if (!earlier.names.empty() &&
                tokens[earlier.names.front()] == tokens[declaration.names.front()]) {
                return true;
            }
        }
    }
    return false;
}

// Gives each name the suffix, and declares the name itself as place(new name, "name"<more>).
void placeElsewhere(Tokens& tokens, const Declaration& declaration, const std::string& suffix,
                    std::string (*place)(const std::string& renamed), const std::string& more) {
    std::string added = ";";
    for (const std::size_t at : declaration.names) {
        const std::string name(tokens[at]);
        tokens.replace(at, name + suffix);
        added.append(" static auto& ").append(name).append(" = ").append(calls);
        added.append(place(name + suffix)).append("\"").append(name).append("\"");
        added.append(more).append(");");
    }
    tokens.replace(declaration.end, added);
}

void rewriteShared(Tokens& tokens, std::size_t keyword) {
    const Declaration declaration = declarationAround(tokens, keyword);
    if (declaration.names.empty()) {
        return;
    }
    if (isRepeated(tokens, declaration)) {
        tokens.erase(declaration.begin, declaration.end);
        return;
    }
    for (std::size_t at = declaration.begin; at < declaration.end; ++at) {
        if (tokens.isOneOf(at, {"extern", "static", "__device__"})) {
            tokens.erase(at, at + 1);
        } else if (tokens[at] == "alignas") { // Every array starts a page.
            tokens.erase(at, tokens.after(at + 1));
        }
    }
    if (tokens[declaration.names.front() + 1] == "=") {
        tokens.replace(
            keyword, "static_assert(false, \"a __shared__ variable cannot have an initialiser\");");
        return;
    }
    tokens.replace(keyword, "typedef");
    placeElsewhere(
        tokens, declaration, "Type_",
        [](const std::string& type) { return "sharedArrayOfConstantSize<" + type + ">("; }, "");
}

// Functions, lambdas and constants that the compiler may fold stay as they are.
void rewriteVariable(Tokens& tokens, std::size_t keyword) {
    const Declaration declaration =
        tokens[keyword - 1] == "]" ? Declaration{} : declarationAround(tokens, keyword);
    if (declaration.names.empty() || isRepeated(tokens, declaration) ||
        holds(tokens, declaration, {"constexpr", "extern", "template", "__shared__"}) ||
        (holds(tokens, declaration, {"const"}) && !holds(tokens, declaration, {"*"}))) {
        return;
    }
    const char* const space = holds(tokens, declaration, {"__constant__"})  ? "Constant"
                              : holds(tokens, declaration, {"__managed__"}) ? "Managed"
                                                                            : "Global";
    placeElsewhere(
        tokens, declaration, "Image_",
        [](const std::string& image) { return "variable(" + image + ", "; },
        ", " + calls + "Space::" + space);
}

void rewriteAssembly(Tokens& tokens, std::size_t keyword) {
    const std::size_t open = keyword + (tokens[keyword + 1] == "(" ? 1 : 2);
    if (tokens[open] == "(" && tokens[open + 1] != "\"\"") {
        tokens.erase(keyword, tokens.after(open));
        tokens.replace(keyword, calls + "notCovered(\"inline PTX\")");
    }
}

} // namespace

std::string translate(std::string_view cuda) {
    Tokens tokens(cuda);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const bool isSpace = tokens.isOneOf(at, {"__device__", "__constant__", "__managed__"});
        // The standard library has __attribute__((__noinline__)), so that cannot be a macro.
        if (isSpace || tokens[at] == "__global__" ||
            (tokens[at] == "__noinline__" && !tokens.isOneOf(at - 1, {"(", ",", ":"}))) {
            tokens.erase(at, at + 1);
        }
        if (tokens[at] == "__forceinline__") { // nvcc takes it beside `inline`, and GCC only one.
            const bool isInline = tokens[at - 2] == "inline" || tokens[at - 1] == "inline" ||
                                  tokens[at + 1] == "inline" || tokens[at + 2] == "inline";
            tokens.replace(at, isInline ? "" : "inline");
        }
        if (tokens.isInSystemHeader(at)) {
            continue;
        }
        if (tokens.spell(at, "<<<") && tokens[at - 1] != "operator") {
            rewriteLaunch(tokens, at);
        } else if (tokens[at] == "__global__") {
            rewriteBody(tokens, at);
        } else if (tokens[at] == "__shared__") {
            rewriteShared(tokens, at);
        } else if (isSpace) {
            rewriteVariable(tokens, at);
            rewriteBody(tokens, at);
        } else if (tokens.isOneOf(at, {"asm", "__asm", "__asm__"})) {
            rewriteAssembly(tokens, at);
        }
    }
    return tokens.editedText();
}

} // namespace GpuLab::Emulator
