#include <cstring>
#include <numeric>
#include <string>

#include <stream_compaction/stream_compaction.h>

#include "api/arguments.h"
#include "sort/gather.h"
#include "sort/rungs.h"

namespace StreamCompaction::detail {
namespace {

const char* nameOf(const Arrays& values) {
    return values.elementBytes == 0 ? "sortKeys" : "sortPairs";
}

unsigned bitsToSortBy(const Call& call, const Arrays& keys, std::optional<int> keyBits) {
    const auto width = static_cast<int>(8 * keys.elementBytes);
    const int bits = keyBits.value_or(width);
    if (bits < 0 || bits > width) {
        call.refuse("keyBits is " + std::to_string(bits) + "; it must be from 0 to " +
                    std::to_string(width));
    }
    if (bits != width && keys.kind == NumberKind::Float) {
        call.refuse("keyBits applies to integer keys, and these are floats");
    }
    return static_cast<unsigned>(bits);
}

template <class Bits>
KeyOrder<Bits> orderOf(NumberKind kind, unsigned keyBits) {
    using Float = std::conditional_t<sizeof(Bits) == 4, float, double>;
    if (kind == NumberKind::Float) {
        return KeyOrder<Bits>::template of<Float>();
    }
    return kind == NumberKind::Signed
               ? KeyOrder<Bits>::template of<std::make_signed_t<Bits>>(keyBits)
               : KeyOrder<Bits>::template of<Bits>(keyBits);
}

template <class Bits, class Value>
void sortColumns(Place place, const Arrays& keys, const Value* valuesIn, Value* valuesOut,
                 KeyOrder<Bits> order) {
    const SortTask<Bits, Value> task{
        {inputOf<Bits>(keys), valuesIn}, {outputOf<Bits>(keys), valuesOut}, keys.inSize, order};
    HostScratch scratch;
    place.onGpu ? GPULAB_ON_GPU(sortOnGpu(task, place.stream)) : sortOnCpu(task, scratch);
}

// All memory is taken before the sort changes the keys.
template <class Index, class Bits>
void sortAndGather(Place place, const Arrays& keys, Arrays values, KeyOrder<Bits> order) {
    const std::size_t copyBytes = values.in == values.out ? values.inSize * values.elementBytes : 0;
    if (place.onGpu) {
        const DeviceScratch<Index> indices(keys.inSize, place.stream);
        const DeviceScratch<std::byte> copy(copyBytes, place.stream);
        if (copyBytes > 0) {
            copyDeviceBytes(values.in, copy.data(), copyBytes, place.stream);
            values.in = copy.data();
        }
        GPULAB_ON_GPU(numberOnGpu(indices.data(), keys.inSize, place.stream));
        sortColumns(place, keys, indices.data(), indices.data(), order);
        GPULAB_ON_GPU(gatherOnGpu(values, indices.data(), place.stream));
        return;
    }
    GpuLab::HostBuffer<Index> indices(keys.inSize);
    GpuLab::HostBuffer<std::byte> copy(copyBytes);
    if (copyBytes > 0) {
        values.in = std::memcpy(copy.data(), values.in, copyBytes);
    }
    std::iota(indices.data(), indices.data() + keys.inSize, Index{0});
    sortColumns(place, keys, indices.data(), indices.data(), order);
    gatherOnCpu(values, indices.data());
}

void sortIn(Place place, const Arrays& keys, const Arrays& values, unsigned keyBits,
            bool descending) {
    withBits(keys.elementBytes, [&]<class Bits>(Bits) {
        const KeyOrder<Bits> ascending = orderOf<Bits>(keys.kind, keyBits);
        const KeyOrder<Bits> order = descending ? ascending.reversed() : ascending;
        const std::size_t bytes = values.elementBytes;
        if (bytes == 0 || keys.inSize == 0) {
            sortColumns<Bits, NoValue>(place, keys, nullptr, nullptr, order);
        } else if ((bytes == 4 || bytes == 8) && alignmentOf(values) == bytes) {
            withBits(bytes, [&]<class Value>(Value) {
                sortColumns(place, keys, inputOf<Value>(values), outputOf<Value>(values), order);
            });
        } else {
            withBits(keys.inSize <= UINT32_MAX ? 4 : 8,
                     [&]<class Index>(Index) { sortAndGather<Index>(place, keys, values, order); });
        }
    });
}

} // namespace

// A core takes 5 ns over a key in each pass, and the GPU reads and writes it once in each.
Cost costOfSort(std::size_t size, std::size_t bytesEach, unsigned keyBits) {
    const double passes = static_cast<double>(keyBits) / digitBits;
    const double bytesBothWays = 2 * static_cast<double>(size * bytesEach);
    return {.cpuMs = 5e-6 * static_cast<double>(size) * passes,
            .latencyMs = 3,
            .memoryBytes = passes * bytesBothWays,
            .busBytes = bytesBothWays};
}

void sortDevice(const Arrays& keys, const Arrays& values, const SortOptions& options,
                Stream stream) {
    Call call = checkedCall(nameOf(values), stream, keys, values);
    const unsigned bits = bitsToSortBy(call, keys, options.keyBits);
    call.run([&](Place place) { sortIn(place, keys, values, bits, options.descending); });
}

// The uploads have made the staging buffers, so memory cannot run out between the two downloads.
GpuLab::Device sortHost(const Arrays& keys, const Arrays& values, const SortOptions& options,
                        GpuLab::Device device) {
    Call call = checkedCall(nameOf(values), device, keys, values);
    const unsigned bits = bitsToSortBy(call, keys, options.keyBits);
    const Cost cost = costOfSort(keys.inSize, keys.elementBytes + values.elementBytes, bits);
    return call.run(cost, [&](Place place) {
        const PlacedArrays placedKeys(keys, place);
        const PlacedArrays placedValues(values, place);
        sortIn(place, placedKeys.arrays(), placedValues.arrays(), bits, options.descending);
        placedKeys.finish(keys.inSize);
        placedValues.finish(values.inSize);
    });
}

} // namespace StreamCompaction::detail
