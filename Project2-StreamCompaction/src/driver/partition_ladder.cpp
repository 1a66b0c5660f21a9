// The partition ladder, and its problem: random paths, of which half have ended.
#include <climits>

#include <gpulab/detail/host_memory.h>
#include <gpulab/harness/preview.h>
#include <gpulab/harness/submitted.h>

#include "driver/inputs.h"
#include "driver/ladders.h"
#include "partition/rungs.h"

namespace StreamCompaction::Driver {
namespace {

using namespace detail;
using namespace GpuLab::Harness;
using PathRung = GpuLab::Harness::Rung<PathJob>;

void submittedPartition(const PathJob& job) {
    const int live = callSubmitted<decltype(Submission::cpuPartition)>(static_cast<int>(job.size),
                                                                       job.out, job.in);
    deliver(static_cast<std::uint64_t>(live), job.count);
}

const std::vector<PathRung>& partitionRungs() {
    constexpr Processor onGpu = Processor::Gpu;
    static const std::vector<PathRung> rungs{
        {{"cpu partition"}, cpuPartition},
        {{"threaded cpu partition"}, threadedPartition},
        {{.name = "work-efficient partition",
          .processor = onGpu,
          .usesBlockSize = true,
          .maxSize = INT_MAX},
         GPULAB_IF_CUDA(efficientPartition)},
        {{"tuned partition", onGpu}, GPULAB_IF_CUDA(tunedPartition)},
        {{"thrust partition", onGpu}, GPULAB_IF_CUDA(thrustPartition)},
        {{.name = "cub partition", .processor = onGpu, .maxSize = INT_MAX},
         GPULAB_IF_CUDA(cubPartition)},
        {submittedRung("Partition", Processor::Cpu), submittedPartition},
        {submittedRung("Partition", onGpu), submittedPartition},
    };
    return rungs;
}

GpuLab::HostBuffer<Path> randomPaths(std::size_t size, std::uint64_t seed) {
    // The input and the answer, a rung's copies of both, and the input again as scratch.
    requireHostMemory(byteCount(size, 5 * sizeof(Path)), fmt::format("a test of {} paths", size));
    const GpuLab::HostBuffer<int> draws = randomInts(size, seed, 1U << 20);
    GpuLab::HostBuffer<Path> paths(size);
    for (std::size_t i = 0; i < size; ++i) {
        const int draw = draws.data()[i];
        const auto x = static_cast<float>(draw);
        paths.data()[i] = {{x, x + 1, x + 2},
                           {x + 3, x + 4, x + 5},
                           {x + 6, x + 7, x + 8},
                           static_cast<int>(i),
                           draw % 2 == 0 ? 0 : 1 + draw / 2 % 8};
    }
    return paths;
}

Reference<Path> partitioned(std::span<const Path> paths) {
    GpuLab::HostBuffer<Path> result = bufferOf(paths);
    std::ranges::stable_partition(result.span(), BouncesAgain{});
    return {std::move(result), paths.size()};
}

class PathProblem final : public Problem {
public:
    PathProblem(std::size_t size, std::uint64_t seed)
        : size_(size), input_(randomPaths(size, seed)) {}

    double bytesMoved() const override {
        return 2.0 * static_cast<double>(input_.values().size_bytes());
    }

    std::string preview() const override {
        std::vector<int> bounces(size_);
        std::ranges::transform(input_.values(), bounces.begin(), &Path::remainingBounces);
        return previewOf(std::span<const int>(bounces));
    }

    void prepare(Processor processor) override {
        input_.on(processor);
        out_[processor].poison();
        count_[processor].poison();
    }

    void run(std::size_t rung, unsigned blockSize) override {
        const PathRung& row = partitionRungs()[rung];
        const Processor memory = row.info.memory();
        row.run({input_.on(memory), out_[memory].data(), size_, count_[memory].data(), scratch_,
                 blockSize});
    }

    Verdict check(Processor processor) override {
        const auto count = static_cast<std::int64_t>(count_[processor].at(0));
        const Verdict counted =
            count == liveCount_
                ? Verdict{}
                : Verdict{Verdict::Kind::WrongCount,
                          fmt::format("expected {} live paths, got {}", liveCount_, count)};
        return firstFailure({input_.check(processor), counted, out_[processor].compare(expected_)});
    }

    void upload() override { input_.upload(); }

    void download() override {
        out_.download();
        count_.download();
    }

private:
    std::size_t size_;
    Input<Path> input_;
    Reference<Path> expected_ = partitioned(input_.values());
    std::int64_t liveCount_ = std::ranges::count_if(input_.values(), BouncesAgain{});
    Output<Path> out_{size_};
    Output<std::uint64_t> count_{1};
    HostScratch scratch_;
};

} // namespace

Ladder partitionLadder() {
    Ladder ladder = ladderOf("partition", "PARTITION TESTS", partitionRungs());
    ladder.makeProblem = [](std::size_t size, std::uint64_t seed) {
        return std::make_unique<PathProblem>(size, seed);
    };
    ladder.cases = courseCases;
    ladder.unit = "paths";
    ladder.driverSize = std::size_t{1} << 20;
    ladder.emulatedSize = std::size_t{1} << 15;
    ladder.benchSizes = powersOfTwo(16, 24, 2);
    ladder.headlines = {
        {"partition-paths", std::size_t{1} << 22, "tuned partition", vendors("partition")}};
    return ladder;
}

} // namespace StreamCompaction::Driver
