#include <gpulab/files/csv.h>

namespace GpuLab::Files {

std::string csvText(std::string_view text) {
    constexpr std::size_t none = std::string_view::npos;
    const bool isSignedNumber = text.size() > 1 &&
                                text.find_first_not_of("0123456789.", 1) == none &&
                                (text[0] == '-' || text[0] == '+');
    const bool isFormula = text.find_first_of("=+-@\t\r") == 0 && !isSignedNumber;
    const bool needsQuotes = text.find_first_of(",;\"\t\r\n") != none;
    std::string cell = std::string(needsQuotes ? "\"" : "") + (isFormula ? "'" : "");
    for (const char letter : text) {
        cell.append(letter == '"' ? 2 : 1, letter);
    }
    return needsQuotes ? cell + '"' : cell;
}

} // namespace GpuLab::Files
