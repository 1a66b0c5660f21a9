// Which column of a table is x, which is y, and so on.
#pragma once

#include <gpulab/files/table.h>

namespace LinReg::Driver {

/// As the flags give them: a name, a position, or empty.
struct RoleFlags {
    std::string x;
    std::string y;
    std::string weights;
    std::string group;
};

/// The numbers are x, y and any weights. x and y, where not given, are the columns of those names,
/// or else the only columns left that are not text. Throws InputError if that does not settle them.
GpuLab::Files::Selection selectColumns(GpuLab::Files::Table& table, const RoleFlags& flags);

} // namespace LinReg::Driver
