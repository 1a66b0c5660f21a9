// The shift writes one element too many. cudaMalloc rounds up, so on a GPU nothing shows.
//
// Run: stream_compaction -N 1000
// Emulated: scan_overruns_own_buffer.cu:10: .* at scan_overruns_own_buffer.cu:23 .* past the end
#include <gpulab/submission.h>

__global__ void shiftRight(int n, int* shifted, const int* in) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        shifted[i + 1] = in[i];
    }
}

__global__ void sumUp(int n, int* out, const int* shifted) {
    out[0] = 0;
    for (int i = 1; i < n; ++i) {
        out[i] = out[i - 1] + shifted[i];
    }
}

void Submission::gpuScan(int n, int* out, const int* in) {
    int* shifted = nullptr;
    cudaMalloc(&shifted, n * sizeof(int));
    shiftRight<<<(n + 255) / 256, 256>>>(n, shifted, in);
    sumUp<<<1, 1>>>(n, out, shifted);
    cudaFree(shifted);
}
