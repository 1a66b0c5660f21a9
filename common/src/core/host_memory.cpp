#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <limits>
#include <new>

#include <gpulab/detail/host_memory.h>
#include <gpulab/error.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace GpuLab::detail {
namespace {

constexpr std::align_val_t cacheLine{64};

std::size_t hostMemoryBytes() {
#ifdef _WIN32
    MEMORYSTATUSEX status{};
    status.dwLength = sizeof(status);
    return GlobalMemoryStatusEx(&status) ? status.ullTotalPhys : SIZE_MAX;
#else
    const std::size_t physical = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) *
                                 static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    // A container's cap, in either version of cgroups.
    static const std::size_t cap = [] {
        std::size_t bytes = 0;
        return std::ifstream("/sys/fs/cgroup/memory.max") >> bytes ||
                       std::ifstream("/sys/fs/cgroup/memory/memory.limit_in_bytes") >> bytes
                   ? bytes
                   : SIZE_MAX;
    }();
    return std::min({physical, cap, hostMemoryCap()});
#endif
}

} // namespace

std::size_t hostMemoryCap() {
    std::size_t least = SIZE_MAX;
#ifndef _WIN32
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
        if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
            least = std::min<std::size_t>(least, limit.rlim_cur);
        }
    }
#endif
    return least;
}

// A large array on 4 KB pages spends more time in page faults and TLB misses than in a pass over
// it.
void preferHugePages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t hugePage = std::size_t{2} << 20;
    if (bytes >= 2 * hugePage) {
        const std::size_t skip = hugePage - reinterpret_cast<std::uintptr_t>(data) % hugePage;
        madvise(static_cast<char*>(data) + skip, bytes - skip, MADV_HUGEPAGE);
    }
#endif
}

std::size_t byteCount(std::size_t count, std::size_t elementBytes) {
    if (elementBytes != 0 && count > std::numeric_limits<std::size_t>::max() / 2 / elementBytes) {
        throw OutOfMemoryError("out of memory: " + std::to_string(count) + " elements of " +
                               std::to_string(elementBytes) + " bytes fit in no machine");
    }
    return count * elementBytes;
}

std::string describeBytes(std::size_t bytes) {
    constexpr std::array units{"B", "kB", "MB", "GB", "TB", "PB", "EB"};
    auto amount = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; amount >= 999.5; ++unit) {
        amount /= 1000;
    }
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "%.3g %s", amount, units.at(unit));
    return text.data();
}

void requireHostMemory(std::size_t bytes, std::string_view what) {
    if (bytes > (std::size_t{1} << 24) && bytes > hostMemoryBytes()) {
        throw OutOfMemoryError("out of memory: " + std::string(what) + " needs " +
                               (bytes == SIZE_MAX ? "over " : "") + describeBytes(bytes) +
                               ", and this process can have " + describeBytes(hostMemoryBytes()));
    }
}

template <>
void* Allocator<Memory::Host>::allocate(std::size_t bytes) {
    requireHostMemory(bytes, "an array");
    void* data = ::operator new(bytes, cacheLine, std::nothrow);
    if (data == nullptr) {
        throw OutOfMemoryError("out of memory: could not allocate " + describeBytes(bytes));
    }
    preferHugePages(data, bytes);
    return data;
}

template <>
void Allocator<Memory::Host>::operator()(void* data) const noexcept {
    ::operator delete(data, cacheLine);
}

void requireSameSize(std::string_view call, std::size_t from, std::size_t to) {
    if (from != to) {
        throw InputError(call, "the input has " + std::to_string(from) +
                                   " elements and the output " + std::to_string(to) +
                                   "; they must be the same size");
    }
}

} // namespace GpuLab::detail
