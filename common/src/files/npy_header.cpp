// The header is a Python dictionary: {'descr': '<f8', 'fortran_order': False, 'shape': (3, 4), }
#include "npy_header.h"

#include <algorithm>
#include <charconv>
#include <set>

#include <fmt/ranges.h>

#include <gpulab/error.h>

namespace GpuLab::Files {
namespace {

constexpr std::size_t maxDimensions = 64; // NumPy's own limit.

class DictionaryReader {
public:
    DictionaryReader(std::string_view text, const std::string& name) : text_(text), name_(name) {}

    NpyHeader read() {
        NpyHeader header;
        std::set<std::string> seen;
        expect("{");
        while (!accept("}")) {
            const std::string key = quoted();
            expect(":");
            if (key == "descr") {
                header.type = type();
            } else if (key == "fortran_order") {
                header.fortranOrder = boolean();
            } else if (key == "shape") {
                header.shape = tuple();
            } else {
                fail("it has an unknown key");
            }
            seen.insert(key);
            accept(",");
        }
        if (seen.size() != 3) {
            fail("it lacks one of descr, fortran_order and shape");
        }
        return header;
    }

private:
    [[noreturn]] void fail(const std::string& cause) const {
        throw InputError(name_ + ": the .npy header is broken: " + cause);
    }

    bool accept(std::string_view token) {
        text_.remove_prefix(std::min(text_.size(), text_.find_first_not_of(" \t\r\n")));
        const bool found = text_.starts_with(token);
        text_.remove_prefix(found ? token.size() : 0);
        return found;
    }

    void expect(std::string_view token) {
        if (!accept(token)) {
            fail(fmt::format("expected {}", token));
        }
    }

    std::string quoted() {
        const char quote = accept("\"") ? '"' : '\'';
        if (quote == '\'') {
            expect("'");
        }
        const std::size_t end = text_.find(quote);
        if (end == std::string_view::npos) {
            fail("a quote is not closed");
        }
        std::string value(text_.substr(0, end));
        text_.remove_prefix(end + 1);
        return value;
    }

    std::string type() {
        if (accept("[")) {
            throw InputError(
                name_ + ": the array holds records; save a plain array of the fields you need");
        }
        return quoted();
    }

    bool boolean() {
        if (accept("True")) {
            return true;
        }
        expect("False");
        return false;
    }

    std::vector<std::size_t> tuple() {
        std::vector<std::size_t> sizes;
        expect("(");
        while (!accept(")")) {
            std::size_t size = 0;
            const auto [end, error] =
                std::from_chars(text_.data(), text_.data() + text_.size(), size);
            if (error != std::errc{} || sizes.size() == maxDimensions) {
                fail("the shape is not up to 64 sizes");
            }
            text_.remove_prefix(static_cast<std::size_t>(end - text_.data()));
            sizes.push_back(size);
            accept("L"); // Python 2 wrote 3L.
            accept(",");
        }
        return sizes;
    }

    std::string_view text_;
    const std::string& name_;
};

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
    NpyHeader header = DictionaryReader(bytes.substr(textAt, length), name).read();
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
