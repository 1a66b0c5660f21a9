// Project 4 on the CPU. gpulab/submission.h says what each function must do.
#include <gpulab/submission.h>

std::int64_t Submission::cpuSum(std::size_t n, const std::int32_t* values) {
    // TODO: add them up in 64 bits.
    skip();
}

void Submission::cpuAdd(std::size_t n, float* out, const float* a, const float* b) {
    // TODO: out[i] = a[i] + b[i].
    skip();
}

std::size_t Submission::cpuComponents(std::size_t n, std::uint32_t* labels,
                                      const std::uint64_t* offsets,
                                      const std::uint32_t* neighbours) {
    // TODO: label each vertex with the smallest of its component.
    skip();
}

std::uint64_t Submission::cpuDice(std::uint64_t trials, unsigned dice, unsigned total,
                                  std::uint64_t seed) {
    // TODO: count the trials whose dice add up to the total.
    skip();
}
