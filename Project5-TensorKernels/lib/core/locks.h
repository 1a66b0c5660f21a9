// The locks of the CPU's calls. fork() copies only the thread that calls it, so a lock that another
// thread held would stay locked in the child. Here fork() waits until it holds them all.
#pragma once

#include <mutex>

namespace TensorKernels::detail {

/// A thread that needs two takes them in this order.
struct Locks {
    std::mutex keptPlans;
    std::mutex fftwPlanner;
    std::mutex openBlas;
};

Locks& locks();

} // namespace TensorKernels::detail
