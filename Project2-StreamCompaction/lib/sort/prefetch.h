#pragma once

#include <cstdint>

#if defined(_MSC_VER) && defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace StreamCompaction::detail {

/// Asks for the cache line after `place`, which need not exist. A pass writes to 256 places at
/// once, more than the processor's own prefetcher follows, and would otherwise stall at each new
/// line.
inline void prefetchNextLine(const void* place) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): pointer arithmetic may not leave the array
    const auto* next = reinterpret_cast<const char*>(reinterpret_cast<std::uintptr_t>(place) + 64);
#if defined(__GNUC__)
    __builtin_prefetch(next, 1);
#elif defined(_MSC_VER) && defined(_M_X64)
    _mm_prefetch(next, _MM_HINT_T0);
#endif
}

} // namespace StreamCompaction::detail
