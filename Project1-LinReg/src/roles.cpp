#include "roles.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <gpulab/error.h>

namespace LinReg::Driver {

using namespace GpuLab;

Files::Selection selectColumns(Files::Table& table, const RoleFlags& flags) {
    constexpr std::array flagNames{"--x", "--y", "--weights", "--group"};
    const std::array given{&flags.x, &flags.y, &flags.weights, &flags.group};
    std::array<std::optional<std::size_t>, given.size()> roles;
    const auto roleOf = [&](std::size_t column) {
        return static_cast<std::size_t>(std::ranges::find(roles, column) - roles.begin());
    };
    for (std::size_t role = 0; role < roles.size(); ++role) {
        if (given[role]->empty()) {
            continue;
        }
        const std::size_t column = table.find(*given[role]);
        if (roleOf(column) < roles.size()) {
            throw InputError(fmt::format("{} and {} are both column {} of {}",
                                         flagNames[roleOf(column)], flagNames[role], column + 1,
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

    // An unnamed first column under a header is the row numbers that pandas and R write.
    const std::vector<Files::TableColumn>& columns = table.columns();
    const auto wanted =
        static_cast<std::size_t>(std::count(roles.begin(), roles.begin() + 2, std::nullopt));
    std::vector<std::size_t> left;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        if (roleOf(column) == roles.size() &&
            (columns[column].hasData || !columns[column].name.empty())) {
            left.push_back(column);
        }
    }
    if (left.size() == wanted + 1 && columns[left.front()].name.empty() &&
        !columns[left.back()].name.empty()) {
        left.erase(left.begin());
    }
    if (left.size() > wanted) {
        std::erase_if(left, [&](std::size_t column) { return columns[column].isText; });
    }
    if (wanted > 0 && left.size() != wanted) {
        throw InputError(fmt::format("choose {} of {} with {}; {}",
                                     wanted == 2 ? "two columns" : "a column", table.name(),
                                     wanted == 2 ? "--x and --y"
                                     : roles[0]  ? "--y"
                                                 : "--x",
                                     table.describeColumns()));
    }

    Files::Selection selection{
        {roles[0] ? *roles[0] : left.front(), roles[1] ? *roles[1] : left.back()}, roles[3]};
    if (roles[2]) {
        selection.numbers.push_back(*roles[2]);
    }
    return selection;
}

} // namespace LinReg::Driver
