#pragma once

#include <string>
#include <utility>

namespace GpuLab::Harness {

struct Verdict {
    enum class Kind { Passed, WrongValue, WrongCount };

    Kind kind = Kind::Passed;
    std::string detail{}; ///< For a failure, the first difference.
    bool isNear = false;  ///< The failure is a loss of digits, which makes a peer approximate.

    static Verdict wrong(std::string why) { return {Kind::WrongValue, std::move(why)}; }

    bool passed() const { return kind == Kind::Passed; }
};

} // namespace GpuLab::Harness
