// Plain right answers, which the verdicts must accept: with the example's, one for each CPU
// function.
#include <random>

#include "../../example/cpu.cpp" // NOLINT(bugprone-suspicious-include)
#include "training.h"

int Submission::cpuCompact(int n, int* out, const int* in) {
    return static_cast<int>(std::remove_copy(in, in + n, out, 0) - out);
}

void Submission::cpuSort(int n, int* out, const int* in) {
    std::sort(out, std::copy(in, in + n, out));
}

int Submission::cpuPartition(int n, Path* out, const Path* in) {
    const auto isLive = [](const Path& path) { return path.remainingBounces > 0; };
    return static_cast<int>(std::stable_partition(out, std::copy(in, in + n, out), isLive) - out);
}

void Submission::cpuTrain(Training training, float* weights) {
    trainAll(training, weights, [](float residual) { return std::abs(residual); });
}

void Submission::cpuAdd(std::size_t n, float* out, const float* a, const float* b) {
    std::transform(a, a + n, b, out, std::plus<>());
}

std::size_t Submission::cpuComponents(std::size_t n, std::uint32_t* labels,
                                      const std::uint64_t* offsets,
                                      const std::uint32_t* neighbours) {
    std::fill_n(labels, n, UINT32_MAX);
    std::size_t count = 0;
    for (std::uint32_t first = 0; first < n; ++first) {
        count += labels[first] == UINT32_MAX ? 1 : 0;
        for (std::vector<std::uint32_t> waiting{first}; !waiting.empty();) {
            const std::uint32_t vertex = waiting.back();
            waiting.pop_back();
            if (labels[vertex] == UINT32_MAX) {
                labels[vertex] = first;
                waiting.insert(waiting.end(), neighbours + offsets[vertex],
                               neighbours + offsets[vertex + 1]);
            }
        }
    }
    return count;
}

std::uint64_t Submission::cpuDice(std::uint64_t trials, unsigned dice, unsigned total,
                                  std::uint64_t seed) {
    std::mt19937_64 random(seed);
    std::uint64_t hits = 0;
    for (; trials > 0; --trials) {
        std::uint64_t sum = 0;
        for (unsigned die = 0; die < dice; ++die) {
            sum += 1 + random() % 6;
        }
        hits += sum == total ? 1 : 0;
    }
    return hits;
}
