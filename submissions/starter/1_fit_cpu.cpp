// Project 1 on the CPU. gpulab/submission.h says what each function must do.
#include <gpulab/submission.h>

Submission::Line Submission::cpuFit(std::size_t n, const double* x, const double* y) {
    // TODO: the means, and then the sums of products about them.
    skip();
}
