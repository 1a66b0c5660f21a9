// The faces run from 0 to 5.
//
// Run: tasks -N 4096
// Says: hits are too far
#include <random>

#include <gpulab/submission.h>

std::uint64_t Submission::cpuDice(std::uint64_t trials, unsigned dice, unsigned total,
                                  std::uint64_t seed) {
    std::mt19937_64 random(seed);
    std::uint64_t hits = 0;
    for (std::uint64_t trial = 0; trial < trials; ++trial) {
        std::uint64_t sum = 0;
        for (unsigned die = 0; die < dice; ++die) {
            sum += random() % 6;
        }
        hits += sum == total ? 1 : 0;
    }
    return hits;
}
