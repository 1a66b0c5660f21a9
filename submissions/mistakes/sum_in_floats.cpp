// A float32 accumulator.
//
// Run: tasks -N 4096
// Says: a.0. =
#include <gpulab/submission.h>

std::int64_t Submission::cpuSum(std::size_t n, const std::int32_t* values) {
    float sum = 0;
    for (std::size_t i = 0; i < n; ++i) {
        sum += static_cast<float>(values[i]);
    }
    return static_cast<std::int64_t>(sum);
}
