// Project 2 on the GPU. gpulab/submission.h says what each function must do.
// The arrays are in GPU memory. Submission::scratch<T>(count) gives more, and
// Submission::blockSize() the threads for a block.
#include <gpulab/submission.h>

void Submission::gpuScan(int n, int* out, const int* in) {
    // TODO: out[i] is the sum of the elements before in[i].
    skip();
}

int Submission::gpuCompact(int n, int* out, const int* in) {
    // TODO: keep what is not 0, and return how many.
    skip();
}

void Submission::gpuSort(int n, int* out, const int* in) {
    // TODO: split stably by each bit, and mind the sign.
    skip();
}

int Submission::gpuPartition(int n, Path* out, const Path* in) {
    // TODO, for extra credit: the paths with bounces remaining, and then the others.
    skip();
}

// Any further function can stand beside the one whose signature it has.
static void workEfficient(int n, int* out, const int* in) {
    // TODO: an up-sweep and a down-sweep, padded to a power of two.
    Submission::skip();
}
GPULAB_VARIANT(gpuScan, workEfficient);
