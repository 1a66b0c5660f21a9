// The runtime's calls on memory.
#include <cstring>

#include "accesses.h"

using namespace GpuLab::Emulator;

namespace {

cudaError_t allocateIn(Space space, void** data, std::size_t bytes, Site site) {
    const auto lock = lockGpu();
    *data = nullptr;
    if (bytes == 0) {
        return cudaSuccess;
    }
    Array* const array = arena.allocate(bytes, space);
    if (array == nullptr) {
        return refuse(cudaErrorMemoryAllocation, "there is no room for " + std::to_string(bytes) +
                                                     " more bytes of GPU memory");
    }
    array->allocatedAt = site;
    *data = array->data;
    return cudaSuccess;
}

cudaError_t releaseFrom(const std::string& call, void* data, bool isPinned) {
    const auto lock = lockGpu();
    if (data == nullptr) {
        return cudaSuccess;
    }
    Array* const array = arena.arrayAt(data);
    if (array == nullptr || array->data != data || array->name != nullptr ||
        (array->space == Space::Pinned) != isPinned) {
        return refuse(cudaErrorInvalidValue, call + " gets a pointer that " +
                                                 (isPinned ? "cudaMallocHost" : "cudaMalloc") +
                                                 " did not give");
    }
    if (array->isFreed) {
        return refuse(cudaErrorInvalidValue, call + " frees " + array->describe() + " again");
    }
    arena.release(*array);
    return cudaSuccess;
}

// `what` is such as "cudaMemcpy reads".
cudaError_t checkOperand(const std::string& what, const void* data, std::size_t bytes,
                         bool isOnGpu) {
    const Array* const array = arena.arrayAt(data);
    if (array == nullptr) {
        return isOnGpu || data == nullptr
                   ? refuse(cudaErrorInvalidValue,
                            what + (data == nullptr
                                        ? " through a null pointer"
                                        : " through a host pointer, where it needs a GPU's"))
                   : cudaSuccess;
    }
    Array whole = *array;
    if (!isWatching) {
        whole.begin = 0;
        whole.end = whole.size;
    }
    return whole.holds(data, bytes)
               ? cudaSuccess
               : refuse(cudaErrorInvalidValue, what + " " + array->describe(data, bytes) +
                                                   (array->isFreed ? "" : ": out of range"));
}

// The host's data may happen to look like poison.
void markWritten(Array& array, const void* data, std::size_t bytes) {
    const std::size_t begin = array.offsetOf(data);
    for (std::size_t word = begin / 4; 4 * word < begin + bytes; ++word) {
        if (std::memcmp(array.data + 4 * word, &poisonWord, 4) == 0) {
            array.histories[word].write.time = now;
        }
    }
}

// As on a GPU with unified addresses, a GPU pointer is taken where the kind names the host.
cudaError_t copyFor(const std::string& call, void* to, const void* from, size_t bytes,
                    cudaMemcpyKind kind) {
    const auto lock = lockGpu();
    const bool staysOnGpu = kind == cudaMemcpyDeviceToDevice;
    if (bytes == 0) {
        return cudaSuccess;
    }
    if (checkOperand(call + " reads", from, bytes, staysOnGpu || kind == cudaMemcpyDeviceToHost) !=
            cudaSuccess ||
        checkOperand(call + " writes", to, bytes, staysOnGpu || kind == cudaMemcpyHostToDevice) !=
            cudaSuccess) {
        return lastError();
    }
    std::memmove(to, from, bytes);
    if (Array* const array = arena.arrayAt(to);
        array != nullptr && arena.arrayAt(from) == nullptr) {
        markWritten(*array, to, bytes);
    }
    return cudaSuccess;
}

} // namespace

cudaError_t cudaMalloc(void** data, size_t bytes) {
    return allocateIn(Space::Global, data, bytes, GPULAB_CALLER);
}
cudaError_t cudaMallocAsync(void** data, size_t bytes, cudaStream_t) {
    return allocateIn(Space::Global, data, bytes, GPULAB_CALLER);
}
cudaError_t cudaMallocManaged(void** data, size_t bytes, unsigned) {
    return allocateIn(Space::Managed, data, bytes, GPULAB_CALLER);
}
cudaError_t cudaMallocHost(void** data, size_t bytes) {
    return allocateIn(Space::Pinned, data, bytes, GPULAB_CALLER);
}
cudaError_t cudaHostAlloc(void** data, size_t bytes, unsigned) {
    return allocateIn(Space::Pinned, data, bytes, GPULAB_CALLER);
}

cudaError_t cudaFree(void* data) {
    return releaseFrom("cudaFree", data, false);
}
cudaError_t cudaFreeAsync(void* data, cudaStream_t) {
    return cudaFree(data);
}
cudaError_t cudaFreeHost(void* data) {
    return releaseFrom("cudaFreeHost", data, true);
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
    const auto lock = lockGpu();
    *free = arena.freeBytes();
    *total = card().totalGlobalMem;
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
    const Array* const array = arena.arrayAt(pointer);
    void* const same = const_cast<void*>(pointer);
    *attributes = {.type = array == nullptr                 ? cudaMemoryTypeUnregistered
                           : array->space == Space::Pinned  ? cudaMemoryTypeHost
                           : array->space == Space::Managed ? cudaMemoryTypeManaged
                                                            : cudaMemoryTypeDevice,
                   .device = 0,
                   .devicePointer = array != nullptr ? same : nullptr,
                   .hostPointer = array == nullptr || array->isForHost() ? same : nullptr};
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    const std::string flaw = flawOfHostsPointer(to) + flawOfHostsPointer(from);
    return flaw.empty() ? copyFor("cudaMemcpy", to, from, bytes, kind)
                        : refuse(cudaErrorInvalidValue, "cudaMemcpy gets " + flaw);
}
int GpuLab::Emulator::copyVariable(void* to, const void* from, std::size_t bytes, int kind) {
    return copyFor("a copy of a symbol", to, from, bytes, static_cast<cudaMemcpyKind>(kind));
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t) {
    return cudaMemcpy(to, from, bytes, kind);
}

cudaError_t cudaMemset(void* data, int byte, size_t bytes) {
    const auto lock = lockGpu();
    if (const std::string flaw = flawOfHostsPointer(data); !flaw.empty()) {
        return refuse(cudaErrorInvalidValue, "cudaMemset gets " + flaw);
    }
    if (bytes != 0) {
        if (checkOperand("cudaMemset writes", data, bytes, true) != cudaSuccess) {
            return lastError();
        }
        std::memset(data, byte, bytes);
    }
    return cudaSuccess;
}
cudaError_t cudaMemsetAsync(void* data, int byte, size_t bytes, cudaStream_t) {
    return cudaMemset(data, byte, bytes);
}
