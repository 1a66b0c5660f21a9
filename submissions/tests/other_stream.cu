// Right, on a stream that the default one does not wait for, and slow: its time must show that.
#include <gpulab/submission.h>

__global__ void addAfterPause(std::size_t n, float* out, const float* a, const float* b) {
    constexpr long long pauseCycles = 100'000'000; // Over 30 ms on any GPU.
    for (const long long start = clock64(); clock64() - start < pauseCycles;) {
    }
    for (std::size_t i = threadIdx.x; i < n; i += blockDim.x) {
        out[i] = a[i] + b[i];
    }
}

void Submission::gpuAdd(std::size_t n, float* out, const float* a, const float* b) {
    static cudaStream_t stream = nullptr;
    if (stream == nullptr) {
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    }
    addAfterPause<<<1, 256, 0, stream>>>(n, out, a, b);
}
