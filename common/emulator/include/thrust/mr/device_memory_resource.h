// A device_vector takes its memory from cudaMalloc, so that kernels may use it.
#pragma once

#include <new>

#include <cuda_runtime.h>
#include <thrust/system/cpp/memory_resource.h>

THRUST_NAMESPACE_BEGIN

struct emulated_resource final : mr::memory_resource<> {
    void* do_allocate(std::size_t bytes, std::size_t = 0) override {
        void* data = nullptr;
        return cudaMalloc(&data, bytes) == cudaSuccess ? data : throw std::bad_alloc();
    }
    void do_deallocate(void* data, std::size_t, std::size_t = 0) override { cudaFree(data); }
};

using device_memory_resource = mr::fancy_pointer_resource<emulated_resource, cpp::pointer<void>>;

THRUST_NAMESPACE_END
