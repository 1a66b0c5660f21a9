#include "memory.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include <link.h>
#include <sys/mman.h>

namespace GpuLab::Emulator {
namespace {

using Segments = std::vector<std::pair<std::uintptr_t, std::size_t>>;

int addSegments(dl_phdr_info* library, std::size_t, void* segments) {
    for (int i = 0; i < library->dlpi_phnum; ++i) {
        if (const auto& header = library->dlpi_phdr[i]; header.p_type == PT_LOAD) {
            static_cast<Segments*>(segments)->emplace_back(library->dlpi_addr + header.p_vaddr,
                                                           header.p_memsz);
        }
    }
    return 0;
}

Array& placeNamed(std::size_t bytes, const char* name, Space space) {
    const auto lock = lockGpu();
    Array* const array = arena.allocate(bytes, space);
    if (array == nullptr) {
        stop(Finding::NotCovered, "there is no memory for a kernel's variables");
    }
    array->name = name;
    array->isSecret = space != Space::Managed;
    return *array;
}

} // namespace

void Array::forget() {
    std::fill_n(reinterpret_cast<std::uint32_t*>(data), words(), poisonWord);
    std::fill_n(histories, words(), History{});
}

std::string Array::describe() const {
    if (name != nullptr) {
        return (space == Space::Shared ? "the shared array " : "the variable ") + std::string(name);
    }
    if (space == Space::Shared) {
        return "the dynamic shared memory";
    }
    const std::string line = lineOf(allocatedAt);
    return line.empty() ? "a GPU array" : "the array allocated at " + line;
}

std::string Array::describe(const void* address, std::size_t bytes) const {
    const std::ptrdiff_t first = static_cast<const std::byte*>(address) - (data + begin);
    const std::ptrdiff_t last = first + static_cast<std::ptrdiff_t>(bytes) - 1;
    return (bytes == 1 ? "byte " : "bytes " + std::to_string(first) + " to ") +
           std::to_string(last) + " of " + describe() +
           (isFreed ? ", which was freed" : " (" + std::to_string(end - begin) + " bytes)");
}

Array* Arena::allocate(std::size_t bytes, Space space) {
    if (base_ == nullptr) {
        void* const reserved = mmap(nullptr, slots * slotBytes, PROT_NONE,
                                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (reserved == MAP_FAILED) {
            stop(Finding::NotCovered,
                 "the emulator needs 64 GB of addresses, which ulimit -v denies");
        }
        base_ = static_cast<std::byte*>(reserved);
    }
    if (bytes > freeBytes()) {
        return nullptr;
    }
    const std::size_t ownSlots = bytes / slotBytes + 1;
    Array* array = freshArrayOf(ownSlots);
    array = array != nullptr ? array : freedArrayOf(ownSlots);
    // calloc takes no memory for the histories that are never touched.
    void* const histories =
        array != nullptr ? std::calloc(bytes / 4 + 1, sizeof(History)) : nullptr;
    if (histories == nullptr) {
        return nullptr;
    }
    *array = {.data = array->data,
              .size = bytes,
              .end = bytes,
              .slots = array->slots,
              .histories = static_cast<History*>(histories),
              .space = space};
    std::fill_n(reinterpret_cast<std::uint32_t*>(array->data), array->words(), poisonWord);
    liveBytes_ += bytes;
    return array;
}

Array* Arena::freshArrayOf(std::size_t ownSlots) {
    const std::size_t withGaps = 1 + 2 * ownSlots;
    std::byte* const start = base_ + usedBytes_;
    if (usedBytes_ / slotBytes + withGaps > slots ||
        mprotect(start, withGaps * slotBytes, PROT_READ | PROT_WRITE) != 0) {
        return nullptr;
    }
    auto* const array = new Array{.data = start + slotBytes, .slots = ownSlots, .isFreed = true};
    std::fill_n(owners_ + usedBytes_ / slotBytes, withGaps, array);
    usedBytes_ += withGaps * slotBytes;
    return array;
}

Array* Arena::freedArrayOf(std::size_t ownSlots) const {
    const std::span used(owners_, usedBytes_ / slotBytes);
    const auto found = std::ranges::find_if(
        used, [&](const Array* array) { return array->isFreed && array->slots >= ownSlots; });
    return found != used.end() ? *found : nullptr;
}

void Arena::release(Array& array) {
    madvise(array.data, array.size, MADV_DONTNEED);
    std::free(std::exchange(array.histories, nullptr));
    liveBytes_ -= array.size;
    array.size = array.begin = array.end = 0;
    array.isFreed = true;
}

std::size_t Arena::freeBytes() const {
    return card().totalGlobalMem - liveBytes_;
}

std::unique_lock<std::recursive_mutex> lockGpu() {
    static auto& mutex = *new std::recursive_mutex;
    return std::unique_lock(mutex);
}

bool isStatic(const void* address) {
    static auto& segments = *new Segments; // The last that held an address comes first.
    const auto holds = [&](const auto& segment) {
        return reinterpret_cast<std::uintptr_t>(address) - segment.first < segment.second;
    };
    auto found = std::ranges::find_if(segments, holds);
    if (found == segments.end()) { // A library may have been loaded since.
        segments.clear();
        dl_iterate_phdr(addSegments, &segments);
        found = std::ranges::find_if(segments, holds);
    }
    if (found != segments.end()) {
        std::rotate(segments.begin(), found, found + 1);
    }
    return found != segments.end();
}

void* placeShared(std::size_t bytes, const char* name) {
    return (bytes == 0 ? dynamicSharedArray() : placeNamed(bytes, name, Space::Shared)).data;
}

Array& dynamicSharedArray() {
    static Array& array = placeNamed(card().sharedMemPerBlockOptin, nullptr, Space::Shared);
    return array;
}

void* revealVariable(const volatile void* variable) {
    void* const address = const_cast<void*>(variable);
    if (Array* const array = arena.arrayAt(address)) {
        array->isSecret = false;
    }
    return address;
}

std::string flawOfHostsPointer(const void* address) {
    const Array* const array = arena.arrayAt(address);
    return array != nullptr && array->isSecret
               ? "the address of " + array->describe() +
                     ", which the host gets only from cudaGetSymbolAddress"
               : "";
}

void* placeVariable(const void* image, std::size_t bytes, const char* name, Space space) {
    return std::memcpy(placeNamed(bytes, name, space).data, image, bytes);
}

} // namespace GpuLab::Emulator
