// Project 2 on the CPU. gpulab/submission.h says what each function must do.
#include <gpulab/submission.h>

void Submission::cpuScan(int n, int* out, const int* in) {
    // TODO: out[i] is the sum of the elements before in[i].
    skip();
}

int Submission::cpuCompact(int n, int* out, const int* in) {
    // TODO: keep what is not 0, and return how many.
    skip();
}

void Submission::cpuSort(int n, int* out, const int* in) {
    // TODO: split stably by each bit, and mind the sign.
    skip();
}

int Submission::cpuPartition(int n, Path* out, const Path* in) {
    // TODO, for extra credit: the paths with bounces remaining, and then the others.
    skip();
}
