// The solvers on the GPU: a block is a team, with its workspace in shared memory. Residuals are
// worked out afresh in every pass, so the only other memory is five bytes for each sample.
//
// A model's steps follow one another, and the slowest model decides the time. So what counts is how
// soon a pass over the rows ends, and not how much arithmetic it takes.
#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/warp.cuh>

#include "solve/methods.h"

namespace RobustGD::detail {
namespace {

constexpr unsigned teamWarps = 4;
constexpr unsigned teamThreads = teamWarps * warpLanes;
constexpr unsigned teamsPerSm = 4;
constexpr unsigned digitBits = 8;
constexpr unsigned digitValues = 1 << digitBits;
constexpr unsigned digitsPerLane = digitValues / warpLanes;

// Each call begins with a barrier too, so that no thread writes what a slower one has yet to read.
class Block {
public:
    static constexpr unsigned sumsAtOnce = 4;

    template <class Body>
    __device__ static void forEach(std::size_t count, Body body) {
        __syncthreads();
        for (std::size_t i = threadIdx.x; i < count; i += teamThreads) {
            body(i);
        }
        __syncthreads();
    }

    template <class Term>
    __device__ static auto sum(std::size_t count, Term term) {
        decltype(term(0)) mine{};
        __syncthreads();
        for (std::size_t i = threadIdx.x; i < count; i += teamThreads) {
            mine += term(i);
        }
        return total(mine);
    }

    template <class Body>
    __device__ static void once(Body body) {
        forEach(1, [&](std::size_t) { body(); });
    }

    // Radix selection: counting the next digit of the keys that match so far tells the next digit
    // of the one we want. It ends when one key is left.
    template <class KeyOf>
    __device__ static std::uint64_t select(std::size_t count, std::size_t rank, KeyOf keyOf) {
        __shared__ unsigned counts[digitValues];
        __shared__ std::uint64_t found;
        std::uint64_t prefix = 0;
        std::uint64_t known = 0;
        Digit digit{0, static_cast<unsigned>(rank), 0};
        for (int shift = 64 - digitBits; digit.count != 1; shift -= digitBits) {
            forEach(digitValues, [&](std::size_t i) { counts[i] = 0; });
            forEach(count, [&](std::size_t i) {
                if (const std::uint64_t key = keyOf(i); (key & known) == prefix) {
                    atomicAdd(counts + (key >> shift) % digitValues, 1);
                }
            });
            digit = digitAtRank(counts, digit.rank);
            prefix |= std::uint64_t{digit.value} << shift;
            known |= std::uint64_t{digitValues - 1} << shift;
        }
        forEach(count, [&](std::size_t i) {
            if (const std::uint64_t key = keyOf(i); (key & known) == prefix) {
                found = key;
            }
        });
        return found;
    }

private:
    __device__ static double total(double mine) { return total(Sums<1>{{mine}}).of[0]; }

    template <unsigned Count>
    __device__ static Sums<Count> total(Sums<Count> mine) {
        __shared__ Sums<Count> ofWarps[teamWarps];
        for (double& each : mine.of) {
            each = warpSum(each);
        }
        if (laneIndex() == 0) {
            ofWarps[warpIndex()] = mine;
        }
        __syncthreads();
        Sums<Count> all = ofWarps[0];
        for (unsigned warp = 1; warp < teamWarps; ++warp) {
            all += ofWarps[warp];
        }
        return all;
    }

    struct Digit {
        unsigned value;
        unsigned rank; // Among the keys that have it.
        unsigned count;
    };

    // Each warp finds it for itself.
    __device__ static Digit digitAtRank(const unsigned* counts, unsigned rank) {
        const unsigned first = laneIndex() * digitsPerLane;
        unsigned total = 0;
        for (unsigned k = 0; k < digitsPerLane; ++k) {
            total += counts[first + k];
        }
        unsigned before = warpInclusiveSum(total) - total;
        Digit mine{0, 0, 0};
        for (unsigned value = first; value < first + digitsPerLane; ++value) {
            const unsigned count = counts[value];
            mine =
                before < rank && rank <= before + count ? Digit{value, rank - before, count} : mine;
            before += count;
        }
        return {warpAdd(mine.value), warpAdd(mine.rank), warpAdd(mine.count)};
    }
};

template <class Stage>
__global__ void __launch_bounds__(teamThreads, teamsPerSm) solveByBlock(Task task, Stage stage) {
    Block team;
    stage(team, dynamicShared<double>(), task, blockIdx.x);
}

template <class Stage>
void launchStage(const Task& task, std::size_t count, Stage stage) {
    constexpr std::size_t mostBytes = Workspace::size(maxWeights) * sizeof(double);
    static_assert(mostBytes <= 60 * 1024, "sm_75 has 64 KB, of which the team takes a few");
    allowSharedBytes(solveByBlock<Stage>, mostBytes);
    const std::size_t bytes = Workspace::size(task.weightCount) * sizeof(double);
    solveByBlock<<<blocksFor(count, 1), teamThreads, bytes>>>(task, stage);
    GpuLab::checkLaunch("solveByBlock");
}

} // namespace

void solveOnGpu(const Task& task) {
    runStages(task, [&](std::size_t count, auto stage) { launchStage(task, count, stage); });
}

} // namespace RobustGD::detail
