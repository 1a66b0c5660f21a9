// Few lanes to a table waste the least on adding up and on choosing rotations, which suits a large
// batch. Many lanes and many blocks shorten a round, which suits a small one. So every layout gets
// a rough time, and the quickest is taken.
#include "svd/jacobi_plan.h"

#include <bit>

namespace TensorKernels::detail {
namespace {

// In microseconds for doubles, fitted to Hopper.
struct JacobiTimes {
    static constexpr double ofRound = 0.55;  ///< Its chain of dependent steps.
    static constexpr double ofWarp = 0.1;    ///< What each warp of a scheduler adds to that,
    static constexpr double ofEntry = 0.029; ///< and each entry of a lane's share of a row.
    static constexpr double ofLaunch = 4;
    static constexpr double roundsOfTraffic = 2; ///< To load and store the rows.
    static constexpr double sweeps = 11;
    static constexpr double forFloats = 0.6;
};

constexpr unsigned lanesOfWarp = 32;

unsigned divideUp(std::size_t items, std::size_t each) {
    return static_cast<unsigned>((items + each - 1) / each);
}

double roughMs(JacobiWork work, const JacobiPlan& plan) {
    using Times = JacobiTimes;
    constexpr std::size_t schedulers = 4;
    const std::size_t blocks = std::size_t{divideUp(work.count, plan.matrices)} * plan.blocks;
    const std::size_t blocksEach = divideUp(blocks, GpuLab::gpuInfo().multiprocessors);
    const unsigned resident = mostJacobiThreads(plan.entries * work.entryBytes) / plan.threads;
    const unsigned warpsEach = divideUp(blocksEach * plan.threads, schedulers * lanesOfWarp);
    const double round = (divideUp(blocksEach, std::max(resident, 1U)) * Times::ofRound +
                          warpsEach * (Times::ofWarp + Times::ofEntry * plan.entries)) *
                         (work.entryBytes == sizeof(float) ? Times::forFloats : 1);
    const unsigned launches = plan.blocks == 1 ? 0 : 2 * plan.blocks - 1;
    return Times::sweeps / 1000 *
           ((2 * plan.blocks * plan.tables + 1) * round +
            launches * (Times::ofLaunch + Times::roundsOfTraffic * round));
}

} // namespace

JacobiPlan layOutJacobi(JacobiWork work, unsigned entries, unsigned blocks) {
    constexpr unsigned fewestThreads = 64;
    JacobiPlan plan{};
    plan.entries = entries;
    plan.blocks = blocks;
    plan.lanes = std::bit_ceil(std::max(divideUp(work.n, entries), 2U));
    plan.tables = divideUp(work.n, std::size_t{4} * blocks);
    const unsigned ofMatrix = plan.tables * plan.lanes;
    const unsigned most = blocks > 1 ? 1 : divideUp(work.count, GpuLab::gpuInfo().multiprocessors);
    plan.matrices = std::clamp(fewestThreads / ofMatrix, 1U, most);
    plan.threads = lanesOfWarp * divideUp(std::size_t{plan.matrices} * ofMatrix, lanesOfWarp);
    // The spare lanes of the last warp get seats too.
    plan.seatLanes = divideUp(plan.threads, ofMatrix) * (ofMatrix + plan.lanes);
    plan.sharedBytes = 2 * work.entryBytes * plan.seatLanes * (entries + 1);
    plan.ms = roughMs(work, plan);
    return plan;
}

JacobiPlan planJacobi(JacobiWork work) {
    const std::size_t sharedBytes = GpuLab::gpuInfo().sharedBytesPerBlock;
    JacobiPlan best{};
    best.ms = std::numeric_limits<double>::infinity();
    for (const unsigned entries : jacobiEntries) {
        for (unsigned blocks = 1; blocks <= divideUp(work.n, 16); ++blocks) {
            const JacobiPlan plan = layOutJacobi(work, entries, blocks);
            if (plan.lanes <= lanesOfWarp && plan.sharedBytes <= sharedBytes &&
                plan.threads <= mostJacobiThreads(entries * work.entryBytes) && plan.ms < best.ms) {
                best = plan;
            }
        }
    }
    return best;
}

} // namespace TensorKernels::detail
