#include "driver/ladders.h"

#include <bit>
#include <climits>

#include <gpulab/detail/if_cuda.h>
#include <gpulab/harness/submitted.h>

#include "compact/rungs.h"
#include "driver/inputs.h"
#include "scan/rungs.h"
#include "sort/rungs.h"

namespace StreamCompaction::Driver {
namespace {

using namespace detail;
using namespace GpuLab::Harness;

Rung cpu(RungInfo info, void (*function)(const CpuJob&)) {
    return {.info = std::move(info), .onCpu = function};
}

Rung gpu(RungInfo info, void (*function)(const GpuJob&)) {
    info.processor = Processor::Gpu;
    return {.info = std::move(info), .onGpu = function};
}

// The textbook rungs count places in 32 bits, and CUB is given its fastest index type, int.
constexpr std::size_t intLimit = INT_MAX;

Rung textbook(const char* name, void (*function)(const GpuJob&)) {
    return gpu({.name = name, .usesBlockSize = true, .maxSize = intLimit}, function);
}

void submittedOnCpu(const CpuJob& job) {
    callSubmitted<decltype(Submission::cpuScan)>(static_cast<int>(job.in.size()), job.out.data(),
                                                 job.in.data());
}

void submittedOnGpu(const GpuJob& job) {
    callSubmitted<decltype(Submission::gpuScan)>(static_cast<int>(job.size), job.out, job.in);
}

void submittedCompact(std::size_t size, int* out, const int* in, std::uint64_t* count) {
    const int kept =
        callSubmitted<decltype(Submission::cpuCompact)>(static_cast<int>(size), out, in);
    deliver(static_cast<std::uint64_t>(kept), count);
}

void submittedCompactOnCpu(const CpuJob& job) {
    submittedCompact(job.in.size(), job.out.data(), job.in.data(), job.count);
}

void submittedCompactOnGpu(const GpuJob& job) {
    submittedCompact(job.size, job.out, job.in, job.count);
}

// A function of a student's CIS 565 folder, as submissions/glue/course.cpp names it.
Rung course(const std::string& space, const std::string& name, void (*function)(const CpuJob&)) {
    RungInfo info = submittedRung(name, space == "CPU" ? Processor::Cpu : Processor::Gpu);
    info.name = "my " + space + "::" + name;
    info.function = name + "Of" + space;
    info.takesHostArrays = true;
    info.usesBlockSize = false;
    return cpu(info, function);
}

std::vector<Rung> scanRungs() {
    return {
        cpu({"cpu scan"}, cpuScan),
        cpu({"threaded cpu scan"}, threadedScan),
        textbook("naive scan", GPULAB_IF_CUDA(naiveScan)),
        textbook("work-efficient scan", GPULAB_IF_CUDA(efficientScan)),
        textbook("shared-memory scan", GPULAB_IF_CUDA(sharedScan)),
        gpu({"tuned scan"}, GPULAB_IF_CUDA(tunedScan)),
        gpu({"thrust scan"}, GPULAB_IF_CUDA(thrustScan)),
        gpu({.name = "cub scan", .maxSize = intLimit}, GPULAB_IF_CUDA(cubScan)),
        cpu(submittedRung("Scan", Processor::Cpu), submittedOnCpu),
        gpu(submittedRung("Scan", Processor::Gpu), submittedOnGpu),
        course("CPU", "scan", submittedOnCpu),
        course("Naive", "scan", submittedOnCpu),
        course("Efficient", "scan", submittedOnCpu),
        course("Thrust", "scan", submittedOnCpu),
    };
}

std::vector<Rung> compactRungs() {
    return {
        cpu({"cpu compact without scan"}, cpuCompactWithoutScan),
        cpu({.name = "cpu compact with scan", .maxSize = intLimit, .omitsCaseName = true},
            cpuCompactWithScan),
        cpu({"threaded cpu compact"}, threadedCompact),
        textbook("work-efficient compact", GPULAB_IF_CUDA(efficientCompact)),
        gpu({"tuned compact"}, GPULAB_IF_CUDA(tunedCompact)),
        gpu({"thrust compact"}, GPULAB_IF_CUDA(thrustCompact)),
        gpu({.name = "cub compact", .maxSize = intLimit}, GPULAB_IF_CUDA(cubCompact)),
        cpu(submittedRung("Compact", Processor::Cpu), submittedCompactOnCpu),
        gpu(submittedRung("Compact", Processor::Gpu), submittedCompactOnGpu),
        course("CPU", "compactWithoutScan", submittedCompactOnCpu),
        course("CPU", "compactWithScan", submittedCompactOnCpu),
        course("Efficient", "compact", submittedCompactOnCpu),
    };
}

std::vector<Rung> sortRungs() {
    return {
        cpu({"cpu radix sort"}, cpuSort),
        cpu({"threaded cpu radix sort"}, threadedSort),
        cpu({.name = "std::sort", .isSlow = true}, stdSort),
        textbook("split radix sort", GPULAB_IF_CUDA(splitSort)),
        gpu({"tuned radix sort"}, GPULAB_IF_CUDA(tunedSort)),
        gpu({"thrust sort"}, GPULAB_IF_CUDA(thrustSort)),
        gpu({.name = "cub sort", .maxSize = intLimit}, GPULAB_IF_CUDA(cubSort)),
        cpu(submittedRung("Sort", Processor::Cpu), submittedOnCpu),
        gpu(submittedRung("Sort", Processor::Gpu), submittedOnGpu),
    };
}

// A power of two and three less. Any other size is itself the awkward case.
std::vector<Case> courseCases(std::size_t size) {
    if (std::has_single_bit(size)) {
        return {{"power-of-two", size}, {"non-power-of-two", size >= 8 ? size - 3 : 3}};
    }
    return {{"non-power-of-two", size}, {"power-of-two", size == 0 ? 1 : std::bit_floor(size)}};
}

// Values below `bound`, or any if that is 0.
ProblemMaker randomProblems(Operation operation, std::uint32_t bound, unsigned keyBits = 32) {
    return [=](std::size_t size, std::uint64_t seed) {
        IntProblem::requireMemory(size);
        return std::make_unique<IntProblem>(operation, rungsOf(operation),
                                            randomInts(size, seed, bound),
                                            IntProblem::Setup{.keyBits = keyBits});
    };
}

constexpr std::size_t twoTo(unsigned power) {
    return std::size_t{1} << power;
}

std::vector<Peer> vendors(const std::string& operation) {
    return {{"cub " + operation, "cub"}, {"thrust " + operation, "thrust"}};
}

Ladder makeLadder(Operation operation, const char* key, const char* title, std::uint32_t bound,
                  std::vector<Headline> headlines) {
    Ladder ladder = ladderOf(key, title, rungsOf(operation));
    ladder.makeProblem = randomProblems(operation, bound);
    ladder.cases = courseCases;
    ladder.driverSize = twoTo(22);
    ladder.emulatedSize = twoTo(operation == Operation::Sort ? 16 : 18);
    ladder.benchSizes = powersOfTwo(16, 28, 2);
    ladder.headlines = std::move(headlines);
    return ladder;
}

} // namespace

const std::vector<Rung>& rungsOf(Operation operation) {
    static const std::array tables{scanRungs(), compactRungs(), sortRungs()};
    return tables.at(static_cast<std::size_t>(operation));
}

Ladder scanLadder() {
    return makeLadder(Operation::Scan, "scan", "SCAN TESTS", 50,
                      {{"scan", twoTo(28), "tuned scan", vendors("scan")},
                       {"scan-small", twoTo(20), "tuned scan", vendors("scan")}});
}

Ladder compactLadder() {
    Ladder ladder = makeLadder(Operation::Compact, "compact", "STREAM COMPACTION TESTS", 4,
                               {{"compact", twoTo(28), "tuned compact", vendors("compact")}});
    ladder.cases = [](std::size_t size) {
        std::vector<Case> cases = courseCases(size);
        cases.push_back({"negative values", size, randomProblems(Operation::Compact, 0), true});
        return cases;
    };
    return ladder;
}

Ladder sortLadder() {
    return makeLadder(Operation::Sort, "sort", "RADIX SORT TESTS", 0,
                      {{"sort", twoTo(28), "tuned radix sort", vendors("sort")},
                       {"sort-narrow", twoTo(28), "tuned radix sort", vendors("sort"),
                        randomProblems(Operation::Sort, 1U << 15, 15)}});
}

} // namespace StreamCompaction::Driver
