#include "unicode.h"

#include <unicode/casemap.h>
#include <unicode/errorcode.h>
#include <unicode/normalizer2.h>
#include <unicode/uniset.h>
#include <unicode/ustring.h>

#include <gpulab/error.h>

#include "cell.h"

namespace GpuLab::Files {
namespace {

constexpr const char* lookalikePattern = R"([\u00A0\u200B\u200E\u200F\u2212\uFEFF\uFF0B-\uFF19])";

void requireSuccess(const icu::ErrorCode& status) {
    if (status.isFailure()) {
        throw Error(std::string("ICU cannot read the text: ") + status.errorName());
    }
}

std::int32_t lengthOf(std::string_view text) {
    return static_cast<std::int32_t>(text.size());
}

bool isUtf8(std::string_view bytes) {
    UErrorCode status = U_ZERO_ERROR;
    u_strFromUTF8(nullptr, 0, nullptr, bytes.data(), lengthOf(bytes), &status);
    return status != U_INVALID_CHAR_FOUND;
}

// Line by line, so that files which were joined may differ, and no block's edge can matter. ICU's
// detector cannot choose here: a table has few letters to judge by, and one with the header "m²,€"
// comes out as UTF-16.
std::string decodeLines(std::string_view bytes) {
    std::string text;
    text.reserve(2 * bytes.size());
    Decoder windows("windows-1252");
    while (!bytes.empty()) {
        std::string_view line = bytes.substr(0, std::min(bytes.find('\n'), bytes.size()) + 1);
        bytes.remove_prefix(line.size());
        if (isUtf8(line)) {
            text += line;
        } else {
            windows.append(line.substr(line.starts_with("\uFEFF") ? 3 : 0), text);
        }
    }
    return text;
}

// A frozen set is quick to search, and safe to share among threads.
icu::UnicodeSet setOf(const std::string& pattern) {
    icu::ErrorCode status;
    icu::UnicodeSet set(icu::UnicodeString::fromUTF8(pattern), status);
    requireSuccess(status);
    set.freeze();
    return set;
}

// The bytes before the first character of the set. What is not UTF-8 counts as U+FFFD.
std::size_t lengthBefore(const icu::UnicodeSet& set, std::string_view text) {
    return static_cast<std::size_t>(
        set.spanUTF8(text.data(), lengthOf(text), USET_SPAN_NOT_CONTAINED));
}

// Whether a no-break space beside this byte may be inside a name or a number.
bool isInWord(char byte) {
    return (byte & 0x80) != 0 || (byte >= '0' && byte != ';' && byte < '|');
}

// Makes ASCII of the characters that would hide a number or a name from the reader.
std::string replaceLookalikes(std::string_view text) {
    static const icu::UnicodeSet lookalikes = setOf(lookalikePattern);
    std::string plain;
    plain.reserve(text.size());
    bool hasSeparator = false;
    std::size_t lineEnd = 0;
    for (std::string_view rest = text;;) {
        const std::size_t usual = lengthBefore(lookalikes, rest);
        plain += rest.substr(0, usual);
        if (usual == rest.size()) {
            return plain;
        }
        const std::string_view found = rest.substr(usual, rest[usual] == '\xC2' ? 2 : 3);
        rest.remove_prefix(usual + found.size());
        if (found == "\u00A0") { // A lone no-break space stays inside a name or a number.
            const bool isInside = usual > 0 && isInWord(plain.back()) && !rest.empty() &&
                                  isInWord(rest[0]) && !rest.starts_with(found);
            plain += isInside ? found : " ";
        } else if (found == "\uFF0C") { // Beside another separator, this comma is punctuation.
            if (const std::size_t at = text.size() - rest.size() - 1; at > lineEnd) {
                lineEnd = text.find('\n', at);
                const std::string_view upToEnd = text.substr(0, lineEnd);
                hasSeparator = upToEnd.find_first_of(",;\t", upToEnd.rfind('\n') + 1) != nowhere;
            }
            plain += hasSeparator ? found : ",";
        } else if (found == "\u2212") {
            plain += '-';
        } else if (found >= "\uFF0B") { // Full-width signs and digits are in the order of ASCII.
            plain += static_cast<char>('+' + found[2] - "\uFF0B"[2]);
        } // The byte-order mark, the zero-width space and the direction marks show as nothing.
    }
}

// macOS stores accents apart from their letters. Characters that NFC would replace even on their
// own, such as a variant of an ideograph, stay as they are, since they may tell two names apart.
std::string composeAccents(std::string text) {
    icu::ErrorCode status;
    const icu::Normalizer2* nfc = icu::Normalizer2::getNFCInstance(status);
    requireSuccess(status);
    if (nfc->isNormalizedUTF8(text, status)) {
        return text;
    }
    static const icu::UnicodeSet joinable = setOf("[:^NFC_Quick_Check=No:]");
    std::string composed;
    icu::StringByteSink sink(&composed);
    icu::FilteredNormalizer2(*nfc, joinable).normalizeUTF8(0, text, sink, nullptr, status);
    requireSuccess(status);
    return composed;
}

} // namespace

Decoder::Decoder(const char* encoding) : converter_(nullptr, ucnv_close) {
    icu::ErrorCode status;
    converter_.reset(ucnv_open(encoding, status));
    requireSuccess(status);
}

// Without a mark, UTF-16 shows by the zero half of its first, ASCII, character. ICU's detector
// misses it where tabs or letters other than Latin follow, as in "N\tТемпература\tДавление".
std::optional<Decoder> Decoder::ofUtf16(std::string_view start) {
    const char* encoding =
        ucnv_detectUnicodeSignature(start.data(), lengthOf(start), nullptr, icu::ErrorCode());
    if (start.size() == 2 && std::ranges::count(start, '\0') == 1) {
        encoding = start[0] == 0 ? "UTF-16BE" : "UTF-16LE";
    }
    return encoding != nullptr ? std::optional(Decoder(encoding)) : std::nullopt;
}

void Decoder::append(std::string_view bytes, std::string& text) {
    units_.resize(bytes.size() + 2);
    char16_t* end = units_.data();
    const char* from = bytes.data();
    icu::ErrorCode status;
    ucnv_toUnicode(converter_.get(), &end, end + units_.size(), &from, from + bytes.size(), nullptr,
                   false, status);
    requireSuccess(status);
    icu::UnicodeString(false, units_.data(), static_cast<std::int32_t>(end - units_.data()))
        .toUTF8String(text);
}

bool Decoder::isMidCharacter() const {
    return ucnv_toUCountPending(converter_.get(), icu::ErrorCode()) > 0;
}

std::string tidyText(std::string_view bytes) {
    static const icu::UnicodeSet untidy =
        setOf(std::string("[\\uFFFD[:^NFC_Quick_Check=Yes:]") + lookalikePattern + "]");
    if (lengthBefore(untidy, bytes) == bytes.size()) {
        return std::string(bytes);
    }
    return isUtf8(bytes) ? composeAccents(replaceLookalikes(bytes)) : tidyText(decodeLines(bytes));
}

std::string foldName(std::string_view text) {
    std::string lower;
    icu::StringByteSink sink(&lower);
    icu::ErrorCode status;
    icu::CaseMap::utf8Fold(0, text, sink, nullptr, status);
    requireSuccess(status);
    std::string folded;
    for (const char byte : lower) {
        if (static_cast<unsigned char>(byte) > ' ' && byte != '_' && byte != '.') {
            folded += byte;
        } else if (!folded.ends_with(' ')) {
            folded += ' ';
        }
    }
    return folded;
}

} // namespace GpuLab::Files
