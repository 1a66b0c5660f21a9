// B's rows are taken to be k long, which holds only for a square.
//
// Run: tensor_kernels -N 16
// Says: prime sizes ====[^=]*of C is off by
#include <gpulab/submission.h>

void Submission::cpuMatmul(int m, int n, int k, float* c, const float* a, const float* b) {
    for (int i = 0; i < m * n; ++i) {
        c[i] = 0;
        for (int p = 0; p < k; ++p) {
            c[i] += a[i / n * k + p] * b[(p * k + i % n) % (k * n)];
        }
    }
}
