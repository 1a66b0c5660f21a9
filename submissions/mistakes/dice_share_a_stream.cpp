// Every worker, each with 256 trials, seeds its generator alike.
//
// Run: tasks -N 2^17
// Says: hits are too far
#include <random>

#include <gpulab/submission.h>

std::uint64_t Submission::cpuDice(std::uint64_t trials, unsigned dice, unsigned total,
                                  std::uint64_t seed) {
    std::mt19937_64 random(seed);
    std::uint64_t hits = 0;
    for (std::uint64_t trial = 0; trial < trials; ++trial) {
        if (trial % 256 == 0) {
            random.seed(seed);
        }
        std::uint64_t sum = 0;
        for (unsigned die = 0; die < dice; ++die) {
            sum += 1 + random() % 6;
        }
        hits += sum == total ? 1 : 0;
    }
    return hits;
}
