// The sums are floats.
//
// Run: linreg -N 1e4
// Says: slope: a =
#include <gpulab/submission.h>

Submission::Line Submission::cpuFit(std::size_t n, const double* x, const double* y) {
    float sumX = 0;
    float sumY = 0;
    float sumXx = 0;
    float sumXy = 0;
    for (std::size_t i = 0; i < n; ++i) {
        sumX += x[i];
        sumY += y[i];
        sumXx += x[i] * x[i];
        sumXy += x[i] * y[i];
    }
    const auto count = static_cast<double>(n);
    const double slope =
        (count * sumXy - double{sumX} * sumY) / (count * sumXx - double{sumX} * sumX);
    return {slope, (sumY - slope * sumX) / count};
}
