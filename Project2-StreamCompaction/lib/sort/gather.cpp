#include "sort/gather.h"

#include <cstring>

namespace StreamCompaction::detail {

template <class Index>
void gatherOnCpu(const Arrays& values, const Index* order) {
    const std::size_t bytes = values.elementBytes;
    const auto* const in = static_cast<const std::byte*>(values.in);
    auto* const out = static_cast<std::byte*>(values.out);
    parallelRanges(values.inSize, [=](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            std::memcpy(out + i * bytes, in + order[i] * bytes, bytes);
        }
    });
}

template void gatherOnCpu(const Arrays&, const std::uint32_t*);
template void gatherOnCpu(const Arrays&, const std::uint64_t*);

} // namespace StreamCompaction::detail
