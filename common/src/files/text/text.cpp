#include "text.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include <iconv.h>
#include <utf8proc.h>

#include <gpulab/error.h>

#include "cell.h"

namespace GpuLab::Files {
namespace {

bool isAscii(std::string_view bytes) {
    char all = 0;
    for (const char byte : bytes) {
        all = static_cast<char>(all | byte);
    }
    return (all & 0x80) == 0;
}

const utf8proc_uint8_t* unitsOf(std::string_view bytes) {
    return reinterpret_cast<const utf8proc_uint8_t*>(bytes.data());
}

// As it is, if it is not UTF-8.
std::string mapUnicode(std::string_view text, int options) {
    utf8proc_uint8_t* result = nullptr;
    const auto size = utf8proc_map(unitsOf(text), std::ssize(text), &result,
                                   static_cast<utf8proc_option_t>(options | UTF8PROC_STABLE));
    const std::unique_ptr<void, void (*)(void*)> owner(result, std::free);
    return size < 0 ? std::string(text) : std::string(result, result + size);
}

// Whether a no-break space beside this byte may be inside a name or a number.
bool isInWord(char byte) {
    return (byte & 0x80) != 0 || (byte >= '0' && byte != ';' && byte < '|');
}

// Appends a line, and returns true; or nothing, if it is not UTF-8.
bool appendTidy(std::string_view line, std::string& text) {
    const std::size_t start = text.size();
    // Beside a separator of ASCII, a full-width comma is punctuation.
    std::optional<bool> hasSeparator;
    bool hasLooseAccent = false;
    std::size_t done = 0;
    for (std::size_t at = 0; at < line.size();) {
        if ((line[at] & 0x80) == 0) {
            ++at;
            continue;
        }
        utf8proc_int32_t code = 0;
        const auto length =
            utf8proc_iterate(unitsOf(line) + at, std::ssize(line.substr(at)), &code);
        if (length < 0) {
            text.resize(start);
            return false;
        }
        const std::size_t end = at + static_cast<std::size_t>(length);
        if (code == 0xFF0C && !hasSeparator) {
            hasSeparator = line.find_first_of(",;\t") != nowhere;
        }
        // The byte-order mark, the zero-width space and the two direction marks show as nothing.
        const bool isUnseen = code == 0xFEFF || code == 0x200B || code == 0x200E || code == 0x200F;
        const bool isWide = // The full-width digits and signs of East Asian text.
            code >= 0xFF0B && code <= 0xFF19 && (code != 0xFF0C || !*hasSeparator);
        const bool isBlank =
            code == 0x00A0 && !(at > done && isInWord(line[at - 1]) && end < line.size() &&
                                isInWord(line[end]) && !line.substr(end).starts_with("\xC2\xA0"));
        if (isUnseen || isWide || isBlank || code == 0x2212) { // The last is the minus sign.
            text += line.substr(done, at - done);
            text.append(isUnseen ? 0 : 1, isWide    ? static_cast<char>(code - 0xFF10 + '0')
                                          : isBlank ? ' '
                                                    : '-');
            done = end;
        }
        hasLooseAccent |= utf8proc_get_property(code)->combining_class != 0;
        at = end;
    }
    text += line.substr(done);
    if (hasLooseAccent) { // As macOS stores them.
        text.replace(start, nowhere,
                     mapUnicode(std::string_view(text).substr(start), UTF8PROC_COMPOSE));
    }
    return true;
}

// Without a mark, UTF-16 shows by the zero half of its first, ASCII, character.
const char* wideEncodingOf(std::string_view start) {
    const bool hasOneZero = start.size() == 2 && (start[0] == 0) != (start[1] == 0);
    return start == "\xFF\xFE" || (hasOneZero && start[1] == 0) ? "UTF-16LE"
           : start == "\xFE\xFF" || hasOneZero                  ? "UTF-16BE"
                                                                : nullptr;
}

// Text may hold a stray control character, but not one in twenty.
bool looksBinary(std::string_view text) {
    const auto controls = std::ranges::count_if(text, [](unsigned char byte) {
        return byte < '\t' || (byte > '\r' && byte < ' ' && byte != 0x1A);
    });
    return controls > 1 && 20 * static_cast<std::size_t>(controls) > text.size();
}

} // namespace

void refuseLine(const std::string& name, std::uint64_t line, const std::string& cause) {
    throw InputError(name + ":" + std::to_string(line) + ": " + cause);
}

Decoder::Decoder(const char* encoding) : converter_(iconv_open("UTF-8", encoding)) {
    if (reinterpret_cast<std::intptr_t>(converter_) == -1) {
        throw Error(std::string("this system's iconv cannot read ") + encoding);
    }
}

Decoder::~Decoder() {
    iconv_close(static_cast<iconv_t>(converter_));
}

std::string Decoder::decode(std::string_view bytes, std::size_t unitBytes) {
    held_ += bytes;
    std::string text(3 * held_.size(), '\0');
    char* from = held_.data();
    char* to = text.data();
    std::size_t left = held_.size();
    std::size_t room = text.size();
    while (iconv(static_cast<iconv_t>(converter_), &from, &left, &to, &room) == SIZE_MAX &&
           errno == EILSEQ) {
        const std::string standIn = unitBytes == 1 ? std::string{'\xC2', *from} : "?";
        to += standIn.copy(to, standIn.size());
        room -= standIn.size();
        from += unitBytes;
        left -= unitBytes;
    }
    held_.erase(0, held_.size() - left);
    text.resize(text.size() - room);
    return text;
}

// Line by line, so that files which were joined may differ, and no block's edge can matter.
std::string tidyText(std::string_view bytes) {
    std::string text;
    text.reserve(bytes.size());
    std::optional<Decoder> windows;
    while (!bytes.empty()) {
        std::string_view line = bytes.substr(0, std::min(bytes.find('\n'), bytes.size()) + 1);
        bytes.remove_prefix(line.size());
        if (!appendTidy(line, text)) {
            line.remove_prefix(line.starts_with("\xEF\xBB\xBF") ? 3 : 0);
            appendTidy((windows ? *windows : windows.emplace("CP1252")).decode(line, 1), text);
        }
    }
    return text;
}

std::string foldName(std::string_view text) {
    std::string folded;
    for (const char byte : mapUnicode(text, UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD)) {
        if (static_cast<unsigned char>(byte) > ' ' && byte != '_' && byte != '.') {
            folded += byte;
        } else if (!folded.ends_with(' ')) {
            folded += ' ';
        }
    }
    return folded;
}

void Block::assign(std::string_view text) {
    size = text.size();
    bytes.resize(std::max(bytes.size(), size + padding));
    text.copy(bytes.data(), size);
}

void Block::tidy() {
    if (!isAscii(text())) {
        assign(tidyText(text()));
    }
}

TextFile::TextFile(InputFile file) : file_(std::move(file)) {
    if (const char* encoding = wideEncodingOf(file_.peek(2))) {
        wide_.emplace(encoding);
    }
    for (const char* magic : {"PK\3\4", "\x1F\x8B", "BZh9", "\xFD\x37zXZ", "\x28\xB5\x2F\xFD"}) {
        if (file_.peek(8).starts_with(magic)) {
            throw InputError(name() + ": this is a compressed file other than .gz, such as .xlsx, "
                                      ".npz or .bz2; unpack it, or save it as CSV or .npy");
        }
    }
    Block start;
    fill(start, 4096);
    if (looksBinary(start.text())) {
        throw InputError(name() + ": this is binary data, neither text nor .npy");
    }
    putBack(start);
}

void TextFile::fill(Block& block, std::size_t size) {
    if (atEnd_ || block.size >= size) {
        return;
    }
    const std::size_t wanted = size - block.size;
    block.bytes.resize(std::max(block.bytes.size(), size + Block::padding));
    const char* fresh = block.bytes.data() + block.size;
    const std::size_t found = file_.read(block.bytes.data() + block.size, wanted);
    atEnd_ = found < wanted;
    if (!wide_) {
        block.size += found;
        return;
    }
    block.assign(std::string(block.text()) + wide_->decode({fresh, found}, 2));
    if (atEnd_ && wide_->isMidCharacter()) {
        throw InputError(name() + ": the UTF-16 text is cut short");
    }
}

void TextFile::read(Block& block, std::size_t size, std::string_view separators) {
    constexpr std::size_t tailBytes = std::size_t{16} << 10;
    block.assign(rest_);
    rest_.clear();
    block.isLast = block.endsMidRow = false;
    for (; fill(block, size + tailBytes), !atEnd_; size = 2 * block.size) {
        const std::string_view head =
            block.text().substr(0, block.size - std::min(block.size, tailBytes));
        // Searching forwards is far quicker, where there is nothing to find.
        const auto endOfLast = [](std::string_view text, char end) {
            return text.find(end) == nowhere ? 0 : text.rfind(end) + 1;
        };
        std::size_t cut = endOfLast(head, '\n');
        cut = cut > 0 ? cut : endOfLast(head.substr(0, head.size() - 1), '\r');
        block.endsMidRow = cut == 0;
        cut = cut > 0 ? cut : head.find_last_of(separators) + 1;
        if (cut > 0 || head.size() >= Block::maxRowBytes) {
            cut = cut > 0 ? cut : head.size();
            rest_ = block.text().substr(cut);
            block.size = cut;
            break;
        }
    }
    if (atEnd_) {
        block.isLast = true;
        block.endsMidRow = false;
        block.size -= block.text().ends_with('\x1A') ? 1 : 0; // The end-of-file mark of DOS.
    }
    if (block.size > 0 && (block.endsMidRow || !isLineEnd(block.text().back()))) {
        block.bytes[block.size++] = '\n';
    }
}

void TextFile::putBack(const Block& block) {
    rest_.insert(0, block.text().substr(0, block.size - (block.endsMidRow ? 1 : 0)));
}

} // namespace GpuLab::Files
