#include <gpulab/device.h>

#include <atomic>
#include <map>
#include <mutex>

#include <gpulab/cuda_check.h>
#include <gpulab/detail/cost.h>
#include <gpulab/detail/current_gpu.h>
#include <gpulab/error.h>

namespace GpuLab {
namespace {

// Never launched. Asking about it shows whether this build holds code that the GPU can run.
__global__ void probe() {}

std::string versionText(int version) {
    return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::atomic<bool> started = false;

std::string findWhyNoGpu() {
    started = true;
    int driver = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
        return "no NVIDIA driver is installed";
    }
    cudaFuncAttributes attributes{};
    const cudaError_t status =
        cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(probe));
    cudaGetLastError();
    switch (status) {
    case cudaSuccess:
        return "";
    case cudaErrorInsufficientDriver:
        return "the driver supports CUDA " + versionText(driver) + " and this build needs " +
               versionText(CUDART_VERSION) + "; update the driver";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
        return "this build has no code for the GPU; build again from scratch on this machine";
    default:
        return cudaGetErrorString(status);
    }
}

// What find() gave when it was first asked on this GPU. Where there is none, the number stays -1.
template <class T, class Find>
const T& ofCurrentDevice(Find find) {
    static std::mutex mutex;
    static auto& known = *new std::map<int, T>; // Static destructors may still ask.
    int device = -1;
    if (cudaGetDevice(&device) != cudaSuccess) {
        cudaGetLastError();
    }
    const std::scoped_lock lock(mutex);
    const auto found = known.find(device);
    return found != known.end() ? found->second : known[device] = find();
}

} // namespace

const std::string& whyNoGpu() {
    return ofCurrentDevice<std::string>(findWhyNoGpu);
}

const GpuInfo& gpuInfo() {
    requireGpu("gpuInfo");
    return ofCurrentDevice<GpuInfo>([] {
        cudaDeviceProp properties{};
        checkCuda(cudaGetDeviceProperties(&properties, detail::currentDevice()),
                  "cudaGetDeviceProperties");
        return GpuInfo{.name = properties.name,
                       .toolkit = versionText(CUDART_VERSION),
                       .memoryBytes = properties.totalGlobalMem,
                       .l2Bytes = static_cast<std::size_t>(properties.l2CacheSize),
                       .sharedBytesPerBlock = properties.sharedMemPerBlockOptin,
                       .multiprocessors = static_cast<unsigned>(properties.multiProcessorCount)};
    });
}

std::optional<detail::Card> detail::currentCard() {
    return ofCurrentDevice<std::optional<Card>>([]() -> std::optional<Card> {
        int device = 0;
        if (cudaGetDevice(&device) != cudaSuccess) {
            cudaGetLastError();
            return std::nullopt;
        }
        const auto valueOf = [&](cudaDeviceAttr attribute) {
            int value = 0;
            checkCuda(cudaDeviceGetAttribute(&value, attribute, device), "cudaDeviceGetAttribute");
            return value;
        };
        const int architecture = 10 * valueOf(cudaDevAttrComputeCapabilityMajor) +
                                 valueOf(cudaDevAttrComputeCapabilityMinor);
        return Card{.multiprocessors = valueOf(cudaDevAttrMultiProcessorCount),
                    .coresEach = architecture <= 80 ? 64 : 128,
                    .clockKhz = valueOf(cudaDevAttrClockRate),
                    .floatsPerDouble = valueOf(cudaDevAttrSingleToDoublePrecisionPerfRatio),
                    .memoryClockKhz = valueOf(cudaDevAttrMemoryClockRate),
                    .memoryBusBits = valueOf(cudaDevAttrGlobalMemoryBusWidth)};
    });
}

void checkCuda(cudaError_t status, std::string_view call) {
    if (status == cudaSuccess) {
        return;
    }
    cudaGetLastError(); // Or the next launch check would report this error again.
    if (status == cudaErrorMemoryAllocation) {
        throw OutOfMemoryError(std::string(call) + ": out of GPU memory");
    }
    throw DeviceError(std::string(call) + ": " + cudaGetErrorString(status));
}

void synchronize(Stream stream) {
    requireGpu("synchronize");
    checkCuda(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
}

OwnedStream makeStream() {
    requireGpu("makeStream");
    Stream stream = nullptr;
    checkCuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreate");
    return OwnedStream(stream);
}

void detail::checkPendingError(std::string_view before) {
    if (const cudaError_t pending = cudaGetLastError(); pending != cudaSuccess && hasGpu()) {
        checkCuda(pending, before);
    }
}

int detail::currentDevice() {
    int device = 0;
    checkCuda(cudaGetDevice(&device), "cudaGetDevice");
    return device;
}

detail::CurrentGpu::CurrentGpu(int device) : before_(currentDevice()) {
    checkCuda(cudaSetDevice(device), "cudaSetDevice");
}

detail::CurrentGpu::~CurrentGpu() {
    cudaSetDevice(before_);
}

bool detail::hasCudaStarted() {
    return started;
}

std::size_t detail::freeGpuBytes() {
    std::size_t free = 0;
    std::size_t total = 0;
    checkCuda(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
    return free;
}

void detail::StreamDeleter::operator()(Stream stream) const noexcept {
    cudaStreamDestroy(stream);
}

} // namespace GpuLab
