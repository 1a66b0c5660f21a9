#include <gpulab/harness/column_roles.h>

#include <algorithm>

#include <fmt/format.h>

#include <gpulab/error.h>

namespace GpuLab::Harness {

std::vector<std::optional<std::size_t>> findColumns(Files::Table& table,
                                                    const std::vector<ColumnRole>& wanted) {
    std::vector<std::optional<std::size_t>> roles(wanted.size());
    const auto roleOf = [&](std::size_t column) {
        return static_cast<std::size_t>(std::ranges::find(roles, column) - roles.begin());
    };
    for (std::size_t role = 0; role < roles.size(); ++role) {
        if (wanted[role].given.empty()) {
            continue;
        }
        const std::size_t column = table.find(wanted[role].given);
        if (roleOf(column) < roles.size()) {
            throw InputError(fmt::format("{} and {} are both column {} of {}",
                                         wanted[roleOf(column)].flag, wanted[role].flag, column + 1,
                                         table.name()));
        }
        roles[role] = column;
    }

    for (std::size_t role = 0; role < 2; ++role) {
        const std::optional<std::size_t> named = table.findName(role == 0 ? "x" : "y");
        if (!roles[role] && named && roleOf(*named) == roles.size()) {
            roles[role] = named;
        }
    }

    // A first column with no name, or this one, is the row numbers that pandas and R write.
    const std::vector<Files::TableColumn>& columns = table.columns();
    const auto missing =
        static_cast<std::size_t>(std::count(roles.begin(), roles.begin() + 2, std::nullopt));
    std::vector<std::size_t> left;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        if (roleOf(column) == roles.size() &&
            (columns[column].hasData || !columns[column].name.empty())) {
            left.push_back(column);
        }
    }
    if (left.size() == missing + 1 &&
        (columns[left.front()].name.empty() || columns[left.front()].name == "rownames") &&
        !columns[left.back()].name.empty()) {
        left.erase(left.begin());
    }
    if (left.size() > missing) {
        std::erase_if(left, [&](std::size_t column) { return columns[column].isText; });
    }
    if (missing > 0 && left.size() != missing) {
        throw InputError(fmt::format("choose {} of {} with {}; {}",
                                     missing == 2 ? "two columns" : "a column", table.name(),
                                     missing == 2 ? "--x and --y"
                                     : roles[0]   ? "--y"
                                                  : "--x",
                                     table.describeColumns()));
    }

    roles[0] = roles[0] ? *roles[0] : left.front();
    roles[1] = roles[1] ? *roles[1] : left.back();
    return roles;
}

std::string axisLabel(const std::string& title, bool holdsDates) {
    return holdsDates ? title + " (days since 1970-01-01)" : title;
}

} // namespace GpuLab::Harness
