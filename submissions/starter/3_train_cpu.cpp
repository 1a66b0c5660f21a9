// Project 3 on the CPU. gpulab/submission.h says what each function must do.
#include <gpulab/submission.h>

void Submission::cpuTrain(Training training, float* weights) {
    // TODO: the four parts of a step, as INSTRUCTIONS.md gives them.
    skip();
}
