// Two accesses race if they touch the same byte, one of them writes, and nothing orders them. That
// does not depend on which of them ran first here, so a race shows even if the values are right.
#pragma once

#include "grid.h"

namespace GpuLab::Emulator {

struct Access {
    const void* address;
    std::size_t bytes;
    bool writes;
    Manner manner;
    std::uint16_t site;
};

/// Some algorithms end with the right values whichever of two racing accesses wins.
inline bool allowsGlobalRaces = false;

/// Stops at a race with an earlier access, and notes this one.
void checkRaces(const Array& array, const Access& access);

/// A write that changes nothing is harmless, as when many threads set one flag. That shows only
/// after the write, so this must be called before the next, and before another thread runs.
void judgeLastWrite();

} // namespace GpuLab::Emulator
