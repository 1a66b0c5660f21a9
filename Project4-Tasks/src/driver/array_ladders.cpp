// Task 1: the sum of an array, and of two.
#include <bit>
#include <set>

#include <fmt/format.h>

#include <gpulab/harness/text_table.h>

#include "driver/array_problems.h"
#include "driver/ladders.h"

namespace Tasks::Driver {
namespace {

using namespace detail;
using GpuLab::Device;

constexpr Processor gpu = Processor::Gpu;
constexpr std::size_t headlineElements = std::size_t{1} << 28;

std::vector<Case> evenAndOdd(std::size_t size) {
    return {
        {std::has_single_bit(size) ? "power-of-two" : "n = " + std::to_string(size), size},
        {"non-power-of-two", size > 5 ? size - 3 - (std::has_single_bit(size - 3) ? 1 : 0) : 3}};
}

// The first size from which the rung beats the serial one, and goes on doing so.
std::string winningSize(const std::vector<Figure>& figures, const std::string& serial,
                        const std::string& rung) {
    std::optional<std::size_t> from;
    std::size_t largest = 0;
    for (const Figure& figure : figures) {
        if (const Figure* const other = findFigure(figures, serial, figure.size);
            figure.rung == rung && other != nullptr) {
            from = figure.ms < other->ms ? std::optional(from.value_or(figure.size)) : std::nullopt;
            largest = figure.size;
        }
    }
    return from          ? "from n = " + describeSize(*from)
           : largest > 0 ? "at no size up to " + describeSize(largest)
                         : "";
}

// The rungs are the serial one, the library's call from the host, and the kernel.
Ladder asSweep(Ladder ladder, unsigned lastPower) {
    ladder.driverSize = std::size_t{1} << 23;
    ladder.emulatedSize = std::size_t{1} << 10;
    ladder.benchSizes = powersOfTwo(1, lastPower, 1);
    ladder.cases = [](std::size_t largest) { return casesUpTo(powersOfTwo(1, 40, 1), largest); };
    ladder.report = [rungs = ladder.rungs](const std::vector<Figure>& figures) {
        std::set<std::size_t> sizes;
        for (const Figure& figure : figures) {
            sizes.insert(figure.size);
        }
        std::vector<std::vector<std::string>> cells{
            {"n", "serial ms", "GPU ms with allocation and transfers", "kernel ms"}};
        for (const std::size_t size : sizes) {
            cells.push_back({std::has_single_bit(size) ? fmt::format("2^{}", std::countr_zero(size))
                                                       : describeSize(size)});
            for (const RungInfo& rung : rungs) {
                const Figure* const figure = findFigure(figures, rung.name, size);
                cells.back().push_back(figure == nullptr ? "-" : threeDigits(figure->ms));
            }
        }
        std::string text = formatTable(cells);
        for (const std::size_t rung : {1, 2}) {
            if (const std::string size = winningSize(figures, rungs[0].name, rungs[rung].name);
                !size.empty()) {
                text += fmt::format(
                    "\n  {}, the GPU wins {}.",
                    rung == 1 ? "With allocation and transfers" : "On data that it holds", size);
            }
        }
        return Report{text};
    };
    return ladder;
}

void submittedSum(const IntSumJob& job) {
    deliver(callSubmitted<decltype(Submission::cpuSum)>(job.size, job.values), &job.result->value);
}

void submittedAdd(const AddJob<float>& job) {
    callSubmitted<decltype(Submission::cpuAdd)>(job.size, job.out, job.a, job.b);
}

template <class Job, class Make>
Ladder arrayLadder(const char* key, const char* title, const std::vector<Rung<Job>>& rungs,
                   Make make) {
    Ladder ladder = ladderOf(key, title, rungs);
    ladder.makeProblem = [=](std::size_t size, std::uint64_t seed) {
        return make(rungs, size, seed);
    };
    ladder.cases = evenAndOdd;
    ladder.driverSize = std::size_t{1} << 23;
    ladder.emulatedSize = std::size_t{1} << 18;
    ladder.benchSizes = powersOfTwo(12, 28, 4);
    return ladder;
}

} // namespace

Ladder sumLadder() {
    const std::vector<SumRung> rungs{
        {{.name = "cpu sum", .maxSize = maxPlainSum}, cpuSum},
        {{"threaded cpu sum"}, threadedSum<std::int32_t>},
        {{.name = "global-atomics sum", .processor = gpu, .maxSize = maxPlainSum, .isSlow = true},
         GPULAB_IF_CUDA(atomicSum)},
        {{.name = "shared-memory tree sum", .processor = gpu, .maxSize = maxPlainSum},
         GPULAB_IF_CUDA(treeSum)},
        {{"tuned sum", gpu}, GPULAB_IF_CUDA(tunedSum<std::int32_t>)},
        {{.name = "thrust sum", .processor = gpu, .maxSize = maxPlainSum},
         GPULAB_IF_CUDA(thrustSum)},
        {{.name = "cub sum", .processor = gpu, .maxSize = INT32_MAX}, GPULAB_IF_CUDA(cubSum)},
        {submittedRung("Sum", Processor::Cpu), submittedSum},
        {submittedRung("Sum", Processor::Gpu), submittedSum},
        {{.name = "cub sum into 32 bits", .processor = gpu, .headlineOnly = true},
         GPULAB_IF_CUDA(cubSumInto32Bits)},
    };
    Ladder ladder = arrayLadder("sum", "ARRAY SUM TESTS", rungs, makeSumProblem);
    ladder.headlines = {{"sum",
                         headlineElements,
                         "tuned sum",
                         {{"cub sum into 32 bits", "cub", Peer::Kind::DoesLess},
                          {"cub sum", "cub into 64 bits"},
                          {"thrust sum", "thrust"}}}};
    return ladder;
}

Ladder addLadder() {
    std::vector<AddRung> rungs{
        {{"cpu add"}, cpuAdd<float>},
        {{"threaded cpu add"}, threadedAdd<float>},
        {{"naive add", gpu}, GPULAB_IF_CUDA(naiveAdd<float>)},
        {{"tuned add", gpu}, GPULAB_IF_CUDA(tunedAdd<float>)},
        {submittedRung("Add", Processor::Cpu), submittedAdd},
        {submittedRung("Add", Processor::Gpu), submittedAdd},
    };
    Ladder ladder = arrayLadder("add", "ELEMENTWISE ADD TESTS", rungs, makeAddProblem);
    rungs.push_back({{.name = "copy of as many bytes", .processor = gpu, .headlineOnly = true},
                     [](const AddJob<float>& job) {
                         copyDeviceBytes(job.a, job.out, job.size * sizeof(float), job.stream);
                     }});
    ladder.rungs.push_back(rungs.back().info);
    ladder.headlines = {
        {"add",
         headlineElements,
         "tuned add",
         {{rungs.back().info.name, "copy", Peer::Kind::DoesLess}},
         [=](std::size_t size, std::uint64_t seed) { return makeAddProblem(rungs, size, seed); }}};
    return ladder;
}

Ladder sumSweep() {
    const std::vector<SumRung> rungs{
        {{.name = "cpu sum", .maxSize = maxPlainSum}, cpuSum},
        {{"tuned sum from the host", gpu},
         [](const IntSumJob& job) {
             job.result->value = sum(std::span(job.values, job.size), Device::Gpu);
         },
         true},
        {{"tuned sum", gpu}, GPULAB_IF_CUDA(tunedSum<std::int32_t>)},
    };
    return asSweep(arrayLadder("sum_sweep", "SUM BY SIZE TESTS", rungs, makeSumProblem), 30);
}

Ladder addSweep() {
    const std::vector<AddRung> rungs{
        {{"cpu add"}, cpuAdd<float>},
        {{"tuned add from the host", gpu},
         [](const AddJob<float>& job) {
             add(std::span(job.a, job.size), std::span(job.b, job.size),
                 std::span(job.out, job.size), Device::Gpu);
         },
         true},
        {{"tuned add", gpu}, GPULAB_IF_CUDA(tunedAdd<float>)},
    };
    return asSweep(arrayLadder("add_sweep", "ADD BY SIZE TESTS", rungs, makeAddProblem), 30);
}

} // namespace Tasks::Driver
