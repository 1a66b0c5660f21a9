#include "text.h"

#include <algorithm>
#include <bit>

#include <gpulab/error.h>

namespace GpuLab::Files {
namespace {

constexpr std::string_view noBreakSpace = "\xC2\xA0";

bool isContinuation(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

bool isUtf8(std::string_view bytes) {
    int owed = 0;
    for (const char byte : bytes) {
        const int ones = std::countl_one(static_cast<unsigned char>(byte));
        if ((owed > 0) != (ones == 1) || ones > 4) {
            return false;
        }
        owed = owed > 0 ? owed - 1 : std::max(0, ones - 1);
    }
    return owed == 0;
}

void replaceAll(std::string& text, std::string_view from, std::string_view to) {
    std::size_t found = text.find(from);
    if (found == std::string::npos) {
        return;
    }
    std::string result;
    std::size_t done = 0;
    for (; found != std::string::npos; found = text.find(from, done)) {
        result.append(text, done, found - done).append(to);
        done = found + from.size();
    }
    text = std::move(result.append(text, done));
}

} // namespace

void appendUtf8(std::string& text, char32_t code) {
    const int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text.push_back(static_cast<char>(more == 0 ? code : 0xFF80U >> more | code >> 6 * more));
    for (int shift = 6 * (more - 1); shift >= 0; shift -= 6) {
        text.push_back(static_cast<char>(0x80 | (code >> shift & 0x3F)));
    }
}

void refuseLine(const std::string& name, std::size_t line, const std::string& cause) {
    throw InputError(name + ":" + std::to_string(line) + ": " + cause);
}

Encoding encodingOf(std::string_view start, const std::string& name) {
    if (start.starts_with("PK\3\4") || start.starts_with("\x1F\x8B")) {
        throw InputError(name +
                         ": this is a compressed file, such as .xlsx, .npz or .gz; unpack it, "
                         "or save the numbers as CSV or .npy");
    }
    // Without a mark, UTF-16 shows by the zero half of its first, ASCII, character.
    const bool oneZero =
        start.size() >= 2 && start.size() % 2 == 0 && (start[0] == 0) != (start[1] == 0);
    if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF") || oneZero) {
        return start[0] == '\xFE' || start[0] == 0 ? Encoding::Utf16Big : Encoding::Utf16Little;
    }
    return Encoding::Bytes;
}

std::size_t appendUtf16(std::string_view bytes, Encoding encoding, std::string& text) {
    const auto unitAt = [&](std::size_t i) {
        const char32_t first = static_cast<unsigned char>(bytes[i]);
        const char32_t second = static_cast<unsigned char>(bytes[i + 1]);
        return static_cast<char32_t>(encoding == Encoding::Utf16Big ? first << 8 | second
                                                                    : second << 8 | first);
    };
    std::size_t i = 0;
    for (; i + 2 <= bytes.size(); i += 2) {
        char32_t code = unitAt(i);
        const bool startsPair = code >> 10 == 0x36;
        if (startsPair && i + 4 > bytes.size()) {
            break;
        }
        if (startsPair && unitAt(i + 2) >> 10 == 0x37) {
            i += 2;
            code = 0x10000 + ((code & 0x3FF) << 10) + (unitAt(i) & 0x3FF);
        }
        appendUtf8(text, code);
    }
    return i;
}

std::string tidyText(std::string_view bytes) {
    if (std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; })) {
        return std::string(bytes);
    }
    std::string text;
    if (isUtf8(bytes)) {
        text = bytes;
    } else {
        for (const char byte : bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0)) {
            // Windows has printing characters where Latin-1 has none.
            constexpr std::u16string_view windows = u"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
            const auto code = static_cast<unsigned char>(byte);
            appendUtf8(text, code >> 5 == 4 ? windows[code - 0x80] : code);
        }
    }
    // The byte-order mark, the zero-width space and the two direction marks show as nothing.
    for (const char* unseen : {"\xEF\xBB\xBF", "\xE2\x80\x8B", "\xE2\x80\x8E", "\xE2\x80\x8F"}) {
        replaceAll(text, unseen, "");
    }
    replaceAll(text, "\xE2\x88\x92", "-");
    if (text.find("\xEF\xBC") != std::string::npos) { // The full-width forms of East Asian text.
        for (const char plain : std::string_view("+,-.0123456789")) {
            replaceAll(text, std::string("\xEF\xBC") + static_cast<char>(plain + 0x60),
                       {&plain, 1});
        }
    }
    return text;
}

std::string decodeText(std::string_view bytes, const std::string& name) {
    std::string text;
    if (const Encoding encoding = encodingOf(bytes, name); encoding != Encoding::Bytes) {
        if (appendUtf16(bytes, encoding, text) != bytes.size()) {
            throw InputError(name + ": the UTF-16 text is cut short");
        }
        bytes = text;
    }
    text = tidyText(bytes);
    if (text.find('\0') != std::string::npos) {
        throw InputError(name + ": this is binary data, neither text nor .npy");
    }
    if (text.ends_with('\x1A')) { // The end-of-file mark of DOS.
        text.pop_back();
    }
    return text;
}

std::string_view trim(std::string_view text) {
    for (;;) {
        if (text.starts_with(' ') || text.starts_with('\t')) {
            text.remove_prefix(1);
        } else if (text.ends_with(' ') || text.ends_with('\t')) {
            text.remove_suffix(1);
        } else if (text.starts_with(noBreakSpace)) {
            text.remove_prefix(noBreakSpace.size());
        } else if (text.ends_with(noBreakSpace)) {
            text.remove_suffix(noBreakSpace.size());
        } else {
            return text;
        }
    }
}

std::string printable(std::string_view text) {
    std::string shown(text);
    std::ranges::replace_if(
        shown, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
    return shown;
}

std::string quote(std::string_view text) {
    std::size_t length = std::min<std::size_t>(text.size(), 40);
    while (length > 0 && length < text.size() && isContinuation(text[length])) {
        --length;
    }
    return "\"" + printable(text.substr(0, length)) + (length < text.size() ? "...\"" : "\"");
}

std::optional<Line> LineReader::next() {
    if (rest_.empty()) {
        return std::nullopt;
    }
    std::size_t end = 0;
    while (end < rest_.size() && rest_[end] != '\n' && rest_[end] != '\r') {
        ++end;
    }
    const Line line{rest_.substr(0, end), ++number_};
    rest_.remove_prefix(end);
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
    return line;
}

} // namespace GpuLab::Files
