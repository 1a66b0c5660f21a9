// With -fsanitize=thread the compiler calls one of these before each load and store. They are
// ThreadSanitizer's names, but none of its library is linked.
#include <cstring>

#include "accesses.h"

using namespace GpuLab::Emulator;

namespace {

void checkAligned(const void* address, std::size_t bytes, bool writes, Manner manner, Site site) {
    // The compiler calls the hook of 16 bytes for a structure that needs only 8.
    if (reinterpret_cast<std::uintptr_t>(address) % std::min<std::size_t>(bytes, 8) != 0 &&
        running != nullptr && arena.arrayAt(address) != nullptr) {
        fail("uses " + arena.arrayAt(address)->describe(address, bytes) + ": a misaligned address");
    }
    checkAccess(address, bytes, writes, manner, site);
}

void checkRange(const void* address, std::size_t bytes, bool writes, Site site) {
    if (bytes != 0) {
        checkAccess(address, bytes, writes, Manner::Plain, site);
    }
}

} // namespace

// NOLINTBEGIN: the names are given
#pragma GCC visibility push(default)
extern "C" {

#define GPULAB_HOOKS_FOR(verb, bytes, writes)                                                      \
    void __tsan_##verb##bytes(const void* address) {                                               \
        checkAligned(address, bytes, writes, Manner::Plain, GPULAB_CALLER);                        \
    }                                                                                              \
    void __tsan_volatile_##verb##bytes(const void* address) {                                      \
        checkAligned(address, bytes, writes, Manner::Volatile, GPULAB_CALLER);                     \
    }                                                                                              \
    void __tsan_unaligned_##verb##bytes(const void* address) {                                     \
        checkRange(address, bytes, writes, GPULAB_CALLER);                                         \
    }
#define GPULAB_HOOKS(bytes)                                                                        \
    GPULAB_HOOKS_FOR(read, bytes, false) GPULAB_HOOKS_FOR(write, bytes, true)
GPULAB_HOOKS(1)
GPULAB_HOOKS(2)
GPULAB_HOOKS(4)
GPULAB_HOOKS(8)
GPULAB_HOOKS(16)

void __tsan_read_range(const void* address, std::size_t bytes) {
    checkRange(address, bytes, false, GPULAB_CALLER);
}
void __tsan_write_range(const void* address, std::size_t bytes) {
    checkRange(address, bytes, true, GPULAB_CALLER);
}

// The linker sends emulated code's calls of the C library here, and so does Clang.
#define GPULAB_BYTE_HOOKS(prefix)                                                                  \
    void* prefix##memmove(void* to, const void* from, std::size_t bytes) {                         \
        checkRange(from, bytes, false, GPULAB_CALLER);                                             \
        checkRange(to, bytes, true, static_cast<const char*>(GPULAB_CALLER) - 1);                  \
        return std::memmove(to, from, bytes);                                                      \
    }                                                                                              \
    [[gnu::alias(#prefix "memmove")]] void* prefix##memcpy(void*, const void*, std::size_t);       \
    void* prefix##memset(void* to, int byte, std::size_t bytes) {                                  \
        checkRange(to, bytes, true, GPULAB_CALLER);                                                \
        return std::memset(to, byte, bytes);                                                       \
    }
GPULAB_BYTE_HOOKS(__wrap_)
GPULAB_BYTE_HOOKS(__tsan_)

// The host's std::atomic is left to these altogether.
#define GPULAB_FETCH_HOOK(bits, T, name)                                                           \
    T __tsan_atomic##bits##_fetch_##name(T* address, T value, int) {                               \
        return __atomic_fetch_##name(address, value, __ATOMIC_SEQ_CST);                            \
    }
#define GPULAB_ATOMIC_HOOKS(bits, T)                                                               \
    T __tsan_atomic##bits##_load(const T* address, int) {                                          \
        return __atomic_load_n(address, __ATOMIC_SEQ_CST);                                         \
    }                                                                                              \
    void __tsan_atomic##bits##_store(T* address, T value, int) {                                   \
        __atomic_store_n(address, value, __ATOMIC_SEQ_CST);                                        \
    }                                                                                              \
    T __tsan_atomic##bits##_exchange(T* address, T value, int) {                                   \
        return __atomic_exchange_n(address, value, __ATOMIC_SEQ_CST);                              \
    }                                                                                              \
    T __tsan_atomic##bits##_compare_exchange_val(T* address, T expected, T value, int, int) {      \
        return __sync_val_compare_and_swap(address, expected, value);                              \
    }                                                                                              \
    int __tsan_atomic##bits##_compare_exchange_strong(T* address, T* expected, T value, int,       \
                                                      int) {                                       \
        return __atomic_compare_exchange_n(address, expected, value, false, __ATOMIC_SEQ_CST,      \
                                           __ATOMIC_SEQ_CST);                                      \
    }                                                                                              \
    int __tsan_atomic##bits##_compare_exchange_weak(T* address, T* expected, T value, int, int) {  \
        return __tsan_atomic##bits##_compare_exchange_strong(address, expected, value, 0, 0);      \
    }                                                                                              \
    GPULAB_FETCH_HOOK(bits, T, add)                                                                \
    GPULAB_FETCH_HOOK(bits, T, sub)                                                                \
    GPULAB_FETCH_HOOK(bits, T, and)                                                                \
    GPULAB_FETCH_HOOK(bits, T, or)                                                                 \
    GPULAB_FETCH_HOOK(bits, T, xor)
GPULAB_ATOMIC_HOOKS(8, std::uint8_t)
GPULAB_ATOMIC_HOOKS(16, std::uint16_t)
GPULAB_ATOMIC_HOOKS(32, std::uint32_t)
GPULAB_ATOMIC_HOOKS(64, std::uint64_t)

void __tsan_atomic_thread_fence(int) {
    std::atomic_thread_fence(std::memory_order_seq_cst);
}

void __tsan_atomic_signal_fence(int) {}
void __tsan_init() {}
void __tsan_func_entry(void*) {}
void __tsan_func_exit() {}
void __tsan_vptr_read(void**) {}
void __tsan_vptr_update(void**, void*) {}

} // extern "C"
#pragma GCC visibility pop
// NOLINTEND
