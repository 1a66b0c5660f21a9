// Project 3 on the GPU. gpulab/submission.h says what each function must do.
// The arrays are in GPU memory. Submission::scratch<T>(count) gives more, and
// Submission::blockSize() the threads for a block.
#include <gpulab/submission.h>

void Submission::gpuTrain(Training training, float* weights) {
    // TODO: the four parts of a step, as INSTRUCTIONS.md gives them.
    skip();
}
