// Threaded radix sort. Each thread counts the digits of its own share. Scanning the counts digit by
// digit, and share by share within a digit, gives each thread places that no other uses, in an
// order that keeps the sort stable. The threads then move their keys with no lock.
#include <algorithm>
#include <array>
#include <atomic>
#include <utility>
#include <vector>

#include "sort/prefetch.h"
#include "sort/rungs.h"

namespace StreamCompaction::detail {
namespace {

using Counts = std::array<std::size_t, radix>;

constexpr std::size_t minShare = std::size_t{1} << 14;

template <class Bits>
struct DigitOfKey {
    KeyOrder<Bits> order;
    Digit digit;

    unsigned operator()(Bits key) const { return digit(order.encode(key)); }
};

template <class Bits>
Counts countShare(const Bits* keys, std::size_t begin, std::size_t end, DigitOfKey<Bits> digitOf) {
    Counts counts{};
    for (std::size_t i = begin; i < end; ++i) {
        ++counts[digitOf(keys[i])];
    }
    return counts;
}

// A bit for each digit in which some keys differ. Random keys show that within the first few.
template <class Bits>
unsigned varyingDigits(const Bits* keys, std::size_t size, KeyOrder<Bits> order) {
    const auto digitsOf = [&](Bits bits) {
        unsigned digits = 0;
        for (unsigned pass = 0; pass < sizeof(Bits); ++pass) {
            digits |= Digit::ofPass(order, pass)(bits) != 0 ? 1U << pass : 0;
        }
        return digits;
    };
    std::atomic<unsigned> varying = 0;
    const Chunks runs{size, minShare};
    parallelFor(runs.count(), [&](std::size_t run, std::size_t) {
        if (varying != digitsOf(order.mask())) {
            Bits differences = 0;
            for (std::size_t i = runs.begin(run), end = runs.end(run); i < end; ++i) {
                differences |= order.encode(keys[i]) ^ order.encode(keys[0]);
            }
            varying |= digitsOf(differences);
        }
    });
    return varying;
}

void countsToPlaces(std::vector<Counts>& shares) {
    std::size_t place = 0;
    for (unsigned digit = 0; digit < radix; ++digit) {
        for (Counts& counts : shares) {
            place += std::exchange(counts[digit], place);
        }
    }
}

template <class Bits, class Value>
void moveShare(Columns<const Bits, const Value> from, Columns<Bits, Value> to, std::size_t begin,
               std::size_t end, DigitOfKey<Bits> digitOf, Counts next) {
    for (std::size_t i = begin; i < end; ++i) {
        const Bits key = from.keys[i];
        const std::size_t place = next[digitOf(key)]++;
        to.keys[place] = key;
        prefetchNextLine(to.keys + place);
        if constexpr (hasValues<Value>) {
            to.values[place] = from.values[i];
            prefetchNextLine(to.values + place);
        }
    }
}

} // namespace

template <class Bits, class Value>
void sortOnCpu(const SortTask<Bits, Value>& task, HostScratch& scratch) {
    const std::size_t keyWords = (task.size * sizeof(Bits) + 7) / 8;
    const std::size_t valueWords = hasValues<Value> ? (task.size * sizeof(Value) + 7) / 8 : 0;
    std::uint64_t* memory = scratch.get<std::uint64_t>(keyWords + valueWords).data();
    const Columns<Bits, Value> spare{reinterpret_cast<Bits*>(memory),
                                     reinterpret_cast<Value*>(memory + keyWords)};

    const Chunks shares{task.size, std::max(minShare, task.size / threadCount() + 1)};
    std::vector<Counts> counts(shares.count());
    Columns<const Bits, const Value> from = task.in;
    const Schedule schedule(varyingDigits(task.in.keys, task.size, task.order), task.isInPlace());
    for (unsigned pass = 0; pass < sizeof(Bits); ++pass) {
        if (!schedule.has(pass)) {
            continue;
        }
        const Columns<Bits, Value> to = schedule.endsInOutput(pass) ? task.out : spare;
        const DigitOfKey<Bits> digitOf{task.order, Digit::ofPass(task.order, pass)};
        parallelFor(shares.count(), [&](std::size_t share, std::size_t) {
            counts[share] = countShare(from.keys, shares.begin(share), shares.end(share), digitOf);
        });
        countsToPlaces(counts);
        parallelFor(shares.count(), [&](std::size_t share, std::size_t) {
            moveShare(from, to, shares.begin(share), shares.end(share), digitOf, counts[share]);
        });
        from = to.readOnly();
    }
}

template void sortOnCpu(const SortTask<std::uint32_t, NoValue>&, HostScratch&);
template void sortOnCpu(const SortTask<std::uint32_t, std::uint32_t>&, HostScratch&);
template void sortOnCpu(const SortTask<std::uint32_t, std::uint64_t>&, HostScratch&);
template void sortOnCpu(const SortTask<std::uint64_t, NoValue>&, HostScratch&);
template void sortOnCpu(const SortTask<std::uint64_t, std::uint32_t>&, HostScratch&);
template void sortOnCpu(const SortTask<std::uint64_t, std::uint64_t>&, HostScratch&);

void threadedSort(const CpuJob& job) {
    sortOnCpu(intSortTask(job.in.data(), job.out.data(), job.in.size(), job.keyBits), job.scratch);
}

} // namespace StreamCompaction::detail
