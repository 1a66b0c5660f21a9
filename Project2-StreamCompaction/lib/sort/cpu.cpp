// Serial radix sort. Sort by the lowest 8-bit digit, then by the next, and so on; each pass keeps
// the order of equal digits, so the earlier passes break its ties. A pass counts the digits, scans
// the counts into starting places, and moves each key to the next place for its digit.
#include <array>
#include <numeric>

#include "sort/prefetch.h"
#include "sort/rungs.h"

namespace StreamCompaction::detail {

void cpuSort(const CpuJob& job) {
    const auto task = intSortTask(job.in.data(), job.out.data(), job.in.size(), job.keyBits);
    unsigned* spare = job.scratch.get<unsigned>(task.size).data();
    const unsigned* from = task.in.keys;

    const Schedule schedule = task.fullSchedule();
    for (unsigned pass = 0; schedule.has(pass); ++pass) {
        unsigned* to = schedule.endsInOutput(pass) ? task.out.keys : spare;
        // Encoding flips the sign bit, so that negative keys come first.
        const auto digitOf = [order = task.order, digit = Digit::ofPass(task.order, pass)](
                                 unsigned key) { return digit(order.encode(key)); };

        std::array<std::size_t, radix> next{};
        for (std::size_t i = 0; i < task.size; ++i) {
            ++next[digitOf(from[i])];
        }
        std::exclusive_scan(next.begin(), next.end(), next.begin(), std::size_t{0});
        for (std::size_t i = 0; i < task.size; ++i) {
            unsigned* place = to + next[digitOf(from[i])]++;
            *place = from[i];
            prefetchNextLine(place);
        }
        from = to;
    }
}

} // namespace StreamCompaction::detail
