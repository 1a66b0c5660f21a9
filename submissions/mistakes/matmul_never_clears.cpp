// The products are added to whatever C held.
//
// Run: tensor_kernels -N 16
// Says: off by -?nan
#include <gpulab/submission.h>

void Submission::cpuMatmul(int m, int n, int k, float* c, const float* a, const float* b) {
    for (int i = 0; i < m * n; ++i) {
        for (int p = 0; p < k; ++p) {
            c[i] += a[i / n * k + p] * b[p * n + i % n];
        }
    }
}
