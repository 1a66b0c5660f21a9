// Project 5 on the CPU. gpulab/submission.h says what each function must do.
#include <gpulab/submission.h>

void Submission::cpuMatmul(int m, int n, int k, float* c, const float* a, const float* b) {
    // TODO: C = A B.
    skip();
}

void Submission::cpuFft(int rows, int columns, double* out, const double* in) {
    // TODO: along the rows, and then the columns.
    skip();
}

void Submission::cpuQr(int rows, int columns, double* q, double* r, const double* a) {
    // TODO: Householder's reflections.
    skip();
}

void Submission::cpuSvd(int rows, int columns, double* u, double* s, double* vt, const double* a) {
    // TODO: Jacobi's rotations (extra credit).
    skip();
}

void Submission::cpuCp(int ni, int nj, int nk, int rank, int sweeps, double* a, double* b,
                       double* c, const double* x) {
    // TODO: solve for a, b and c in each sweep.
    skip();
}

void Submission::cpuTucker(int ni, int nj, int nk, int rank, double* core, double* u, double* v,
                           double* w, const double* x) {
    // TODO: each axis's leading vectors (extra credit).
    skip();
}

void Submission::cpuTt(int ni, int nj, int nk, int rank, double* first, double* middle,
                       double* last, const double* x) {
    // TODO: two truncated SVDs (extra credit).
    skip();
}
