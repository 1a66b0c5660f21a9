#include "accesses.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <unordered_set>

#include "counters.h"
#include "races.h"

namespace GpuLab::Emulator {
namespace {

std::string verbOf(bool writes) {
    return writes ? "writes " : "reads ";
}

// The arguments and the compiler's tables are outside the arena, but a host array is static too.
void checkOutsideArena(const void* address, std::size_t bytes, bool writes) {
    const auto isArgument = [&] {
        const Launch& launch = grid->launch();
        return std::ranges::count(std::span(launch.pointers, launch.arguments), address) > 0;
    };
    if (running->hasEntered && (!isStatic(address) || isArgument())) {
        for (std::size_t element = 1; element <= 64; ++element) { // As in s[threadIdx.x - 1].
            const void* const meant = static_cast<const std::byte*>(address) - (element << 32);
            if (const Array* const array = arena.arrayAt(meant);
                array != nullptr && meant < array->data) {
                fail(verbOf(writes) + array->describe(meant, bytes) +
                     ": before the start, by an unsigned index that wrapped around");
            }
        }
        fail(verbOf(writes) +
             (reinterpret_cast<std::uintptr_t>(address) < Arena::slotBytes
                  ? "through a null pointer"
                  : "memory that is not the GPU's: a host pointer, or an index far "
                    "out of range") +
             ", which is an illegal memory access");
    }
}

// Copies do not leave a stamp, but they do replace the poison. Padding may lack either.
bool wasNeverWritten(const Array& array, const void* address, std::size_t bytes) {
    const std::size_t begin = array.offsetOf(address);
    for (std::size_t word = begin / 4; 4 * word < begin + bytes; ++word) {
        if (std::memcmp(array.data + 4 * word, &poisonWord, 4) != 0 ||
            array.histories[word].write.time != 0) {
            return false;
        }
    }
    return true;
}

bool wasReadSinceWritten(const Array& array, const void* address) {
    const History& history = array.histories[array.offsetOf(address) / 4];
    return history.read.time >= std::max(grid->startedAt, history.write.time);
}

void checkInArray(Array& array, const Access& access) {
    const auto place = [&] { return array.describe(access.address, access.bytes); };
    if (!array.holds(access.address, access.bytes)) {
        fail(verbOf(access.writes) + place() +
             (array.isFreed                               ? ""
              : access.address < array.data + array.begin ? ": before the start"
                                                          : ": past the end"));
    }
    checkRaces(array, access);
    if (!access.writes && wasNeverWritten(array, access.address, access.bytes)) {
        fail("reads " + place() + ", which was never written; even what goes unused needs a value");
    }
}

// Returns the array, if the access is to be checked further.
Array* arrayFor(const void* address, std::size_t bytes, bool writes) {
    Array* const array = arena.arrayAt(address);
    if (array == nullptr) {
        checkOutsideArena(address, bytes, writes);
    } else if (array->space == Space::Shared && !array->isUsedByBlock) {
        running->block->use(*array);
    }
    return array;
}

// A thread that reads what others may change lets them run now and then.
void listen(const Array& array, const void* address, Site site) {
    if (!array.holds(address, 1) || !isWatching || wasReadSinceWritten(array, address)) {
        grid->notePoll(site);
    }
    running->block->listenedAt = now;
}

} // namespace

void checkKernelAccess(const void* address, std::size_t bytes, bool writes, Manner manner,
                       Site site) {
    Array* const array = arrayFor(address, bytes, writes);
    if (array == nullptr) {
        return;
    }
    if (writes) {
        grid->noteChange();
    } else if (manner != Manner::Plain) {
        listen(*array, address, site);
    }
    if (!isWatching) {
        return;
    }
    if (writes) {
        judgeLastWrite();
    }
    lastSite.store(site, std::memory_order_relaxed);
    const bool isShared = array->space == Space::Shared;
    const Access access{address, bytes, writes, manner, counters.numberOf(site)};
    checkInArray(*array, access);
    if (array->space != Space::Constant && !(writes && manner == Manner::Atomic)) {
        counters.add(access.site, address, bytes, isShared);
    }
}

// Thrust's algorithms run on the host here.
void checkHostAccess(const Array& array, const void* address, std::size_t bytes, bool writes,
                     Site site) {
    thread_local std::unordered_set<Site> sitesOfThrust;
    if (!array.isForHost() && !sitesOfThrust.contains(site)) {
        if (!isWithinThrust()) {
            stop(Finding::Fault, "the host " + verbOf(writes) + array.describe(address, bytes) +
                                     " through a GPU pointer, which takes a cudaMemcpy");
        }
        sitesOfThrust.insert(site);
    }
    if (!array.holds(address, bytes)) {
        stop(Finding::Fault,
             "the host " + verbOf(writes) + array.describe(address, bytes) + ": out of range");
    }
}

std::uint64_t startAtomic(const void* address, std::size_t bytes) {
    checkAccess(address, bytes, false, Manner::Atomic, GPULAB_CALLER);
    std::uint64_t value = 0;
    std::memcpy(&value, address, bytes);
    return value;
}

// One that changes nothing, such as a failed attempt at a lock, has only read.
void finishAtomic(void* address, std::size_t bytes, std::uint64_t value) {
    if (std::memcmp(address, &value, bytes) != 0) {
        checkAccess(address, bytes, true, Manner::Atomic, GPULAB_CALLER);
        std::memcpy(address, &value, bytes);
    }
}

} // namespace GpuLab::Emulator
