// Takes the place of src/cuda in a build without the toolkit: whatever needs a GPU says so.
#include <gpulab/detail/cost.h>
#include <gpulab/detail/current_gpu.h>
#include <gpulab/detail/memory.h>
#include <gpulab/detail/scratch.h>
#include <gpulab/detail/staging.h>
#include <gpulab/detail/words.h>
#include <gpulab/device.h>
#include <gpulab/error.h>
#include <gpulab/timer.h>

namespace GpuLab {
namespace {

[[noreturn]] void refuse(const char* call) {
    throw DeviceError(std::string(call) + " needs a GPU: " + whyNoGpu());
}

} // namespace

const std::string& whyNoGpu() {
    static const std::string reason = "this build has no CUDA support";
    return reason;
}

const GpuInfo& gpuInfo() {
    refuse("gpuInfo");
}
void synchronize(Stream) {
    refuse("synchronize");
}
OwnedStream makeStream() {
    refuse("makeStream");
}
void releaseScratch() {}

GpuTimer::GpuTimer(Stream stream) : stream_(stream) {
    refuse("GpuTimer");
}
void GpuTimer::start() {
    refuse("GpuTimer");
}
double GpuTimer::elapsedMs() {
    refuse("GpuTimer");
}

namespace detail {

std::optional<Card> currentCard() {
    return std::nullopt;
}
int currentDevice() {
    refuse("currentDevice");
}
void checkPendingError(std::string_view) {}
bool hasCudaStarted() {
    return false;
}
std::size_t freeGpuBytes() {
    return 0;
}
std::size_t allocatedGpuBytes() {
    return 0;
}
std::size_t pooledScratchBytes() {
    return 0;
}
void StreamDeleter::operator()(Stream) const noexcept {}
void EventDeleter::operator()(CUevent_st*) const noexcept {}

template <>
void* Allocator<Memory::Gpu>::allocate(std::size_t) {
    refuse("DeviceBuffer");
}
template <>
void* Allocator<Memory::Pinned>::allocate(std::size_t) {
    refuse("PinnedBuffer");
}
template <>
void Allocator<Memory::Gpu>::operator()(void*) const noexcept {}
template <>
void Allocator<Memory::Pinned>::operator()(void*) const noexcept {}

CurrentGpu::CurrentGpu(int device) : before_(device) {
    refuse("CurrentGpu");
}
CurrentGpu::~CurrentGpu() {}
void stagePieces(std::size_t, const std::function<void(std::size_t, Stage&)>&) {
    refuse("stagePieces");
}
bool isMappedHostMemory(const void*) {
    return false;
}
void uploadBytes(const void*, void*, std::size_t, Stream) {
    refuse("upload");
}
void downloadBytes(const void*, void*, std::size_t, Stream) {
    refuse("download");
}
void copyDeviceBytes(const void*, void*, std::size_t, Stream) {
    refuse("copyOnGpu");
}
void fillDeviceBytes(void*, unsigned char, std::size_t, Stream) {
    refuse("fillBytes");
}
void fillWordsOnGpu(std::uint32_t*, std::size_t, std::uint32_t) {
    refuse("fillWordsOnGpu");
}
std::size_t firstDifferenceOnGpu(const std::uint32_t*, const std::uint32_t*, std::size_t) {
    refuse("firstDifferenceOnGpu");
}
ScratchLease::ScratchLease(std::size_t bytes, Stream stream, Kind)
    : bytes_(bytes), stream_(stream) {
    refuse("ScratchLease");
}
ScratchLease::~ScratchLease() {}
std::size_t takeScratchPeak() {
    return 0;
}

} // namespace detail
} // namespace GpuLab
