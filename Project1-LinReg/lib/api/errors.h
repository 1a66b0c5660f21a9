#pragma once

#include <string_view>

#include <linreg/detail/moments.h>

namespace LinReg::detail {

/// Throws InputError, with its array and index, if the points held a value that cannot be used.
void refuseFault(std::string_view call, const Moments& moments);

} // namespace LinReg::detail
