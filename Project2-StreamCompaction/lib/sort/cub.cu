// CUB's radix sort, the one to beat: Onesweep too, and told how many bits the keys have.
#include <cub/device/device_radix_sort.cuh>
#include <cub/version.cuh>

#include <gpulab/detail/vendor.cuh>

#include "sort/rungs.h"

namespace StreamCompaction::detail {

std::string describeCub() {
    return "CUB " + std::to_string(CUB_MAJOR_VERSION) + "." + std::to_string(CUB_MINOR_VERSION) +
           "." + std::to_string(CUB_SUBMINOR_VERSION);
}

void cubSort(const GpuJob& job) {
    runCub("cub::DeviceRadixSort", job.stream, [&](void* temporary, std::size_t& bytes) {
        return cub::DeviceRadixSort::SortKeys(temporary, bytes, job.in, job.out,
                                              static_cast<int>(job.size), 0,
                                              static_cast<int>(job.keyBits), job.stream);
    });
}

void cubSortOfAnyType(const Arrays& keys, const Arrays& values) {
    const auto sortAs = [&]<class Key>(Key) {
        const auto* const in = static_cast<const Key*>(keys.in);
        auto* const out = static_cast<Key*>(keys.out);
        const auto size = static_cast<int>(keys.inSize);
        runCub("cub::DeviceRadixSort", nullptr, [&](void* temporary, std::size_t& bytes) {
            if constexpr (std::is_integral_v<Key>) {
                if (values.elementBytes != 0) {
                    return cub::DeviceRadixSort::SortPairs(
                        temporary, bytes, in, out, static_cast<const std::uint32_t*>(values.in),
                        static_cast<std::uint32_t*>(values.out), size);
                }
            }
            return cub::DeviceRadixSort::SortKeys(temporary, bytes, in, out, size);
        });
    };
    keys.kind == NumberKind::Float ? sortAs(float{})
    : keys.elementBytes == 4       ? sortAs(int{})
                                   : sortAs(std::int64_t{});
}

} // namespace StreamCompaction::detail
