// The runtime's calls on errors, the device, streams and events. Nothing is ever left to wait for.
#include <chrono>
#include <map>
#include <optional>
#include <utility>

#include "grid.h"

using namespace GpuLab::Emulator;

// NOLINTBEGIN(readability-identifier-naming): CUDA's own names
struct CUstream_st {};
struct CUevent_st {
    std::optional<std::chrono::steady_clock::time_point> recordedAt;
};
// NOLINTEND(readability-identifier-naming)

namespace {

std::pair<const char*, const char*> wordsFor(cudaError_t error) {
    switch (error) {
    case cudaSuccess:
        return {"cudaSuccess", "no error"};
    case cudaErrorInvalidValue:
        return {"cudaErrorInvalidValue", "invalid argument"};
    case cudaErrorMemoryAllocation:
        return {"cudaErrorMemoryAllocation", "out of memory"};
    case cudaErrorInvalidConfiguration:
        return {"cudaErrorInvalidConfiguration", "invalid configuration argument"};
    case cudaErrorInvalidDevice:
        return {"cudaErrorInvalidDevice", "invalid device ordinal"};
    case cudaErrorInvalidResourceHandle:
        return {"cudaErrorInvalidResourceHandle", "invalid resource handle"};
    default:
        return {"cudaErrorUnknown", "unknown error"};
    }
}

template <class T>
cudaError_t give(T* result, std::type_identity_t<T> value) {
    *result = value;
    return cudaSuccess;
}

} // namespace

cudaError_t cudaGetLastError() {
    return std::exchange(lastError(), cudaSuccess);
}
cudaError_t cudaPeekAtLastError() {
    return lastError();
}
const char* cudaGetErrorName(cudaError_t error) {
    return wordsFor(error).first;
}
const char* cudaGetErrorString(cudaError_t error) {
    return wordsFor(error).second;
}

cudaError_t cudaDriverGetVersion(int* version) {
    return give(version, CUDART_VERSION);
}
cudaError_t cudaRuntimeGetVersion(int* version) {
    return give(version, CUDART_VERSION);
}
cudaError_t cudaGetDeviceCount(int* count) {
    return give(count, 1);
}
cudaError_t cudaGetDevice(int* device) {
    return give(device, 0);
}
cudaError_t cudaSetDevice(int device) {
    return device == 0
               ? cudaSuccess
               : refuse(cudaErrorInvalidDevice, "there is no GPU " + std::to_string(device));
}
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    *properties = card();
    return cudaSetDevice(device);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
    const cudaDeviceProp& gpu = card();
    const std::map<cudaDeviceAttr, std::size_t> values{
        {cudaDevAttrMaxThreadsPerBlock, gpu.maxThreadsPerBlock},
        {cudaDevAttrMaxGridDimX, gpu.maxGridSize[0]},
        {cudaDevAttrMaxSharedMemoryPerBlock, gpu.sharedMemPerBlock},
        {cudaDevAttrWarpSize, gpu.warpSize},
        {cudaDevAttrMultiProcessorCount, gpu.multiProcessorCount},
        {cudaDevAttrMaxThreadsPerMultiProcessor, gpu.maxThreadsPerMultiProcessor},
        {cudaDevAttrComputeCapabilityMajor, gpu.major},
        {cudaDevAttrComputeCapabilityMinor, gpu.minor},
        {cudaDevAttrSingleToDoublePrecisionPerfRatio, gpu.singleToDoublePrecisionPerfRatio},
        {cudaDevAttrClockRate, 1'000'000},
        {cudaDevAttrMemoryClockRate, 1'000'000},
        {cudaDevAttrGlobalMemoryBusWidth, 128},
        {cudaDevAttrMaxSharedMemoryPerBlockOptin, gpu.sharedMemPerBlockOptin}};
    *value = static_cast<int>(values.at(attribute));
    return cudaSetDevice(device);
}

cudaError_t cudaDeviceSynchronize() {
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void*) {
    return give(attributes, {});
}

cudaError_t cudaFuncSetAttribute(const void*, cudaFuncAttribute attribute, int value) {
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
        const auto lock = lockGpu();
        const auto bytes = static_cast<std::size_t>(value);
        if (bytes > card().sharedMemPerBlockOptin) {
            return refuse(cudaErrorInvalidValue, "this GPU has " +
                                                     std::to_string(card().sharedMemPerBlockOptin) +
                                                     " bytes of shared memory for a block");
        }
        sharedBytesAllowed = bytes == 0 ? sharedBytesAllowed : card().sharedMemPerBlockOptin;
    }
    return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
    return give(stream, new CUstream_st);
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
    return cudaStreamCreate(stream);
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    delete stream;
    return cudaSuccess;
}
cudaError_t cudaStreamSynchronize(cudaStream_t) {
    return cudaSuccess;
}
cudaError_t cudaStreamQuery(cudaStream_t) {
    return cudaSuccess;
}
cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t event, unsigned) {
    return cudaEventQuery(event);
}
cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
    return give(id, reinterpret_cast<std::uintptr_t>(stream));
}
cudaError_t cudaStreamIsCapturing(cudaStream_t, cudaStreamCaptureStatus* status) {
    return give(status, cudaStreamCaptureStatusNone);
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
    return give(event, new CUevent_st);
}
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) {
    return cudaEventCreate(event);
}
cudaError_t cudaEventDestroy(cudaEvent_t event) {
    delete event;
    return cudaSuccess;
}
cudaError_t cudaEventQuery(cudaEvent_t event) {
    return event != nullptr ? cudaSuccess
                            : refuse(cudaErrorInvalidResourceHandle, "the event was never created");
}
cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return cudaEventQuery(event);
}
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t) {
    if (event != nullptr) {
        event->recordedAt = std::chrono::steady_clock::now();
    }
    return cudaEventQuery(event);
}
cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t stop) {
    if (start == nullptr || stop == nullptr || !start->recordedAt || !stop->recordedAt) {
        return refuse(cudaErrorInvalidResourceHandle, "one of the events was never recorded");
    }
    return give(
        ms,
        std::chrono::duration<float, std::milli>(*stop->recordedAt - *start->recordedAt).count());
}
