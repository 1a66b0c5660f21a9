#include "text_window.h"

#include <algorithm>

#include <gpulab/error.h>

namespace GpuLab::Files {
namespace {

constexpr std::size_t readBytes = std::size_t{1} << 20;

// Text may hold a stray control character, but not one in twenty.
bool looksBinary(std::string_view text) {
    const auto controls = std::ranges::count_if(text, [](unsigned char byte) {
        return byte < ' ' && byte != '\t' && byte != 0x1A && !isLineEnd(static_cast<char>(byte));
    });
    return controls > 1 && 20 * static_cast<std::size_t>(controls) > text.size();
}

} // namespace

TextWindow::TextWindow(InputFile file, std::string start)
    : file_(std::move(file)), encoding_(encodingOf(start, file_.name())) {
    (encoding_ == Encoding::Bytes ? text_ : undecoded_) = std::move(start);
    read();
    if (looksBinary({text_.data(), std::min<std::size_t>(text_.size() - paddingBytes, 4096)})) {
        throw InputError(file_.name() + ": this is binary data, neither text nor .npy");
    }
    const std::size_t mark = text_.starts_with("\xEF\xBB\xBF") ? 3 : 0;
    text_.erase(0, mark);
    wholeBytes_ -= std::min(mark, wholeBytes_);
}

void TextWindow::advance(std::size_t used, std::size_t line) {
    text_.resize(text_.size() - paddingBytes);
    text_.erase(0, used);
    if (text_.size() > maxBytes) {
        refuseLine(file_.name(), line, "the row is longer than 16 MB; a quote may not be closed");
    }
    read();
}

void TextWindow::read() {
    if (encoding_ == Encoding::Bytes) {
        atEnd_ = !file_.append(text_, readBytes);
    } else {
        atEnd_ = !file_.append(undecoded_, readBytes);
        undecoded_.erase(0, appendUtf16(undecoded_, encoding_, text_));
        if (atEnd_ && !undecoded_.empty()) {
            throw InputError(file_.name() + ": the UTF-16 text is cut short");
        }
    }
    if (atEnd_ && text_.ends_with('\x1A')) { // The end-of-file mark of DOS.
        text_.pop_back();
    }
    if (atEnd_ && !text_.empty() && !isLineEnd(text_.back())) {
        text_.push_back('\n');
    }
    // A last CR waits for the next read, which may bring its LF.
    const std::size_t held = !atEnd_ && text_.ends_with('\r') ? 1 : 0;
    wholeBytes_ = std::string_view(text_).substr(0, text_.size() - held).find_last_of("\r\n") + 1;
    text_.append(paddingBytes, ' ');
}

} // namespace GpuLab::Files
