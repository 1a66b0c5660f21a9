// Threads that hand a running total on, in the order of their tasks.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <thread>

#include <gpulab/detail/parallel.h>

namespace StreamCompaction::detail {

/// A task's share: small enough to stay in a core's cache between two sweeps. It does not depend
/// on the number of threads, so neither do floating-point sums.
template <class T>
inline constexpr std::size_t relayChunk =
    (std::size_t{1} << 16) / ((sizeof(T) + 7) / 8) + (sizeof(T) > 8);

/// Each task finds its amount = measure(task, worker), waits for the earlier tasks, sets total =
/// add(total, amount), and calls finish(task, worker, total before, amount). Returns the last
/// total.
template <class Total, class Measure, class Add, class Finish>
Total relay(std::size_t tasks, Total total, Measure measure, Add add, Finish finish) {
    std::atomic<std::size_t> turn = 0;
    std::atomic<bool> hasThrown = false; // The turn then never comes.
    GpuLab::detail::parallelFor(tasks, [&](std::size_t task, std::size_t worker) {
        try {
            const auto amount = measure(task, worker);
            while (turn.load(std::memory_order_acquire) != task) {
                if (hasThrown) {
                    return;
                }
                std::this_thread::yield();
            }
            const Total before = total;
            std::construct_at(&total, add(before, amount)); // It may have const members.
            turn.store(task + 1, std::memory_order_release);
            finish(task, worker, before, amount);
        } catch (...) {
            hasThrown = true;
            throw;
        }
    });
    return total;
}

} // namespace StreamCompaction::detail
