// Project 5 on the GPU. gpulab/submission.h says what each function must do.
// The arrays are in GPU memory. Submission::scratch<T>(count) gives more, and
// Submission::blockSize() the threads for a block.
#include <gpulab/submission.h>

void Submission::gpuMatmul(int m, int n, int k, float* c, const float* a, const float* b) {
    // TODO: C = A B, with a thread for each entry.
    skip();
}

// Any further function can stand beside the one whose signature it has.
static void tiled(int m, int n, int k, float* c, const float* a, const float* b) {
    // TODO: the same, with tiles in shared memory.
    Submission::skip();
}
GPULAB_VARIANT(gpuMatmul, tiled);

void Submission::gpuFft(int rows, int columns, double* out, const double* in) {
    // TODO: along the rows, and then the columns.
    skip();
}

void Submission::gpuQr(int rows, int columns, double* q, double* r, const double* a) {
    // TODO: Householder's reflections.
    skip();
}

void Submission::gpuSvd(int rows, int columns, double* u, double* s, double* vt, const double* a) {
    // TODO: Jacobi's rotations (extra credit).
    skip();
}

void Submission::gpuCp(int ni, int nj, int nk, int rank, int sweeps, double* a, double* b,
                       double* c, const double* x) {
    // TODO: solve for a, b and c in each sweep.
    skip();
}

void Submission::gpuTucker(int ni, int nj, int nk, int rank, double* core, double* u, double* v,
                           double* w, const double* x) {
    // TODO: each axis's leading vectors (extra credit).
    skip();
}

void Submission::gpuTt(int ni, int nj, int nk, int rank, double* first, double* middle,
                       double* last, const double* x) {
    // TODO: two truncated SVDs (extra credit).
    skip();
}
