// What the formats share: opening, and finding columns.
#include <gpulab/files/table.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include <fmt/format.h>

#include <gpulab/error.h>
#include <gpulab/files/npy.h>
#include <gpulab/files/printable.h>

#include "formats.h"

namespace GpuLab::Files {

std::unique_ptr<Table> Table::open(InputFile file, const TextOptions& options) {
    if (file.peek(1).empty()) {
        throw InputError(file.name() + ": the file is empty");
    }
    return isNpy(file)
               ? openNpyTable(std::move(file))
               : openTextTable(std::make_unique<Reader>(std::move(file), options, Purpose::Table));
}

std::string Table::titleOf(std::size_t column) const {
    const std::string& name = columns_.at(column).name;
    return name.empty() ? fmt::format("column {}", column + 1) : name;
}

std::string Table::mention(std::size_t column) const {
    const std::string& name = columns_.at(column).name;
    return "column " + (name.empty() ? std::to_string(column + 1) : quote(name));
}

std::string Table::describeColumns() const {
    constexpr std::size_t mostShown = 40;
    if (std::ranges::all_of(columns_, [](auto& column) { return column.name.empty(); })) {
        return fmt::format("it has no header, and its columns are 1 to {}", columns_.size());
    }
    std::string text = "it has: ";
    for (std::size_t column = 0; column < std::min(columns_.size(), mostShown); ++column) {
        text += (column > 0 ? ", " : "") + printable(titleOf(column));
    }
    return text + (columns_.size() > mostShown
                       ? fmt::format(" and {} more", columns_.size() - mostShown)
                       : "");
}

// The closest kind of match that finds any wins.
std::vector<std::size_t> Table::columnsNamed(std::string_view name) const {
    const std::string exact = tidyText(trim(name));
    const std::string folded = foldName(exact);
    const auto isLike = [&](const std::string& other) { return foldName(other) == folded; };
    std::vector<std::size_t> found;
    for (int kind = 0; kind < 3 && found.empty() && !exact.empty(); ++kind) {
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            const TableColumn& column = columns_[i];
            if (kind == 0   ? column.name == exact
                : kind == 1 ? isLike(column.name)
                            : std::ranges::any_of(column.otherNames, isLike)) {
                found.push_back(i);
            }
        }
    }
    return found;
}

std::optional<std::size_t> Table::findName(std::string_view name) const {
    const std::vector<std::size_t> named = columnsNamed(name);
    return named.size() == 1 ? std::optional(named.front()) : std::nullopt;
}

std::size_t Table::find(std::string_view column) {
    std::size_t position = 0;
    const char* end = column.data() + column.size();
    const bool isPosition = std::from_chars(column.data(), end, position).ptr == end &&
                            position >= 1 && position <= columns_.size();
    const std::vector<std::size_t> named = columnsNamed(column);
    if (named.size() == 1 && isPosition && named.front() != position - 1) {
        account_.notes.push_back(
            fmt::format("{}: took {} as the name of column {}, not as a position", name_, column,
                        named.front() + 1));
    }
    if (named.size() == 1 || isPosition) {
        return named.size() == 1 ? named.front() : position - 1;
    }
    if (named.empty()) {
        throw InputError(
            fmt::format("no column {} in {}; {}", quote(column), name_, describeColumns()));
    }
    throw InputError(fmt::format("columns {} and {} of {} are both named {}; give a position",
                                 named[0] + 1, named[1] + 1, name_, quote(column)));
}

std::uint32_t Table::numberOfLabel(std::string_view label) {
    if (const auto known = labelNumbers_.find(label); known != labelNumbers_.end()) {
        return known->second;
    }
    if (labels_.size() == Rows::noLabel) {
        throw InputError(name_ + ": a column has more than 2^32 - 1 different labels");
    }
    const auto number = static_cast<std::uint32_t>(labels_.size());
    labelNumbers_.emplace(labels_.emplace_back(label), number);
    return number;
}

Account Table::takeAccount() {
    return {account_.skipped, std::exchange(account_.notes, {})};
}

void Table::refuseCell(std::uint64_t line, std::size_t column, const std::string& cause) const {
    refuseLine(name_, line, mention(column) + " " + cause);
}

} // namespace GpuLab::Files
