// When two texts are the same name.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace GpuLab::Files {

/// Joins Latin letters to accents that follow them as characters of their own, as macOS stores
/// them.
std::string composeAccents(std::string text);

/// In lower case (Latin, Greek and Cyrillic), with one space for each run of spaces, `_` and `.`.
std::string foldName(std::string_view text);

/// A cell's text as a name: tidy UTF-8, trimmed, with its accents composed.
std::string nameIn(std::string_view cell);

/// Numbers the labels of a column, from 0, as they come.
class Labels {
public:
    /// Rows::noLabel for a missing cell.
    std::uint32_t numberOf(std::string_view cell);
    const std::vector<std::string>& texts() const { return texts_; }
    /// Forgets all later labels. No cell may be numbered after that.
    void keepFirst(std::size_t count) { texts_.resize(count); }

private:
    struct Hash : std::hash<std::string_view> {
        using is_transparent = void; // NOLINT(readability-identifier-naming): the standard's name
    };

    // Every spelling that has been met, so that only a new one is tidied.
    std::unordered_map<std::string, std::uint32_t, Hash, std::equal_to<>> numbers_;
    std::vector<std::string> texts_;
};

} // namespace GpuLab::Files
