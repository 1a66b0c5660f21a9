// Counting what a GPU would do. Its warps make each access together, and ours one lane after the
// other, so a lane's k-th access from some site joins the other lanes' k-th from there.
#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "memory.h"

namespace GpuLab::Emulator {

class Counters {
public:
    /// Sites have small numbers, from 1.
    std::uint16_t numberOf(Site site);
    Site siteOf(std::uint32_t number) const { return sites_[number].site; }

    void countLaunch() { ++counts_.launches; }
    /// A lane starts or goes on.
    void startTurn() { ++turn_; }
    void add(std::uint32_t site, const void* address, std::size_t bytes, bool isShared);
    /// Every lane of the warp has had its turn.
    void settle();

    Counts take() { return std::exchange(counts_, {}); }

private:
    struct Request {
        std::uint32_t lanes;
        std::uint32_t wordsEach;
        bool isShared;
        std::array<std::uint32_t, 32> words; // The first of each lane.
    };

    struct KnownSite {
        Site site = nullptr;
        std::uint64_t turn = 0;
        std::size_t visits = 0; // In that turn.
        std::vector<std::uint32_t> requests{};
    };

    static constexpr std::size_t tableSize = 1 << 17;

    void join(std::uint32_t site, std::uintptr_t address, std::size_t bytes, bool isShared);

    std::vector<std::uint16_t> numbers_ = std::vector<std::uint16_t>(tableSize); // A hash table.
    std::vector<KnownSite> sites_{1};
    std::vector<std::uint32_t> visited_;
    std::vector<Request> requests_;
    std::uint64_t turn_ = 0;
    Counts counts_;
};

inline Counters& counters = *new Counters;

} // namespace GpuLab::Emulator
