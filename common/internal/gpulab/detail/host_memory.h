// Large arrays in host memory.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <gpulab/detail/memory.h>

namespace GpuLab::detail {

/// What a ulimit allows this process, or SIZE_MAX.
std::size_t hostMemoryCap();

/// "512 B", "1.5 GB".
std::string describeBytes(std::size_t bytes);

/// Throws OutOfMemoryError if `bytes` is more than the process can have. Asking first matters
/// because Linux grants such an allocation and kills the process when it is used.
void requireHostMemory(std::size_t bytes, std::string_view what);

/// Asks the system for large pages, which are quicker to fill and to jump about in.
void preferHugePages(void* data, std::size_t bytes);

/// reserve() of a vector or a string, in such pages.
template <class Container>
void reserveLarge(Container& container, std::size_t count) {
    container.reserve(count);
    preferHugePages(container.data(), count * sizeof(*container.data()));
}

} // namespace GpuLab::detail
