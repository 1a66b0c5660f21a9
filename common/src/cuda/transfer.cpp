// The GPU can only copy from pinned memory, so cudaMemcpy moves a pageable array through a pinned
// buffer of its own, on one thread, and that thread is the bottleneck. Here several threads each
// keep two pinned slots, and fill one while the GPU empties the other.
#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <map>
#include <mutex>
#include <vector>

#include <gpulab/buffer.h>
#include <gpulab/cuda_check.h>
#include <gpulab/detail/current_gpu.h>
#include <gpulab/detail/event.h>
#include <gpulab/detail/parallel.h>
#include <gpulab/detail/staging.h>

namespace GpuLab::detail {
namespace {

constexpr std::size_t slotBytes = stagingBytes;
constexpr std::size_t maxLanes = 16;
constexpr std::size_t minSlotsPerLane = 2;

// One thread's two slots and its stream.
class Lane final : public Stage {
public:
    // One GPU slot is enough: the stream runs a piece's kernels before the next piece's copy.
    const std::byte* device() override {
        if (gpuSlot_.size() == 0) {
            gpuSlot_ = DeviceBuffer<std::byte>(slotBytes);
        }
        return gpuSlot_.data();
    }
    std::byte* host() override {
        wait(sent_);
        return slot(sent_);
    }
    Stream stream() override { return stream_.get(); }
    void send(std::size_t bytes) override {
        device();
        queue(sent_, gpuSlot_.data(), slot(sent_), bytes);
        ++sent_;
    }

    void upload(const std::byte* host, std::byte* device, std::size_t bytes) {
        const Chunks chunks{bytes, slotBytes};
        for (std::size_t i = 0; i < chunks.count(); ++i) {
            const std::size_t begin = chunks.begin(i);
            wait(i);
            std::memcpy(slot(i), host + begin, chunks.end(i) - begin);
            queue(i, device + begin, slot(i), chunks.end(i) - begin);
        }
        synchronize(stream_.get());
    }

    void download(const std::byte* device, std::byte* host, std::size_t bytes) {
        const Chunks chunks{bytes, slotBytes};
        queue(0, slot(0), device, chunks.end(0));
        for (std::size_t i = 0; i < chunks.count(); ++i) {
            const std::size_t end = chunks.end(i);
            if (end < bytes) {
                queue(i + 1, slot(i + 1), device + end, chunks.end(i + 1) - end);
            }
            wait(i);
            std::memcpy(host + chunks.begin(i), slot(i), end - chunks.begin(i));
        }
    }

private:
    std::byte* slot(std::size_t chunk) { return slots_.data() + chunk % 2 * slotBytes; }

    void queue(std::size_t chunk, void* to, const void* from, std::size_t bytes) {
        checkCuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_.get()),
                  "cudaMemcpyAsync");
        checkCuda(cudaEventRecord(copied_[chunk % 2].get(), stream_.get()), "cudaEventRecord");
    }

    void wait(std::size_t chunk) {
        checkCuda(cudaEventSynchronize(copied_[chunk % 2].get()), "cudaEventSynchronize");
    }

    PinnedBuffer<std::byte> slots_{2 * slotBytes};
    DeviceBuffer<std::byte> gpuSlot_;
    std::size_t sent_ = 0;
    OwnedStream stream_ = makeStream();
    std::array<Event, 2> copied_{makeEvent(cudaEventDisableTiming),
                                 makeEvent(cudaEventDisableTiming)};
};

// Calls work(index, lane) for `count` lanes of the current GPU, in parallel. One caller has them at
// a time, since one can fill the bus.
void onLanes(std::size_t count, const std::function<void(std::size_t, Lane&)>& work) {
    // Never destroyed: CUDA may shut down before static destructors run.
    static auto& lanesByDevice = *new std::map<int, std::vector<Lane>>;
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    const int device = currentDevice();
    std::vector<Lane>& lanes = lanesByDevice[device];
    lanes.resize(std::max(lanes.size(), count));
    parallelFor(count, [&](std::size_t index, std::size_t) {
        checkCuda(cudaSetDevice(device), "cudaSetDevice");
        work(index, lanes[index]);
    });
}

cudaPointerAttributes attributesOf(const void* pointer) {
    cudaPointerAttributes attributes{};
    checkCuda(cudaPointerGetAttributes(&attributes, pointer), "cudaPointerGetAttributes");
    return attributes;
}

bool isPageable(const void* host) {
    return attributesOf(host).type == cudaMemoryTypeUnregistered;
}

void transfer(const void* from, void* to, std::size_t bytes, bool toGpu, Stream stream) {
    const char* call = toGpu ? "upload" : "download";
    requireGpu(call);
    if (bytes == 0) {
        return;
    }
    const std::size_t laneCount =
        std::min({threadCount(), maxLanes, bytes / (minSlotsPerLane * slotBytes)});
    if (laneCount < 2 || !isPageable(toGpu ? from : to)) {
        checkCuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), call);
        synchronize(stream);
        return;
    }
    synchronize(stream);

    const Chunks shares{bytes, (bytes / laneCount / 4096 + 1) * 4096};
    onLanes(shares.count(), [&](std::size_t share, Lane& lane) {
        const std::size_t begin = shares.begin(share);
        const auto copy = toGpu ? &Lane::upload : &Lane::download;
        (lane.*copy)(static_cast<const std::byte*>(from) + begin,
                     static_cast<std::byte*>(to) + begin, shares.end(share) - begin);
    });
}

} // namespace

void stagePieces(std::size_t pieces, const std::function<void(std::size_t, Stage&)>& feed) {
    std::atomic<std::size_t> next = 0;
    onLanes(std::min({threadCount(), maxLanes, pieces}), [&](std::size_t, Lane& lane) {
        try {
            for (std::size_t piece = next++; piece < pieces; piece = next++) {
                feed(piece, lane);
            }
        } catch (...) {
            // Queued work must not outlive the memory that the caller gave it.
            next = pieces;
            cudaStreamSynchronize(lane.stream());
            throw;
        }
        synchronize(lane.stream());
    });
}

bool isMappedHostMemory(const void* host) {
    const cudaPointerAttributes attributes = attributesOf(host);
    return attributes.type == cudaMemoryTypeHost && attributes.devicePointer == host;
}

void uploadBytes(const void* host, void* device, std::size_t bytes, Stream stream) {
    transfer(host, device, bytes, true, stream);
}

void downloadBytes(const void* device, void* host, std::size_t bytes, Stream stream) {
    transfer(device, host, bytes, false, stream);
}

} // namespace GpuLab::detail
