#include "text.h"

#include <algorithm>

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

TextFile::TextFile(InputFile file)
    : file_(std::move(file)), wide_(Decoder::ofUtf16(file_.peek(2))) {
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
    std::string text(block.text());
    wide_->append({fresh, found}, text);
    block.assign(text);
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
