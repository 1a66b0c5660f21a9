// One pass of classical Gram-Schmidt, which loses orthogonality.
//
// Run: tensor_kernels -N 16
// Says: Qt Q - I
#include <algorithm>
#include <cmath>

#include <gpulab/submission.h>

void Submission::cpuQr(int rows, int columns, double* q, double* r, const double* a) {
    std::copy_n(a, rows * columns, q);
    std::fill_n(r, columns * columns, 0.0);
    for (int j = 0; j < columns; ++j) {
        for (int p = 0; p < j; ++p) {
            for (int i = 0; i < rows; ++i) {
                r[p * columns + j] += q[i * columns + p] * a[i * columns + j];
            }
            for (int i = 0; i < rows; ++i) {
                q[i * columns + j] -= r[p * columns + j] * q[i * columns + p];
            }
        }
        double& length = r[j * columns + j];
        for (int i = 0; i < rows; ++i) {
            length = std::hypot(length, q[i * columns + j]);
        }
        for (int i = 0; i < rows; ++i) {
            q[i * columns + j] /= length;
        }
    }
}
