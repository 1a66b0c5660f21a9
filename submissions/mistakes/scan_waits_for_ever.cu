// Each thread waits for the sum before its own, and the first has none.
//
// Run: stream_compaction -N 2 --timeout 1
// Says: did not finish in 1 s
// Emulated: scan_waits_for_ever.cu:11: in chainSums, thread 0 of block 0 waits for ever
#include <gpulab/submission.h>

__global__ void chainSums(int n, volatile int* out, const int* in) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        while (out[i] == -1) {
        }
        if (i + 1 < n) {
            out[i + 1] = out[i] + in[i];
        }
    }
}

void Submission::gpuScan(int n, int* out, const int* in) {
    cudaMemset(out, 0xFF, n * sizeof(int));
    chainSums<<<(n + 255) / 256, 256>>>(n, out, in);
}
