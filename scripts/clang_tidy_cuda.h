// For clang-tidy alone: what nvcc declares and clang's CUDA headers lack.
#pragma once

template <class T>
__device__ T __ldca(const T* address); // NOLINT(bugprone-reserved-identifier)
