#include "driver/ladders.h"

#include <bit>
#include <climits>

#include <fmt/format.h>

#include <gpulab/detail/if_cuda.h>
#include <gpulab/harness/submitted.h>
#include <stream_compaction/stream_compaction.h>

#include "compact/rungs.h"
#include "driver/inputs.h"
#include "driver/typed_problem.h"
#include "scan/rungs.h"
#include "sort/rungs.h"

namespace StreamCompaction::Driver {
namespace {

using namespace detail;
using namespace GpuLab::Harness;

using OnAnyType = decltype(Rung::onAnyType);

Rung cpu(RungInfo info, void (*function)(const CpuJob&), OnAnyType onAnyType = nullptr) {
    return {.info = std::move(info), .onCpu = function, .onAnyType = onAnyType};
}

Rung gpu(RungInfo info, void (*function)(const GpuJob&), OnAnyType onAnyType = nullptr) {
    info.processor = Processor::Gpu;
    return {.info = std::move(info), .onGpu = function, .onAnyType = onAnyType};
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
        cpu({"threaded cpu scan"}, threadedScan,
            [](const Arrays& terms, const Arrays&) {
                scanHost(terms, ScanKind::Exclusive, GpuLab::Device::Cpu);
            }),
        textbook("naive scan", GPULAB_IF_CUDA(naiveScan)),
        textbook("work-efficient scan", GPULAB_IF_CUDA(efficientScan)),
        textbook("shared-memory scan", GPULAB_IF_CUDA(sharedScan)),
        gpu({"tuned scan"}, GPULAB_IF_CUDA(tunedScan),
            [](const Arrays& terms, const Arrays&) {
                scanDevice(terms, ScanKind::Exclusive, nullptr);
            }),
        gpu({"thrust scan"}, GPULAB_IF_CUDA(thrustScan)),
        gpu({.name = "cub scan", .maxSize = intLimit}, GPULAB_IF_CUDA(cubScan),
            GPULAB_IF_CUDA(cubScanOfInt64)),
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
        cpu({"threaded cpu radix sort"}, threadedSort,
            [](const Arrays& keys, const Arrays& values) {
                sortHost(keys, values, {}, GpuLab::Device::Cpu);
            }),
        cpu({.name = "std::sort", .isSlow = true}, stdSort),
        textbook("split radix sort", GPULAB_IF_CUDA(splitSort)),
        gpu({"tuned radix sort"}, GPULAB_IF_CUDA(tunedSort),
            [](const Arrays& keys, const Arrays& values) {
                sortDevice(keys, values, {}, nullptr);
            }),
        gpu({"thrust sort"}, GPULAB_IF_CUDA(thrustSort)),
        gpu({.name = "cub sort", .maxSize = intLimit}, GPULAB_IF_CUDA(cubSort),
            GPULAB_IF_CUDA(cubSortOfAnyType)),
        cpu(submittedRung("Sort", Processor::Cpu), submittedOnCpu),
        gpu(submittedRung("Sort", Processor::Gpu), submittedOnGpu),
    };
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

// A row for each type and spread of keys, and a column for each size.
Grid sortGrid() {
    struct Type {
        const char* name;
        ProblemMaker (*make)(Spread, bool);
        bool hasValues;
    };
    constexpr Type types[]{{"int32", sortsOf<int>, false},
                           {"float32", sortsOf<float>, false},
                           {"int64", sortsOf<std::int64_t>, false},
                           {"int32 pairs", sortsOf<int>, true},
                           {"int64 pairs", sortsOf<std::int64_t>, true}};
    constexpr std::pair<const char*, Spread> spreads[]{{"uniform", Spread::Uniform},
                                                       {"skewed", Spread::Skewed},
                                                       {"sorted", Spread::Sorted},
                                                       {"few", Spread::Few}};
    Grid grid{"sort", "RADIX SORT", "log2 of the size", "tuned radix sort", {{"cub sort", "cub"}}};
    for (const Type& type : types) {
        for (const auto& [name, spread] : spreads) {
            const std::string row = fmt::format("{} {}", type.name, name);
            for (unsigned power = 10; power <= 28; power += 3) {
                grid.cells.push_back({row, std::to_string(power),
                                      fmt::format("2^{} {}", power, row), twoTo(power),
                                      type.make(spread, type.hasValues)});
            }
        }
    }
    return grid;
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

std::vector<Case> courseCases(std::size_t size) {
    if (std::has_single_bit(size)) {
        return {{"power-of-two", size}, {"non-power-of-two", size >= 8 ? size - 3 : 3}};
    }
    return {{"non-power-of-two", size}, {"power-of-two", size == 0 ? 1 : std::bit_floor(size)}};
}

std::vector<Peer> vendors(const std::string& operation) {
    return {{"cub " + operation, "cub"}, {"thrust " + operation, "thrust"}};
}

Ladder scanLadder() {
    return makeLadder(Operation::Scan, "scan", "SCAN TESTS", 50,
                      {{"scan", twoTo(28), "tuned scan", vendors("scan")},
                       {"scan-small", twoTo(20), "tuned scan", vendors("scan")},
                       {"scan-64", twoTo(28), "tuned scan", vendors("scan"), scansOfInt64()}});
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
    const auto headline = [](const char* key, unsigned power, ProblemMaker make = {}) {
        return Headline{key, twoTo(power), "tuned radix sort", vendors("sort"), std::move(make)};
    };
    Ladder ladder =
        makeLadder(Operation::Sort, "sort", "RADIX SORT TESTS", 0,
                   {headline("sort", 28),
                    headline("sort-narrow", 28, randomProblems(Operation::Sort, 1U << 15, 15)),
                    headline("sort-small", 16),
                    headline("sort-unknown-range", 28, randomProblems(Operation::Sort, 64)),
                    headline("sort-pairs", 28, sortsOf<int>(Spread::Uniform, true)),
                    headline("sort-pairs-few", 20, sortsOf<int>(Spread::Few, true))});
    ladder.grid = sortGrid();
    return ladder;
}

} // namespace StreamCompaction::Driver
