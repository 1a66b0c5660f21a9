#include <gpulab/detail/scratch.h>

#include <algorithm>
#include <limits>
#include <list>
#include <mutex>
#include <utility>

#include <gpulab/cuda_check.h>
#include <gpulab/detail/current_gpu.h>
#include <gpulab/detail/event.h>

namespace GpuLab::detail {

using Kind = ScratchLease::Kind;

struct ScratchBlock {
    DeviceBuffer<std::byte> memory;
    int device = 0;
    Kind kind = Kind::Plain;
    Event finished{}; // Null if the block stays with its stream.
    unsigned long long streamId = 0;
    std::uint32_t tag = 0; // 0 until the block has been cleared.
    bool onLoan = false;
};

namespace {

// A block can pass to another stream only after an event says that its work has finished, and
// recording one takes a tenth of the time of a small scan. So smaller blocks stay with their
// stream.
constexpr std::size_t minSharedBytes = std::size_t{8} << 20;

// Nothing says when a stream is destroyed. At this many blocks the pool starts afresh.
constexpr std::size_t maxBlocks = 256;

struct Pool {
    std::recursive_mutex mutex; // A failed allocation calls releaseScratch.
    std::list<ScratchBlock> blocks;
    std::size_t bytesOnLoan = 0;
    std::size_t peak = 0;
};

Pool& pool() {
    static Pool& instance = *new Pool; // Never destroyed: CUDA may shut down first.
    return instance;
}

ScratchBlock& findOrAllocate(std::size_t bytes, Stream stream, Kind kind) {
    unsigned long long streamId = 0; // Unlike a handle, an id is never used for a second stream.
    checkCuda(cudaStreamGetId(stream, &streamId), "cudaStreamGetId");
    const int device = currentDevice();
    const bool shared = kind == Kind::Plain && bytes >= minSharedBytes;
    const auto isFree = [&](const ScratchBlock& block) {
        return !block.onLoan && block.device == device && block.kind == kind &&
               (block.finished != nullptr) == shared &&
               (block.streamId == streamId ||
                (shared && cudaEventQuery(block.finished.get()) == cudaSuccess));
    };
    std::list<ScratchBlock>& blocks = pool().blocks;
    ScratchBlock* best = nullptr;
    for (ScratchBlock& block : blocks) {
        const std::size_t size = block.memory.size();
        if (size >= bytes && (best == nullptr || size < best->memory.size()) && isFree(block)) {
            best = &block;
        }
    }
    if (best == nullptr) {
        // The free blocks are all too small. Kept, they would pile up under a growing input.
        if (std::ranges::any_of(blocks, isFree)) {
            synchronize(stream);
            blocks.remove_if(isFree);
        }
        if (blocks.size() >= maxBlocks) {
            releaseScratch();
        }
        best = &blocks.emplace_back(
            ScratchBlock{.memory = DeviceBuffer<std::byte>(bytes),
                         .device = device,
                         .kind = kind,
                         .finished = shared ? makeEvent(cudaEventDisableTiming) : nullptr});
    }
    best->streamId = streamId;
    return *best;
}

bool isCapturing(Stream stream) {
    cudaStreamCaptureStatus status{};
    checkCuda(cudaStreamIsCapturing(stream, &status), "cudaStreamIsCapturing");
    return status != cudaStreamCaptureStatusNone;
}

} // namespace

ScratchLease::ScratchLease(std::size_t bytes, Stream stream, Kind kind)
    : bytes_(bytes), stream_(stream) {
    if (bytes == 0) {
        return;
    }
    // A graph replays the same pointer and tag at any later time, so it gets memory of its own.
    if (isCapturing(stream)) {
        checkCuda(cudaMallocAsync(&data_, bytes, stream), "cudaMallocAsync");
        if (kind == Kind::Tagged) {
            fillDeviceBytes(data_, 0, bytes, stream);
        }
        return;
    }
    const std::scoped_lock lock(pool().mutex);
    ScratchBlock& block = findOrAllocate(bytes, stream, kind);
    if (kind == Kind::Tagged) {
        if (block.tag == 0 || block.tag == std::numeric_limits<std::uint32_t>::max()) {
            fillDeviceBytes(block.memory.data(), 0, block.memory.size(), stream);
            block.tag = 0;
        }
        tag_ = ++block.tag;
    }
    block.onLoan = true;
    block_ = &block;
    data_ = block.memory.data();
    pool().bytesOnLoan += bytes;
    pool().peak = std::max(pool().peak, pool().bytesOnLoan);
}

ScratchLease::~ScratchLease() {
    if (block_ != nullptr) {
        if (block_->finished) {
            cudaEventRecord(block_->finished.get(), stream_);
        }
        const std::scoped_lock lock(pool().mutex);
        block_->onLoan = false;
        pool().bytesOnLoan -= bytes_;
    } else if (data_ != nullptr) {
        cudaFreeAsync(data_, stream_);
    }
}

std::size_t pooledScratchBytes() {
    const std::scoped_lock lock(pool().mutex);
    std::size_t bytes = 0;
    for (const ScratchBlock& block : pool().blocks) {
        bytes += block.memory.size();
    }
    return bytes;
}

std::size_t takeScratchPeak() {
    const std::scoped_lock lock(pool().mutex);
    return std::exchange(pool().peak, pool().bytesOnLoan);
}

} // namespace GpuLab::detail

void GpuLab::releaseScratch() {
    const std::scoped_lock lock(detail::pool().mutex);
    if (detail::pool().blocks.empty()) {
        return;
    }
    const int device = detail::currentDevice();
    checkCuda(cudaDeviceSynchronize(), "releaseScratch");
    detail::pool().blocks.remove_if(
        [&](const detail::ScratchBlock& block) { return !block.onLoan && block.device == device; });
}
