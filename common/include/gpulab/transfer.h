// Copies to, from and within the GPU. Each throws InputError if the two sizes differ.
#pragma once

#include <vector>

#include <gpulab/arrays.h>
#include <gpulab/detail/memory.h>

namespace GpuLab {

/// Copies after the stream's earlier work, and returns when the copy is complete. Large pageable
/// arrays go through pinned staging buffers on several threads, which is several times faster than
/// cudaMemcpy. The staging buffers, 64 MB at most, are kept for the next call.
template <HostArray From, DeviceArray To>
    requires OutputFor<To, From>
void upload(const From& from, To&& to, Stream stream = nullptr) {
    detail::requireSameSize("upload", std::size(from), to.size());
    detail::uploadBytes(std::data(from), detail::dataOf(to), to.size() * sizeof(ElementOf<To>),
                        stream);
}

/// The reverse of upload.
template <DeviceArray From, HostArray To>
    requires OutputFor<To, From>
void download(const From& from, To&& to, Stream stream = nullptr) {
    detail::requireSameSize("download", from.size(), std::size(to));
    detail::downloadBytes(detail::dataOf(from), std::data(to), from.size() * sizeof(ElementOf<To>),
                          stream);
}

/// Queues a copy within the GPU.
template <DeviceArray From, DeviceArray To>
    requires OutputFor<To, From>
void copyOnGpu(const From& from, To&& to, Stream stream = nullptr) {
    detail::requireSameSize("copyOnGpu", from.size(), to.size());
    detail::copyDeviceBytes(detail::dataOf(from), detail::dataOf(to),
                            to.size() * sizeof(ElementOf<To>), stream);
}

/// Queues setting every byte of a GPU array.
template <DeviceArray To>
void fillBytes(To&& to, unsigned char value, Stream stream = nullptr) {
    detail::fillDeviceBytes(detail::dataOf(to), value, to.size() * sizeof(ElementOf<To>), stream);
}

template <HostArray From>
DeviceBuffer<ElementOf<From>> toGpu(const From& from, Stream stream = nullptr) {
    DeviceBuffer<ElementOf<From>> buffer(std::size(from));
    upload(from, buffer, stream);
    return buffer;
}

template <DeviceArray From>
std::vector<ElementOf<From>> toHost(const From& from, Stream stream = nullptr) {
    std::vector<ElementOf<From>> values(from.size());
    download(from, values, stream);
    return values;
}

} // namespace GpuLab
