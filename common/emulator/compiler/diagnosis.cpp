#include "diagnosis.h"

#include <cctype>

#include "text.h"

namespace GpuLab::Emulator {
namespace {

// Whether GCC offers a name of CUDA's that differs in one letter at most, and in case. The last
// letter does not count, as it tells real names apart: X from Y, for one.
bool isMisspelt(std::string error) {
    std::ranges::transform(error, error.begin(),
                           [](unsigned char letter) { return std::tolower(letter); });
    const Words written = matchesIn(error, "'((cuda|atomic|__sync)[a-z_]*)' was not declared");
    const Words offered = matchesIn(error, "did you mean '([a-z_]*)'");
    if (written.empty() || offered.empty()) {
        return false;
    }
    const std::string& a = written.front();
    const std::string& b = offered.front();
    const auto sameAtStart = std::ranges::mismatch(a, b).in1 - a.begin();
    const auto sameAtEnd =
        std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
    return sameAtStart + sameAtEnd + 1 >= std::max(std::ssize(a), std::ssize(b)) &&
           (sameAtEnd > 0 || a.size() != b.size());
}

// The first of these messages that names one of its lines, as FILE:7 or FILE(7), or its symbol.
std::string firstAbout(const Declaration& declaration, const std::string& source,
                       const Words& messages) {
    const auto found = std::ranges::find_if(messages, [&](const std::string& message) {
        if (!message.starts_with(source)) {
            return message.find(declaration.mangled) != std::string::npos;
        }
        const std::size_t line = std::strtoul(&message[source.size() + 1], nullptr, 10);
        return line >= declaration.firstLine && line <= declaration.lastLine;
    });
    return found == messages.end() ? "" : *found;
}

} // namespace

bool isAboutCuda(const std::string& error, const std::string& preprocessed) {
    if (isMisspelt(error)) {
        return false;
    }
    return preprocessed.find("/uncovered_headers/") != std::string::npos ||
           !matchesIn(error, "(/cub/|/system/cuda/|error: (cub|cuda|thrust)/|"
                             "'(__[a-z]|cuda[A-Z]|CUDA|curand[_A-Z]|atomic[A-Z]|tex[123]D|texture'|"
                             "thrust::cuda')[^ ]* (was not|has not|does not|is not)|"
                             "'struct cuda[A-Za-z]*' has no member)")
                .empty();
}

Words errorsIn(const std::string& log) {
    return matchesIn(log, "^((.*error( #[0-9A-Z-]+)?|ptxas (error|fatal) *): .*)$");
}

std::vector<Blamed> blamedBy(const std::string& log, const std::string& source,
                             const std::string& text) {
    std::vector<Blamed> blamed;
    const std::vector<Declaration> declarations = declarationsIn(text);
    const Words errors = errorsIn(log);
    const Words uses =
        matchesIn(errors.empty() ? "" : log, "^(.*(required from here|in expansion of macro).*)$");
    for (const Words* messages : {&errors, &uses}) {
        for (auto each = declarations.rbegin(); each != declarations.rend(); ++each) {
            if (const std::string own = firstAbout(*each, source, *messages); !own.empty()) {
                blamed.push_back({*each, messages == &errors ? own : errors.front()});
            }
        }
        if (!blamed.empty()) {
            break;
        }
    }
    return blamed;
}

} // namespace GpuLab::Emulator
