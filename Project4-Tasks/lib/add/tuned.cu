// The tuned addition: a thread takes a packet of 16 bytes from each array, so four times as much is
// under way at once. Arrays that are not aligned alike have no packets in common, and take the rung
// below.
#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/packet.cuh>

#include "add/rungs.h"

namespace Tasks::detail {
namespace {

constexpr unsigned blockSize = 256;

template <class T>
__global__ void __launch_bounds__(blockSize)
    addPackets(AddJob<T> job, std::size_t head, std::size_t packets) {
    bool hasOverflow = false;
    const auto plus = [&](T a, T b) {
        hasOverflow = hasOverflow || overflows(a, b);
        return wrappingSum(a, b);
    };
    const std::size_t i = globalThread();
    if (i < packets) {
        Packet<T> a = reinterpret_cast<const Packet<T>*>(job.a + head)[i];
        const Packet<T> b = reinterpret_cast<const Packet<T>*>(job.b + head)[i];
#pragma unroll
        for (unsigned k = 0; k < Packet<T>::size; ++k) {
            a.item[k] = plus(a.item[k], b.item[k]);
        }
        reinterpret_cast<Packet<T>*>(job.out + head)[i] = a;
    }
    // The few elements before and after the packets.
    if (const std::size_t loose = i < head ? i : i + packets * Packet<T>::size; loose < job.size) {
        job.out[loose] = plus(job.a[loose], job.b[loose]);
    }
    if (hasOverflow) {
        *job.overflowed = true;
    }
}

} // namespace

template <Number T>
void tunedAdd(const AddJob<T>& job) {
    const std::size_t head = itemsBeforePackets(job.out, job.size);
    const std::size_t packets = (job.size - head) / Packet<T>::size;
    if (packets == 0 || itemsBeforePackets(job.a, job.size) != head ||
        itemsBeforePackets(job.b, job.size) != head) {
        naiveAdd(job);
        return;
    }
    addPackets<<<blocksFor(packets, blockSize), blockSize, 0, job.stream>>>(job, head, packets);
    GpuLab::checkLaunch("addPackets");
}

template void tunedAdd(const AddJob<std::int32_t>&);
template void tunedAdd(const AddJob<std::int64_t>&);
template void tunedAdd(const AddJob<float>&);
template void tunedAdd(const AddJob<double>&);

} // namespace Tasks::detail
