// From bytes to plain UTF-8. ICU does the decoding, and knows about accents and case.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <unicode/ucnv.h>

namespace GpuLab::Files {

/// From one encoding to UTF-8, a piece at a time.
class Decoder {
public:
    explicit Decoder(const char* encoding);

    /// For a file whose first two bytes are these, if it is UTF-16.
    static std::optional<Decoder> ofUtf16(std::string_view start);

    /// Keeps half a character for the next call.
    void append(std::string_view bytes, std::string& text);
    bool isMidCharacter() const;

private:
    std::unique_ptr<UConverter, void (*)(UConverter*)> converter_;
    std::u16string units_; // ICU converts by way of UTF-16.
};

/// UTF-8, or else Windows-1252, as UTF-8 with its accents composed, ASCII digits and signs, and no
/// invisible marks.
std::string tidyText(std::string_view bytes);

/// In one case, with one space for each run of spaces, `_` and `.`.
std::string foldName(std::string_view text);

} // namespace GpuLab::Files
