// An unsigned index counts down past 0.
//
// Run: tasks -N 4096
// Says: it (crashed|ended).*my cpu add.*passed
#include <gpulab/submission.h>

std::int64_t Submission::cpuSum(std::size_t n, const std::int32_t* values) {
    std::int64_t sum = 0;
    for (volatile std::size_t i = n - 1; i != n; i = i - 1) {
        sum += values[i];
    }
    return sum;
}

// This one is right, and must still be run.
void Submission::cpuAdd(std::size_t n, float* out, const float* a, const float* b) {
    for (std::size_t i = 0; i < n; ++i) {
        out[i] = a[i] + b[i];
    }
}
