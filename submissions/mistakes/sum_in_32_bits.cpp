// The sum overflows 32 bits.
//
// Run: tasks -N 4096
// Says: a.0. =
#include <gpulab/submission.h>

std::int64_t Submission::cpuSum(std::size_t n, const std::int32_t* values) {
    std::uint32_t sum = 0;
    for (std::size_t i = 0; i < n; ++i) {
        sum += values[i];
    }
    return static_cast<std::int32_t>(sum);
}
