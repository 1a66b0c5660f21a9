// Every load and store of emulated code comes here first.
#pragma once

#include <atomic>

#include "grid.h"

namespace GpuLab::Emulator {

inline bool isWatching = true;
/// For a watchdog on another thread.
inline std::atomic<Site> lastSite = nullptr;

void checkKernelAccess(const void* address, std::size_t bytes, bool writes, Manner manner,
                       Site site);
void checkHostAccess(const Array& array, const void* address, std::size_t bytes, bool writes,
                     Site site);

inline void checkAccess(const void* address, std::size_t bytes, bool writes, Manner manner,
                        Site site) {
    if (running != nullptr) {
        if (!running->owns(address)) {
            checkKernelAccess(address, bytes, writes, manner, site);
        }
    } else if (const Array* const array = arena.arrayAt(address); array != nullptr && isWatching) {
        checkHostAccess(*array, address, bytes, writes, site);
    }
}

} // namespace GpuLab::Emulator
