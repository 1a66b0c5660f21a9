// The header is a Python dictionary: {'descr': '<f8', 'fortran_order': False, 'shape': (3, 4), }
#include <algorithm>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <gpulab/error.h>

#include "npy_file.h"

namespace GpuLab::Files {
namespace {

constexpr std::size_t maxDimensions = 64; // NumPy's own limit.

// JSON differs in its quotes, brackets and capitals, and has no comma before a closing bracket.
nlohmann::json parsePython(std::string_view text) {
    constexpr std::string_view python = "'()TFL"; // Python 2 wrote 3L.
    constexpr std::string_view inJson = "\"[]tf ";
    std::string json;
    for (const char letter : text.substr(0, text.find('}') + 1)) {
        if (letter == ')' || letter == '}') {
            json.erase(json.find_last_not_of(", \t\r\n") + 1);
        }
        const std::size_t place = python.find(letter);
        json += place == std::string_view::npos ? letter : inJson[place];
    }
    return nlohmann::json::parse(json, nullptr, false);
}

NpyHeader parseDictionary(std::string_view text, const std::string& name) {
    if (text.find("[(") != std::string_view::npos) {
        throw InputError(name +
                         ": the array holds records; save a plain array of the fields you need");
    }
    const std::string broken = name + ": the .npy header is broken: ";
    nlohmann::json fields = parsePython(text);
    if (!fields.is_object() || fields.size() != 3 || !fields["descr"].is_string() ||
        !fields["fortran_order"].is_boolean()) {
        throw InputError(broken + "it is no dictionary of descr, fortran_order and shape");
    }
    const nlohmann::json& shape = fields["shape"];
    if (!shape.is_array() || shape.size() > maxDimensions ||
        !std::ranges::all_of(shape, &nlohmann::json::is_number_unsigned)) {
        throw InputError(broken + "the shape is not up to 64 sizes");
    }
    return {fields["descr"].get<std::string>(), fields["fortran_order"].get<bool>(),
            shape.get<std::vector<std::size_t>>()};
}

} // namespace

NpyHeader parseNpyHeader(std::string_view bytes, const std::string& name) {
    if (!bytes.starts_with(npyMagic)) {
        throw InputError(name + ": not a .npy file");
    }
    const auto byteAt = [&](std::size_t i) -> std::size_t {
        if (i >= bytes.size()) {
            throw InputError(name + ": the file ends inside its .npy header");
        }
        return static_cast<unsigned char>(bytes[i]);
    };
    const std::size_t version = byteAt(npyMagic.size());
    if (version < 1 || version > 3) {
        throw InputError(
            fmt::format("{}: .npy version {} is unknown; 1 to 3 are read", name, version));
    }
    const std::size_t lengthAt = npyMagic.size() + 2;
    const std::size_t textAt = lengthAt + (version == 1 ? 2 : 4);
    std::size_t length = 0;
    for (std::size_t i = textAt; i-- > lengthAt;) {
        length = length << 8 | byteAt(i);
    }
    byteAt(textAt + length - 1);
    NpyHeader header = parseDictionary(bytes.substr(textAt, length), name);
    header.dataOffset = textAt + length;
    return header;
}

std::string formatNpyHeader(const std::string& type, const std::vector<std::size_t>& shape) {
    constexpr std::size_t alignment = 64;
    std::string text = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                   type, fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
    const std::size_t used = npyMagic.size() + 4 + text.size() + 1;
    text.append((alignment - used % alignment) % alignment, ' ').push_back('\n');
    return std::string(npyMagic) + '\1' + '\0' + static_cast<char>(text.size() & 0xFF) +
           static_cast<char>(text.size() >> 8) + text;
}

} // namespace GpuLab::Files
