#pragma once

#include <string>

namespace GpuLab::Harness {

struct Verdict {
    enum class Kind { Passed, WrongValue, WrongCount };

    Kind kind = Kind::Passed;
    std::string detail{}; ///< For a failure, the first difference.

    bool passed() const { return kind == Kind::Passed; }
};

} // namespace GpuLab::Harness
