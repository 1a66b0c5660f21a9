#include "counters.h"

#include <algorithm>
#include <bit>
#include <span>

namespace GpuLab::Emulator {
namespace {

constexpr unsigned banks = 32;
constexpr unsigned wordsInSector = 8;
constexpr std::size_t mostPendingRequests = 1 << 20; // An endless loop must not fill the memory.

std::span<std::uint32_t> distinct(std::span<std::uint32_t> values) {
    if (!std::ranges::is_sorted(values)) {
        std::ranges::sort(values);
    }
    return {values.begin(), std::unique(values.begin(), values.end())};
}

std::size_t sectorsOf(std::span<std::uint32_t> words) {
    for (std::uint32_t& word : words) {
        word /= wordsInSector;
    }
    return distinct(words).size();
}

// A bank serves one word at a time, to any number of lanes. Wide accesses go in as many groups of
// lanes as it takes to fit the banks.
std::size_t conflictsOf(std::span<std::uint32_t> words, unsigned wordsEach) {
    std::size_t conflicts = 0;
    while (!words.empty()) {
        const auto group = words.first(std::min<std::size_t>(words.size(), banks / wordsEach));
        std::array<std::uint8_t, banks> turns{};
        std::uint8_t most = 0;
        for (const std::uint32_t word : distinct(group)) {
            most = std::max(most, ++turns[word % banks]);
        }
        conflicts += most - 1U;
        words = words.subspan(group.size());
    }
    return conflicts;
}

} // namespace

std::uint16_t Counters::numberOf(Site site) {
    std::size_t slot = reinterpret_cast<std::uintptr_t>(site) / 4 % tableSize;
    while (numbers_[slot] != 0 && sites_[numbers_[slot]].site != site) {
        slot = (slot + 1) % tableSize;
    }
    if (numbers_[slot] == 0) {
        if (sites_.size() > UINT16_MAX) {
            notCovered("kernels with more than 65535 loads and stores");
        }
        numbers_[slot] = static_cast<std::uint16_t>(sites_.size());
        sites_.push_back({site});
    }
    return numbers_[slot];
}

// A structure moves in the widest pieces that its place and size allow, up to 16 bytes.
void Counters::add(std::uint32_t site, const void* address, std::size_t bytes, bool isShared) {
    const auto first = reinterpret_cast<std::uintptr_t>(address);
    const std::size_t piece = std::size_t{1} << std::countr_zero(first | bytes | 16);
    for (std::size_t done = 0; done < bytes; done += piece) {
        join(site, first + done, piece, isShared);
    }
}

void Counters::join(std::uint32_t site, std::uintptr_t address, std::size_t bytes, bool isShared) {
    if (requests_.size() == mostPendingRequests) {
        settle();
    }
    KnownSite& known = sites_[site];
    if (known.turn != turn_) {
        known.turn = turn_;
        known.visits = 0;
    }
    if (known.visits == known.requests.size()) {
        if (known.visits == 0) {
            visited_.push_back(site);
        }
        known.requests.push_back(static_cast<std::uint32_t>(requests_.size()));
        requests_.push_back({0, static_cast<std::uint32_t>(bytes + 3) / 4, isShared, {}});
    }
    Request& request = requests_[known.requests[known.visits++]];
    request.words[request.lanes++] = static_cast<std::uint32_t>(address / 4);
}

void Counters::settle() {
    for (Request& request : requests_) {
        const auto words = std::span(request.words).first(request.lanes);
        counts_.activeLanes += request.lanes;
        if (request.isShared) {
            counts_.bankConflicts += conflictsOf(words, request.wordsEach);
        } else {
            counts_.sectors += sectorsOf(words);
        }
    }
    counts_.requests += requests_.size();
    requests_.clear();
    for (const std::uint32_t site : visited_) {
        sites_[site].requests.clear();
        sites_[site].visits = 0;
    }
    visited_.clear();
}

} // namespace GpuLab::Emulator
