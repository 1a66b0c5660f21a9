#include <string>

#include "api/arguments.h"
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

void sortIn(Place place, const Arrays& keys, const Arrays& values, unsigned keyBits) {
    withBits(keys.elementBytes, [&]<class Bits>(Bits) {
        const auto withValue = [&]<class Value>(Value) {
            const SortTask<Bits, Value> task{{inputOf<Bits>(keys), inputOf<Value>(values)},
                                             {outputOf<Bits>(keys), outputOf<Value>(values)},
                                             keys.inSize,
                                             orderOf<Bits>(keys.kind, keyBits)};
            HostScratch scratch;
            place.onGpu ? GPULAB_ON_GPU(sortOnGpu(task, place.stream)) : sortOnCpu(task, scratch);
        };
        if (values.elementBytes == 0) {
            withValue(NoValue{});
        } else {
            withBits(values.elementBytes, withValue);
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

void sortDevice(const Arrays& keys, const Arrays& values, std::optional<int> keyBits,
                Stream stream) {
    Call call = checkedCall(nameOf(values), stream, keys, values);
    const unsigned bits = bitsToSortBy(call, keys, keyBits);
    call.run([&](Place place) { sortIn(place, keys, values, bits); });
}

// The uploads have made the staging buffers, so memory cannot run out between the two downloads.
GpuLab::Device sortHost(const Arrays& keys, const Arrays& values, std::optional<int> keyBits,
                        GpuLab::Device device) {
    Call call = checkedCall(nameOf(values), device, keys, values);
    const unsigned bits = bitsToSortBy(call, keys, keyBits);
    const Cost cost = costOfSort(keys.inSize, keys.elementBytes + values.elementBytes, bits);
    return call.run(cost, [&](Place place) {
        const PlacedArrays placedKeys(keys, place);
        const PlacedArrays placedValues(values, place);
        sortIn(place, placedKeys.arrays(), placedValues.arrays(), bits);
        placedKeys.finish(keys.inSize);
        placedValues.finish(values.inSize);
    });
}

} // namespace StreamCompaction::detail
