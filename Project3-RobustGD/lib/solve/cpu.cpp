// The solvers on the CPU: a thread is a team of one, and each takes its own models or parts.
#include <algorithm>
#include <vector>

#include "solve/methods.h"

namespace RobustGD::detail {
namespace {

class Thread {
public:
    static constexpr unsigned sumsAtOnce = 1;

    template <class Body>
    static void forEach(std::size_t count, Body body) {
        for (std::size_t i = 0; i < count; ++i) {
            body(i);
        }
    }

    // Four sums side by side, so that an addition need not wait for the last.
    template <class Term>
    static auto sum(std::size_t count, Term term) {
        decltype(term(0)) sums[4]{};
        std::size_t i = 0;
        for (; i + 4 <= count; i += 4) {
            for (std::size_t k = 0; k < 4; ++k) {
                sums[k] += term(i + k);
            }
        }
        for (; i < count; ++i) {
            sums[0] += term(i);
        }
        sums[0] += sums[1];
        sums[2] += sums[3];
        sums[0] += sums[2];
        return sums[0];
    }

    template <class Body>
    static void once(Body body) {
        body();
    }

    template <class KeyOf>
    std::uint64_t select(std::size_t count, std::size_t rank, KeyOf keyOf) {
        keys_.resize(count);
        forEach(count, [&](std::size_t i) { keys_[i] = keyOf(i); });
        std::ranges::nth_element(keys_, keys_.begin() + static_cast<std::ptrdiff_t>(rank - 1));
        return keys_[rank - 1];
    }

private:
    std::vector<std::uint64_t> keys_;
};

} // namespace

void solveOnCpu(const Task& task) {
    runStages(task, [&](std::size_t count, auto stage) {
        parallelFor(count, [&](std::size_t k, std::size_t) {
            Thread team;
            std::vector<double> memory(Workspace::size(task.weightCount));
            stage(team, memory.data(), task, k);
        });
    });
}

} // namespace RobustGD::detail
