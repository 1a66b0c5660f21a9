// The solvers on the GPU: a warp is a team, with its workspace in shared memory. Residuals are
// worked out afresh in every pass, so the only other memory is five bytes for each sample.
#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/warp.cuh>

#include "solve/methods.h"

namespace RobustGD::detail {
namespace {

constexpr unsigned digitBits = 8;
constexpr unsigned digitValues = 1 << digitBits;
constexpr unsigned digitsPerLane = digitValues / warpLanes;

// Each call begins with a barrier too, so that no lane writes what a slower one has yet to read.
class Warp {
public:
    __device__ explicit Warp(unsigned* counts) : counts_(counts) {}

    template <class Body>
    __device__ static void forEach(std::size_t count, Body body) {
        __syncwarp();
        for (std::size_t i = laneIndex(); i < count; i += warpLanes) {
            body(i);
        }
        __syncwarp();
    }

    template <class Term>
    __device__ static auto sum(std::size_t count, Term term) {
        decltype(term(0)) mine{};
        forEach(count, [&](std::size_t i) { mine += term(i); });
        return total(mine);
    }

    template <class Body>
    __device__ static void once(Body body) {
        forEach(1, [&](std::size_t) { body(); });
    }

    // Radix selection: counting the next digit of the keys that match so far tells the next digit
    // of the one we want. It ends when one key is left.
    template <class KeyOf>
    __device__ std::uint64_t select(std::size_t count, std::size_t rank, KeyOf keyOf) const {
        std::uint64_t prefix = 0;
        std::uint64_t known = 0;
        Digit digit{0, static_cast<unsigned>(rank), 0};
        for (int shift = 64 - digitBits; digit.count != 1; shift -= digitBits) {
            forEach(digitValues, [&](std::size_t i) { counts_[i] = 0; });
            forEach(count, [&](std::size_t i) {
                if (const std::uint64_t key = keyOf(i); (key & known) == prefix) {
                    atomicAdd(counts_ + (key >> shift) % digitValues, 1);
                }
            });
            digit = digitAtRank(digit.rank);
            prefix |= std::uint64_t{digit.value} << shift;
            known |= std::uint64_t{digitValues - 1} << shift;
        }
        std::uint64_t found = 0;
        forEach(count, [&](std::size_t i) {
            const std::uint64_t key = keyOf(i);
            found = (key & known) == prefix ? key : found;
        });
        return warpSum(found);
    }

private:
    __device__ static double total(double mine) { return warpSum(mine); }

    template <unsigned Count>
    __device__ static Sums<Count> total(Sums<Count> mine) {
        for (double& each : mine.of) {
            each = warpSum(each);
        }
        return mine;
    }

    struct Digit {
        unsigned value;
        unsigned rank; // Among the keys that have it.
        unsigned count;
    };

    __device__ Digit digitAtRank(unsigned rank) const {
        const unsigned first = laneIndex() * digitsPerLane;
        unsigned total = 0;
        for (unsigned k = 0; k < digitsPerLane; ++k) {
            total += counts_[first + k];
        }
        unsigned before = warpInclusiveSum(total) - total;
        Digit mine{0, 0, 0};
        for (unsigned value = first; value < first + digitsPerLane; ++value) {
            const unsigned count = counts_[value];
            mine =
                before < rank && rank <= before + count ? Digit{value, rank - before, count} : mine;
            before += count;
        }
        return {warpAdd(mine.value), warpAdd(mine.rank), warpAdd(mine.count)};
    }

    unsigned* counts_;
};

template <class Stage>
__global__ void __launch_bounds__(warpLanes) solveByWarp(Task task, Stage stage) {
    __shared__ unsigned counts[digitValues];
    Warp team(counts);
    stage(team, dynamicShared<double>(), task, blockIdx.x);
}

template <class Stage>
void launchStage(const Task& task, std::size_t count, Stage stage) {
    constexpr std::size_t mostBytes = Workspace::size(maxWeights) * sizeof(double);
    static_assert(mostBytes + digitValues * sizeof(unsigned) <= 64 * 1024, "sm_75 has no more");
    allowSharedBytes(solveByWarp<Stage>, mostBytes);
    const std::size_t bytes = Workspace::size(task.weightCount) * sizeof(double);
    solveByWarp<<<blocksFor(count, 1), warpLanes, bytes>>>(task, stage);
    GpuLab::checkLaunch("solveByWarp");
}

} // namespace

void solveOnGpu(const Task& task) {
    runStages(task, [&](std::size_t count, auto stage) { launchStage(task, count, stage); });
}

} // namespace RobustGD::detail
