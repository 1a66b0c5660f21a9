// The little of CUDA that the course's common.h mentions. No GPU code is built with it.
#pragma once

#include <cstddef>
#include <cstdlib>

// NOLINTBEGIN: CUDA's own names
#define __global__
#define __device__
#define __host__

using cudaEvent_t = void*;

inline int cudaEventCreate(cudaEvent_t*) {
    return 0;
}
inline int cudaEventDestroy(cudaEvent_t) {
    return 0;
}
inline int cudaEventRecord(cudaEvent_t, void* = nullptr) {
    return 0;
}
inline int cudaEventSynchronize(cudaEvent_t) {
    return 0;
}
inline int cudaEventElapsedTime(float* ms, cudaEvent_t, cudaEvent_t) {
    *ms = 0;
    return 0;
}
// NOLINTEND
