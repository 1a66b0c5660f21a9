#pragma once

#include <thrust/device_ptr.h>
#include <thrust/mr/device_memory_resource.h>

THRUST_NAMESPACE_BEGIN

template <class T = char>
device_ptr<T> device_malloc(std::size_t size) {
    return device_ptr<T>(static_cast<T*>(emulated_resource().do_allocate(size * sizeof(T))));
}

inline void device_free(device_ptr<void> data) {
    cudaFree(data.get());
}

THRUST_NAMESPACE_END
