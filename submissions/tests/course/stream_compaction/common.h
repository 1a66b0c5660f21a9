// A folder with the course's layout and names, as a student would hand it in. The names are those
// of Project 2's public headers too, with other definitions.
#pragma once

#include <chrono>

#include <cuda.h>
#include <cuda_runtime.h>

inline int ilog2ceil(int x) {
    return x <= 1 ? 0 : 1 + ilog2ceil((x + 1) / 2);
}

namespace StreamCompaction::Common {

class PerformanceTimer {
public:
    PerformanceTimer() {
        cudaEventCreate(&start_);
        cudaEventCreate(&end_);
    }

    void startCpuTimer() { since_ = std::chrono::steady_clock::now(); }
    void endCpuTimer() {
        ms_ = std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - since_)
                  .count();
    }
    void startGpuTimer() { cudaEventRecord(start_); }
    void endGpuTimer() {
        cudaEventRecord(end_);
        cudaEventSynchronize(end_);
        cudaEventElapsedTime(&ms_, start_, end_);
    }

    float getCpuElapsedTimeForPreviousOperation() const { return ms_; }
    float getGpuElapsedTimeForPreviousOperation() const { return ms_; }

private:
    cudaEvent_t start_ = nullptr;
    cudaEvent_t end_ = nullptr;
    std::chrono::steady_clock::time_point since_;
    float ms_ = 0;
};

} // namespace StreamCompaction::Common
