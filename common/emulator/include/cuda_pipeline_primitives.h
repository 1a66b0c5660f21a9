// As on an sm_75, a copy has ended when the call returns.
#pragma once

#include <gpulab/emulator/calls.h>

GPULAB_STAND_IN void __pipeline_memcpy_async(void* to, const void* from, std::size_t bytes) {
    __builtin_memcpy(to, from, bytes);
}
inline void __pipeline_commit() {}
inline void __pipeline_wait_prior(std::size_t) {}
