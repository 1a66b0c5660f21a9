#include "names.h"

#include <array>

#include <gpulab/error.h>
#include <gpulab/files/table.h>

#include "../cell.h"
#include "../text.h"

namespace GpuLab::Files {
namespace {

struct Accent {
    std::string_view mark;
    std::string_view letters;
    std::u16string_view composed;
};

constexpr std::array<Accent, 12> accents{{
    {"\u0300", "AEIOUaeiou", u"ÀÈÌÒÙàèìòù"},
    {"\u0301", "AEIOUYCNSZaeiouycnsz", u"ÁÉÍÓÚÝĆŃŚŹáéíóúýćńśź"},
    {"\u0302", "AEIOUaeiou", u"ÂÊÎÔÛâêîôû"},
    {"\u0303", "ANOano", u"ÃÑÕãñõ"},
    {"\u0304", "AEIOUaeiou", u"ĀĒĪŌŪāēīōū"},
    {"\u0306", "AGag", u"ĂĞăğ"},
    {"\u0307", "EIZez", u"ĖİŻėż"},
    {"\u0308", "AEIOUaeiouy", u"ÄËÏÖÜäëïöüÿ"},
    {"\u030A", "AUau", u"ÅŮåů"},
    {"\u030C", "CDENRSTZcdenrstz", u"ČĎĚŇŘŠŤŽčďěňřšťž"},
    {"\u0327", "CScs", u"ÇŞçş"},
    {"\u0328", "AEae", u"ĄĘąę"},
}};

char32_t toLower(char32_t code) {
    const auto within = [&](char32_t first, char32_t last) {
        return code >= first && code <= last;
    };
    if (within(U'A', U'Z') || (within(U'À', U'Þ') && code != U'×') || within(U'Α', U'Ω') ||
        within(U'А', U'Я')) {
        return code + 0x20;
    }
    // In Latin Extended-A each capital comes just before its small letter.
    const bool isCapital = within(U'Ā', U'ķ') || within(U'Ŋ', U'ŷ')   ? code % 2 == 0
                           : within(U'Ĺ', U'ň') || within(U'Ź', U'ž') ? code % 2 == 1
                                                                      : false;
    return within(U'Ѐ', U'Џ') ? code + 0x50 : code + (isCapital ? 1 : 0);
}

} // namespace

std::string composeAccents(std::string text) {
    if (text.find('\xCC') == std::string::npos) {
        return text;
    }
    std::string result;
    for (std::size_t i = 0; i < text.size(); ++i) {
        result.push_back(text[i]);
        for (const Accent& accent : accents) {
            const std::size_t letter = accent.letters.find(text[i]);
            if (letter != std::string_view::npos && text.compare(i + 1, 2, accent.mark) == 0) {
                result.pop_back();
                appendUtf8(result, accent.composed[letter]);
                i += accent.mark.size();
                break;
            }
        }
    }
    return result;
}

std::string foldName(std::string_view text) {
    std::string folded;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char32_t byte = static_cast<unsigned char>(text[i]);
        if (byte >> 5 == 6 && i + 1 < text.size()) { // The first of a character's two bytes.
            appendUtf8(folded, toLower((byte & 0x1F) << 6 | (text[++i] & 0x3F)));
        } else if (byte > ' ' && byte != '_' && byte != '.') {
            folded.push_back(byte < 0x80 ? static_cast<char>(toLower(byte)) : text[i]);
        } else if (!folded.ends_with(' ')) {
            folded.push_back(' ');
        }
    }
    return folded;
}

std::string nameIn(std::string_view cell) {
    std::string text = tidyText(cell);
    std::erase(text, '\0');
    for (std::size_t at = text.find("\"\""); at != std::string::npos;
         at = text.find("\"\"", at + 1)) {
        text.erase(at, 1);
    }
    return composeAccents(std::string(trim(text)));
}

std::uint32_t Labels::numberOf(std::string_view cell) {
    if (const auto known = numbers_.find(cell); known != numbers_.end()) {
        return known->second;
    }
    if (texts_.size() == Rows::noLabel) {
        throw InputError("a column has more than 2^32 - 1 different labels");
    }
    // "None" names a group often enough, such as the one that had no treatment, and so may "Nat".
    const std::string text = nameIn(cell);
    std::uint32_t number = Rows::noLabel;
    if (!isMissing(text) || foldName(text) == "none" || foldName(text) == "nat") {
        const auto [entry, isNew] =
            numbers_.emplace(text, static_cast<std::uint32_t>(texts_.size()));
        if (isNew) {
            texts_.push_back(text);
        }
        number = entry->second;
    }
    numbers_.emplace(cell, number);
    return number;
}

} // namespace GpuLab::Files
