#pragma once

#include <vector>

#include <gtest/gtest.h>

#include <gpulab/detail/emulator.h>

/// An array of the emulated GPU's, which lives as long as the test's process.
template <class T>
T* onGpu(const std::vector<T>& values) {
    T* data = nullptr;
    EXPECT_EQ(cudaMalloc(&data, values.size() * sizeof(T)), cudaSuccess);
    cudaMemcpy(data, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
    return data;
}

inline int* zeros(std::size_t size) {
    return onGpu(std::vector<int>(size));
}

template <class T>
std::vector<T> onHost(const T* data, std::size_t size) {
    std::vector<T> values(size);
    EXPECT_EQ(cudaMemcpy(values.data(), data, size * sizeof(T), cudaMemcpyDeviceToHost),
              cudaSuccess);
    return values;
}

template <class Work>
__global__ void runEach(Work work) {
    work(static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x));
}

/// Runs work(i) in thread i of the grid.
template <class Work>
GpuLab::Emulator::Counts inThreads(unsigned blocks, unsigned threads, Work work) {
    gpulabEmulator()->takeCounts();
    runEach<<<blocks, threads>>>(work);
    EXPECT_EQ(cudaGetLastError(), cudaSuccess);
    return gpulabEmulator()->takeCounts();
}

/// What function(i) gives in each thread of a block.
template <class Function>
std::vector<int> resultsOf(unsigned threads, Function function) {
    int* const out = zeros(threads);
    inThreads(1, threads, [=] __device__(int i) { out[i] = static_cast<int>(function(i)); });
    return onHost(out, threads);
}

using Ints = std::vector<int>;
