// It keeps the lowest residuals, and not the smallest in size.
//
// Run: robust_gd -N 1
// Says: which may differ by
#include "../tests/right/training.h"

void Submission::cpuTrain(Training training, float* weights) {
    trainAll(training, weights, [](float residual) { return residual; });
}
