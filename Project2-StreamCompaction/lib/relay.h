#pragma once

#include <atomic>
#include <cstddef>
#include <thread>

namespace StreamCompaction::detail {

/// A running total that the tasks of a parallelFor hand on in their order.
template <class T>
class Relay {
public:
    /// Waits for the earlier tasks, adds `amount`, and returns the total before it.
    T add(std::size_t task, T amount) {
        while (turn_.load(std::memory_order_acquire) != task) {
            std::this_thread::yield();
        }
        const T before = total_;
        total_ += amount;
        turn_.store(task + 1, std::memory_order_release);
        return before;
    }

    /// Once all tasks have finished.
    T total() const { return total_; }

private:
    std::atomic<std::size_t> turn_ = 0;
    T total_{};
};

/// A task's share: small enough to stay in a core's cache between two sweeps. It does not depend
/// on the number of threads, so neither do floating-point sums.
inline constexpr std::size_t relayChunk = std::size_t{1} << 16;

} // namespace StreamCompaction::detail
