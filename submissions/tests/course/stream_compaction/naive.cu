#include "naive.h"

namespace StreamCompaction::Naive {

Common::PerformanceTimer& timer() {
    static Common::PerformanceTimer instance;
    return instance;
}

__global__ void addFromLeft(int n, int distance, int* to, const int* from) {
    if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n) {
        to[i] = from[i] + (i >= distance ? from[i - distance] : 0);
    }
}

void scan(int n, int* odata, const int* idata) {
    int* both = nullptr;
    cudaMalloc(&both, 2 * sizeof(int) * n);
    cudaMemcpy(both, idata, sizeof(int) * n, cudaMemcpyHostToDevice);
    const int steps = ilog2ceil(n);
    timer().startGpuTimer();
    for (int step = 0; step < steps; ++step) {
        addFromLeft<<<(n + 127) / 128, 128>>>(n, 1 << step, both + (step + 1) % 2 * n,
                                              both + step % 2 * n);
    }
    timer().endGpuTimer();
    odata[0] = 0;
    cudaMemcpy(odata + 1, both + steps % 2 * n, sizeof(int) * (n - 1), cudaMemcpyDeviceToHost);
    cudaFree(both);
}

} // namespace StreamCompaction::Naive
