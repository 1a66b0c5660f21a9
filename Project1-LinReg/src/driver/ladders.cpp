#include "driver/ladders.h"

#include <climits>

#include <gpulab/detail/if_cuda.h>
#include <gpulab/harness/submitted.h>

namespace LinReg::Driver {
namespace {

using namespace detail;
using namespace GpuLab::Harness;

Rung gpu(RungInfo info, void (*function)(const Job&), Rung::Task task = Rung::Task::Fit) {
    info.processor = Processor::Gpu;
    info.headlineOnly = task != Rung::Task::Fit;
    return {std::move(info), function, task};
}

void submittedFit(const Job& job) {
    const auto line = callSubmitted<decltype(Submission::cpuFit)>(job.size, job.x, job.y);
    deliver({.slope = line.slope, .intercept = line.intercept}, job.fit);
}

// -N, which gets the table of all rungs, and the powers of ten from 10^4 below it.
std::vector<Case> sizesUpTo(std::size_t largest) {
    std::vector<Case> cases{{"N = " + std::to_string(largest), largest}};
    for (std::size_t size = 10'000; size < largest && size < SIZE_MAX / 10; size *= 10) {
        cases.insert(cases.begin() + 1, {"N = " + std::to_string(size), size});
    }
    return cases;
}

ProblemMaker examples(LineProblem::Setup setup) {
    return [=](std::size_t size, std::uint64_t seed) {
        return std::make_unique<LineProblem>(fitRungs(), examplePoints(size, seed), setup);
    };
}

} // namespace

const std::vector<Rung>& fitRungs() {
    static const std::vector<Rung> rungs{
        {{"cpu fit"}, cpuFit},
        {{"threaded cpu fit"}, threadedFit},
        gpu({.name = "atomic fit", .usesBlockSize = true, .maxSize = INT_MAX, .isSlow = true},
            GPULAB_IF_CUDA(atomicFit)),
        gpu({.name = "shared-memory fit", .usesBlockSize = true}, GPULAB_IF_CUDA(sharedFit)),
        gpu({.name = "thrust fit", .maxSize = INT_MAX}, GPULAB_IF_CUDA(thrustFit)),
        gpu({"tuned fit"}, GPULAB_IF_CUDA(tunedFit)),
        {submittedRung("Fit", Processor::Cpu), submittedFit},
        {submittedRung("Fit", Processor::Gpu), submittedFit},

        gpu({"tuned fit from the host"}, nullptr, Rung::Task::FitFromHost),
        gpu({.name = "cub sum", .maxSize = INT_MAX / 2}, nullptr, Rung::Task::Sum),
        gpu({"cudaMemcpy"}, nullptr, Rung::Task::Copy),
    };
    return rungs;
}

Ladder fitLadder() {
    constexpr std::size_t largest = 100'000'000;
    Ladder ladder = ladderOf("fit", "LINE FIT TESTS", fitRungs());
    ladder.makeProblem = examples({});
    ladder.cases = sizesUpTo;
    ladder.driverSize = 10'000'000;
    ladder.emulatedSize = 100'000;
    ladder.benchSizes = {10'000, 100'000, 1'000'000, 10'000'000, largest};
    // With the points in host memory, a user's real choice is to stay on the CPU.
    ladder.headlines = {{"resident",
                         largest,
                         "tuned fit",
                         {{"cub sum", "cub", Peer::Kind::DoesLess}, {"thrust fit", "thrust"}}},
                        {"host",
                         largest,
                         "tuned fit from the host",
                         {{"threaded cpu fit", "our threaded CPU rung"},
                          {"cudaMemcpy", "cudaMemcpy", Peer::Kind::DoesLess}},
                         examples({.roomForCopy = true})}};
    ladder.summary = Summary{{"cpu fit", "threaded cpu fit", "tuned fit"}, "intercept"};
    return ladder;
}

} // namespace LinReg::Driver
