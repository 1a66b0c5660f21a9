#include "api/solving.h"

#include <algorithm>

#include <gpulab/transfer.h>

#include "api/checks.h"

namespace RobustGD::detail {
namespace {

struct Partition {
    std::vector<std::uint64_t> offsets{0};
    std::vector<Part> parts;

    Partition(const Prepared& prepared, Method method) {
        for (std::size_t m = 0; m < prepared.fits.size(); ++m) {
            const std::size_t size = prepared.sizeOf(m);
            const bool isLarge = method == Method::Auto && size > partSamples;
            for (std::size_t first = 0; isLarge && first < size; first += partSamples) {
                parts.push_back({m, first});
            }
            offsets.push_back(parts.size());
        }
    }
};

} // namespace

Solved solve(const Prepared& prepared, const Options& options, std::span<const double> starts,
             [[maybe_unused]] bool onGpu) {
    const std::size_t models = prepared.fits.size();
    const std::size_t samples = prepared.sampleCount();
    const unsigned p = prepared.freeCount();
    const Partition partition(prepared, options.method);
    Task task{.sampleCount = samples,
              .modelCount = models,
              .weightCount = p,
              .isPolynomial = prepared.isPolynomial(),
              .hasConstant = !prepared.throughOrigin,
              .method = options.method,
              .epsilon = options.training.epsilon,
              .huberDelta = descentOf(options.training, options.method).huberDelta,
              .seed = options.seed,
              .partCount = partition.parts.size()};
    Solved solved{std::vector<double>(models * p), std::vector<std::uint8_t>(samples),
                  std::vector<float>(samples), std::vector<double>(models * task.triangleSize()),
                  std::vector<Outcome>(models)};
    for (std::size_t m = 0; m < models; ++m) {
        const auto start = starts.subspan(m * prepared.weightCount, prepared.weightCount);
        std::ranges::copy(start.last(p), solved.weights.data() + m * p);
    }
    std::vector<double> partTriangles(task.partCount * task.triangleSize());
    std::vector<Moments> partMoments(task.partCount);

    // place(array) gives the array where the solvers can reach it.
    const auto solveWith = [&](auto place, void (*solveTask)(const Task&), auto fetch) {
        const auto columns = place(prepared.columns.span());
        const auto offsets = place(prepared.offsets);
        const auto resolutions = place(prepared.resolutions);
        const auto partOffsets = place(partition.offsets);
        const auto parts = place(partition.parts);
        auto weights = place(solved.weights);
        auto flags = place(solved.flags);
        auto robustness = place(solved.robustness);
        auto triangles = place(solved.triangles);
        auto outcomes = place(solved.outcomes);
        auto trianglesOfParts = place(partTriangles);
        auto momentsOfParts = place(partMoments);
        task.columns = columns.data();
        task.roots = prepared.rootUnits.empty()
                         ? nullptr
                         : columns.data() + (prepared.predictorCount + 1) * samples;
        task.offsets = offsets.data();
        task.resolutions = resolutions.data();
        task.partOffsets = partOffsets.data();
        task.parts = parts.data();
        task.weights = weights.data();
        task.flags = flags.data();
        task.robustness = robustness.data();
        task.triangles = triangles.data();
        task.outcomes = outcomes.data();
        task.partTriangles = trianglesOfParts.data();
        task.partMoments = momentsOfParts.data();
        solveTask(task);
        fetch(weights, solved.weights);
        fetch(flags, solved.flags);
        fetch(robustness, solved.robustness);
        fetch(triangles, solved.triangles);
        fetch(outcomes, solved.outcomes);
    };
    if (onGpu) {
        solveWith([](const auto& array) { return GpuLab::toGpu(array); },
                  [](const Task& placed) { GPULAB_ON_GPU(solveOnGpu(placed)); },
                  [](const auto& from, auto& to) { GpuLab::download(from, to); });
        return solved;
    }
    solveWith([](auto&& array) { return std::span(array); }, solveOnCpu,
              [](const auto&, const auto&) {});
    return solved;
}

} // namespace RobustGD::detail
