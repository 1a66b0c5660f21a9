// 1 / n is an integer, 0, and the line is 0 / 0.
//
// Run: linreg -N 1e4
// Says: b = -?nan.*size: 2[^0-9]
#include <gpulab/submission.h>

Submission::Line Submission::cpuFit(std::size_t n, const double* x, const double* y) {
    double sumX = 0;
    double sumY = 0;
    double sumXx = 0;
    double sumXy = 0;
    for (std::size_t i = 0; i < n; ++i) {
        sumX += x[i];
        sumY += y[i];
        sumXx += x[i] * x[i];
        sumXy += x[i] * y[i];
    }
    const std::size_t share = 1 / n;
    const double slope = (share * sumXy - share * sumX * share * sumY) /
                         (share * sumXx - share * sumX * share * sumX);
    return {slope, share * (sumY - slope * sumX)};
}
