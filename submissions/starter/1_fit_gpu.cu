// Project 1 on the GPU. gpulab/submission.h says what each function must do.
// The arrays are in GPU memory. Submission::scratch<T>(count) gives more, and
// Submission::blockSize() the threads for a block.
#include <gpulab/submission.h>

Submission::Line Submission::gpuFit(std::size_t n, const double* x, const double* y) {
    // TODO: the means, and then the sums of products about them, with an atomicAdd for each point.
    skip();
}

// Any further function can stand beside the one whose signature it has.
static Submission::Line blockSums(std::size_t n, const double* x, const double* y) {
    // TODO: each block sums in shared memory first.
    Submission::skip();
}
GPULAB_VARIANT(gpuFit, blockSums);
