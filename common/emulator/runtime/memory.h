// The emulated GPU's memory. Every array, shared ones too, lies in one arena with a wide gap on
// either side, and no address is used twice while the arena has fresh ones. So an address tells
// which array it was meant for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>

#include <gpulab/emulator/calls.h>

#include "card.h"
#include "findings.h"

namespace GpuLab::Emulator {

enum class Manner : std::uint8_t { Plain, Volatile, Atomic };

/// A thread's access to some bytes of a word.
struct Stamp {
    std::uint32_t thread;
    std::uint32_t time; ///< 0 if there was none.
    std::uint16_t site;
    std::uint8_t bytes; ///< A bit for each.
    Manner manner;
};

/// What is known of four bytes. Two readers are enough for one of them to differ from any writer.
struct History {
    Stamp write;
    Stamp writeBeforeAtomics; ///< The plain one that they build on. Each of them must follow it.
    Stamp read;
    Stamp otherRead;
};

struct Array {
    std::byte* data = nullptr;
    std::size_t size = 0;
    std::size_t begin = 0; ///< The bytes that may be touched. None once it is freed.
    std::size_t end = 0;
    std::size_t slots = 0; ///< Of the arena, without the gaps.
    History* histories = nullptr;
    Space space = Space::Global;
    const char* name = nullptr; ///< A variable's.
    Site allocatedAt = nullptr;
    bool isSecret = false; ///< A variable whose address the host has not asked for.
    bool isFreed = false;
    bool isUsedByBlock = false;

    std::size_t words() const { return (size + 3) / 4; }
    bool isForHost() const { return space == Space::Managed || space == Space::Pinned; }
    /// Huge for an address before the start.
    std::size_t offsetOf(const void* address) const {
        return static_cast<std::size_t>(static_cast<const std::byte*>(address) - data);
    }
    bool holds(const void* address, std::size_t bytes) const {
        const std::size_t at = offsetOf(address);
        return at >= begin && at <= end && bytes <= end - at;
    }
    /// As if nothing had written it.
    void forget();

    std::string describe() const;
    /// Such as "bytes 400 to 403 of the array allocated at scan.cu:7 (400 bytes)".
    std::string describe(const void* address, std::size_t bytes) const;
};

class Arena {
public:
    static constexpr std::size_t slotBytes = std::size_t{1} << 16;
    static constexpr std::size_t slots = std::size_t{1} << 20;

    /// The array that the address is in or near, or null.
    Array* arrayAt(const void* address) const {
        const std::uintptr_t offset =
            reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(base_);
        return offset < usedBytes_ ? owners_[offset / slotBytes] : nullptr;
    }

    /// Null if there is no room. It starts as poison.
    Array* allocate(std::size_t bytes, Space space);
    void release(Array& array);
    std::size_t freeBytes() const;

private:
    Array* freedArrayOf(std::size_t ownSlots) const;
    Array* freshArrayOf(std::size_t ownSlots);

    std::byte* base_ = nullptr;
    std::size_t usedBytes_ = 0;
    std::size_t liveBytes_ = 0;
    Array* owners_[slots]{};
};

inline constinit Arena arena;

/// Each launch sets its size.
Array& dynamicSharedArray();

/// Why a pointer that the host gives to a call cannot be used, or nothing.
std::string flawOfHostsPointer(const void* address);

/// One host thread at a time has the GPU.
std::unique_lock<std::recursive_mutex> lockGpu();

/// Whether the address is in the code or the static data of the program or one of its libraries.
bool isStatic(const void* address);

} // namespace GpuLab::Emulator
