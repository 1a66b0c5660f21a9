#include "races.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "counters.h"

namespace GpuLab::Emulator {
namespace {

struct Race {
    const Array* array;
    Access access;
    Stamp earlier;
    bool earlierWrote;
    std::size_t word;
    std::uint32_t before; // The word's value.
};

auto& doubtfulWrites = *new std::vector<Race>;

std::uint32_t valueOf(const Array& array, std::size_t word) {
    std::uint32_t value = 0;
    std::memcpy(&value, array.data + 4 * word, sizeof(value));
    return value;
}

// By the launch, by a barrier, by a meeting of lanes, or by a fence that an atomic may have seen.
inline bool isBeforeRunningThread(const Stamp& earlier) {
    const std::uint32_t apart = earlier.thread ^ running->id;
    return earlier.time < grid->startedAt || apart == 0 ||
           (apart < mostThreadsInBlock && earlier.time < running->block->barrierAt) ||
           (apart < lanesInWarp &&
            earlier.time < running->warp->metAt(running->lane(), earlier.thread % lanesInWarp)) ||
           earlier.time < std::min(grid->fencedAt(earlier.thread), running->block->listenedAt);
}

[[noreturn]] void report(const Race& race) {
    const std::uint32_t apart = race.earlier.thread ^ running->id;
    const std::string line = lineOf(counters.siteOf(race.earlier.site));
    failAt(counters.siteOf(race.access.site), running->id,
           std::string(race.access.writes ? "writes " : "reads ") +
               race.array->describe(race.access.address, race.access.bytes) + ", which " +
               describeThread(race.earlier.thread) + (race.earlierWrote ? " writes" : " reads") +
               (line.empty() ? "" : " at " + line) + ": a race in " +
               (race.array->space == Space::Shared ? "shared" : "global") + " memory, " +
               (apart >= mostThreadsInBlock ? "as blocks run in any order"
                : apart >= lanesInWarp      ? "with no __syncthreads() between"
                                            : "with no __syncthreads() or __syncwarp() between"));
}

bool isHarmless(const Stamp& earlier, bool bothWrite, const Array& array, Manner manner) {
    const Manner least = std::min(earlier.manner, manner);
    const Manner most = std::max(earlier.manner, manner);
    if (array.space == Space::Shared) {
        return least == Manner::Atomic;
    }
    if (!bothWrite) { // Looking at a word that atomics change is a common way to save one.
        return allowsGlobalRaces || most != Manner::Plain;
    }
    // A store just after a fence releases a lock.
    return allowsGlobalRaces ||
           (most == Manner::Atomic &&
            (least != Manner::Plain || earlier.time == grid->fencedAt(earlier.thread)));
}

void noteConflict(const Stamp& earlier, bool earlierWrote, const Array& array, const Access& access,
                  std::size_t word) {
    if (isHarmless(earlier, earlierWrote && access.writes, array, access.manner)) {
        return;
    }
    const Race race{&array, access, earlier, earlierWrote, word, valueOf(array, word)};
    if (!access.writes) {
        report(race);
    }
    doubtfulWrites.push_back(race);
}

// A thread's accesses to a word add up, and its atomic does not hide its plain access.
void stamp(Stamp& known, const Access& access, std::uint8_t bytes) {
    if (known.thread != running->id || known.time != now) {
        known = {running->id, now, access.site, bytes, access.manner};
        return;
    }
    known.bytes |= bytes;
    if (access.manner <= known.manner) {
        known.site = access.site;
        known.manner = access.manner;
    }
}

} // namespace

void checkRaces(const Array& array, const Access& access) {
    const std::size_t begin = array.offsetOf(access.address);
    const std::size_t end = begin + access.bytes;
    for (std::size_t word = begin / 4; 4 * word < end; ++word) {
        const std::size_t first = std::max(begin, 4 * word);
        const std::size_t length = std::min(end, 4 * word + 4) - first;
        const auto bytes = static_cast<std::uint8_t>(((1U << length) - 1) << first % 4);
        const auto check = [&](const Stamp& earlier, bool earlierWrote) {
            if ((earlier.bytes & bytes) != 0 && !isBeforeRunningThread(earlier)) {
                noteConflict(earlier, earlierWrote, array, access, word);
            }
        };
        History& history = array.histories[word];
        check(history.write, true);
        if (access.writes && access.manner == Manner::Atomic) {
            if (history.write.manner == Manner::Plain) {
                history.writeBeforeAtomics = history.write;
            } else {
                check(history.writeBeforeAtomics, true);
            }
        }
        if (access.writes) {
            check(history.read, false);
            check(history.otherRead, false);
        } else if (history.read.thread != running->id) {
            history.otherRead = history.read;
        }
        stamp(access.writes ? history.write : history.read, access, bytes);
    }
}

void judgeLastWrite() {
    for (const Race& race : doubtfulWrites) {
        if (valueOf(*race.array, race.word) != race.before) {
            report(race);
        }
    }
    doubtfulWrites.clear();
}

} // namespace GpuLab::Emulator
