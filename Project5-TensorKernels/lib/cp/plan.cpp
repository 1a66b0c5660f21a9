// Which modes the dimension tree contracts, and when. Contracting one mode serves the most updates,
// but if that mode is short and the rank is high, it leaves more than the tensor itself. And each
// choice decides at which mode the next falls due. So dynamic programming finds the cheapest way
// through several sweeps.
#include "cp/rungs.h"

namespace TensorKernels::detail {
namespace {

// In the time that it takes to read one entry.
double costOf(const Shape& shape, std::size_t rank, const Contraction& contraction) {
    // At this rank a product's arithmetic takes as long as reading the tensor.
    constexpr double balancedRank = 40;
    // A product for each slice wastes its tiles on narrower slices, and with fewer results leaves
    // most of the processor idle.
    constexpr double enoughWidth = 32;
    constexpr double enoughResults = 1 << 17;

    const ModeView view = viewAlong(shape, contraction.first, contraction.last);
    const auto columns = static_cast<double>(rank);
    const double results = static_cast<double>(view.fibres()) * columns;
    const bool isOneProduct = view.before == 1 || view.after == 1;
    const double waste = isOneProduct
                             ? 1
                             : std::max({1.0, enoughWidth / static_cast<double>(view.after),
                                         enoughResults / static_cast<double>(view.fibres()) /
                                             std::max(columns, enoughWidth)});
    const double product =
        waste * static_cast<double>(view.entries()) * std::max(1.0, columns / balancedRank);
    // The Khatri-Rao product is written and read. So is the result, once for each update.
    const double moved = 2 * static_cast<double>(view.size) * columns +
                         results * static_cast<double>(1 + contraction.updates);
    return product + 1.5 * moved;
}

struct PricedContraction {
    Contraction contraction;
    double cost;
};

// Every run of neighbouring modes that leaves this one.
std::vector<PricedContraction> choicesAt(std::size_t mode, const Shape& shape, std::size_t rank) {
    const std::size_t modes = shape.size();
    std::vector<PricedContraction> choices;
    for (std::size_t first = 0; first < modes; ++first) {
        for (std::size_t last = first + 1; last <= (first > mode ? modes : mode); ++last) {
            const Contraction contraction{first, last, (first + modes - mode) % modes};
            choices.push_back({contraction, costOf(shape, rank, contraction)});
        }
    }
    return choices;
}

} // namespace

std::vector<Contraction> planContractions(const Shape& shape, std::size_t rank) {
    const std::size_t modes = shape.size();
    std::vector<std::vector<PricedContraction>> choices(modes);
    for (std::size_t mode = 0; mode < modes; ++mode) {
        choices[mode] = choicesAt(mode, shape, rank);
    }
    // least[updates * modes + mode] is the cost of that many updates, from that mode's turn on.
    const std::size_t horizon = modes * (modes - 1);
    std::vector<double> least((horizon + 1) * modes, HUGE_VAL);
    std::fill_n(least.begin(), modes, 0);
    std::vector<Contraction> plan(modes);
    for (std::size_t updates = 1; updates <= horizon; ++updates) {
        for (std::size_t mode = 0; mode < modes; ++mode) {
            for (const auto& [contraction, cost] : choices[mode]) {
                // One that reaches past the horizon is paid for in part.
                const std::size_t served = std::min(contraction.updates, updates);
                const double total =
                    cost * static_cast<double>(served) / static_cast<double>(contraction.updates) +
                    least[(updates - served) * modes + (mode + served) % modes];
                if (total < least[updates * modes + mode]) {
                    least[updates * modes + mode] = total;
                    plan[mode] = contraction;
                }
            }
        }
    }
    return plan;
}

} // namespace TensorKernels::detail
