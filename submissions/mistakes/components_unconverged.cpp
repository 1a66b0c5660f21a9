// The labels spread for a fixed number of rounds, which a long path outlasts.
//
// Run: tasks -N 4096
// Says: shuffled path ====[^=]*a.[0-9]+. =
#include <algorithm>
#include <numeric>

#include <gpulab/submission.h>

std::size_t Submission::cpuComponents(std::size_t n, std::uint32_t* labels,
                                      const std::uint64_t* offsets,
                                      const std::uint32_t* neighbours) {
    std::iota(labels, labels + n, 0);
    for (int round = 0; round < 100; ++round) {
        for (std::size_t v = 0; v < n; ++v) {
            for (std::uint64_t i = offsets[v]; i < offsets[v + 1]; ++i) {
                labels[v] = std::min(labels[v], labels[neighbours[i]]);
            }
        }
    }
    std::size_t count = 0;
    for (std::size_t v = 0; v < n; ++v) {
        count += labels[v] == v ? 1 : 0;
    }
    return count;
}
