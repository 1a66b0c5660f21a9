// A working submission, with a function for four of the subprojects. Copy the folder to start your
// own.
#include <algorithm>

#include <gpulab/submission.h>

Submission::Line Submission::cpuFit(std::size_t n, const double* x, const double* y) {
    double meanX = 0;
    double meanY = 0;
    for (std::size_t i = 0; i < n; ++i) {
        meanX += x[i];
        meanY += y[i];
    }
    meanX /= static_cast<double>(n);
    meanY /= static_cast<double>(n);
    double sxx = 0;
    double sxy = 0;
    for (std::size_t i = 0; i < n; ++i) {
        sxx += (x[i] - meanX) * (x[i] - meanX);
        sxy += (x[i] - meanX) * (y[i] - meanY);
    }
    return {sxy / sxx, meanY - sxy / sxx * meanX};
}

void Submission::cpuScan(int n, int* out, const int* in) {
    unsigned sum = 0; // It may wrap around, which an int may not.
    for (int i = 0; i < n; ++i) {
        out[i] = static_cast<int>(sum);
        sum += in[i];
    }
}

std::int64_t Submission::cpuSum(std::size_t n, const std::int32_t* values) {
    std::int64_t sum = 0;
    for (std::size_t i = 0; i < n; ++i) {
        sum += values[i];
    }
    return sum;
}

void Submission::cpuMatmul(int m, int n, int k, float* c, const float* a, const float* b) {
    std::fill(c, c + m * n, 0.0F);
    for (int i = 0; i < m; ++i) {
        for (int p = 0; p < k; ++p) {
            for (int j = 0; j < n; ++j) {
                c[i * n + j] += a[i * k + p] * b[p * n + j];
            }
        }
    }
}
