// Atomics, and loads and stores with cache hints. The atomics take just the types that CUDA's take,
// so that what compiles here compiles there.
#pragma once

#include <gpulab/emulator/calls.h>

#define GPULAB_ATOMIC_NAMED(name, T, result, ...)                                                  \
    GPULAB_STAND_IN T name(T* address, __VA_ARGS__) {                                              \
        using namespace GpuLab::Emulator;                                                          \
        const T old = bitsAs<T>(startAtomic(address, sizeof(T)));                                  \
        finishAtomic(address, sizeof(T), bitsAs<std::uint64_t, T>(result));                        \
        return old;                                                                                \
    }
#define GPULAB_ATOMIC(name, ...)                                                                   \
    GPULAB_ATOMIC_NAMED(name, __VA_ARGS__)                                                         \
    GPULAB_ATOMIC_NAMED(name##_block, __VA_ARGS__)                                                 \
    GPULAB_ATOMIC_NAMED(name##_system, __VA_ARGS__)
#define GPULAB_ORDER_ATOMICS(T)                                                                    \
    GPULAB_ATOMIC(atomicMin, T, value < old ? value : old, T value)                                \
    GPULAB_ATOMIC(atomicMax, T, value > old ? value : old, T value)                                \
    GPULAB_ATOMIC(atomicAnd, T, (old & value), T value)                                            \
    GPULAB_ATOMIC(atomicOr, T, old | value, T value)                                               \
    GPULAB_ATOMIC(atomicXor, T, old ^ value, T value)
#define GPULAB_INTEGER_ATOMICS(T)                                                                  \
    GPULAB_ORDER_ATOMICS(T)                                                                        \
    GPULAB_ATOMIC(atomicAdd, T, static_cast<std::uint64_t>(old) + value, T value)                  \
    GPULAB_ATOMIC(atomicExch, T, value, T value)                                                   \
    GPULAB_ATOMIC(atomicCAS, T, old == expected ? value : old, T expected, T value)

GPULAB_INTEGER_ATOMICS(int)
GPULAB_INTEGER_ATOMICS(unsigned)
GPULAB_INTEGER_ATOMICS(unsigned long long)
GPULAB_ORDER_ATOMICS(long long)
GPULAB_ATOMIC(atomicAdd, float, old + value, float value)
GPULAB_ATOMIC(atomicAdd, double, old + value, double value)
GPULAB_ATOMIC(atomicSub, int, static_cast<unsigned>(old) - value, int value)
GPULAB_ATOMIC(atomicSub, unsigned, old - value, unsigned value)
GPULAB_ATOMIC(atomicExch, float, value, float value)
GPULAB_ATOMIC(atomicInc, unsigned, old >= limit ? 0 : old + 1, unsigned limit)
GPULAB_ATOMIC(atomicDec, unsigned, old == 0 || old > limit ? limit : old - 1, unsigned limit)

#undef GPULAB_INTEGER_ATOMICS
#undef GPULAB_ORDER_ATOMICS
#undef GPULAB_ATOMIC
#undef GPULAB_ATOMIC_NAMED

// Those that pass by L1 let blocks talk, as volatile does.
#define GPULAB_HINTS(load, store, ThroughCache)                                                    \
    template <class T>                                                                             \
    GPULAB_STAND_IN T load(const T* address) {                                                     \
        return *static_cast<const ThroughCache*>(address);                                         \
    }                                                                                              \
    template <class T>                                                                             \
    GPULAB_STAND_IN void store(T* address, std::common_type_t<T> value) {                          \
        *static_cast<ThroughCache*>(address) = value;                                              \
    }
namespace GpuLab::Emulator {
template <class T>
using Coherent = std::conditional_t<std::is_scalar_v<T>, volatile T, T>;
}
GPULAB_HINTS(__ldca, __stwb, T)
GPULAB_HINTS(__ldcs, __stcs, T)
GPULAB_HINTS(__ldcg, __stcg, GpuLab::Emulator::Coherent<T>)
GPULAB_HINTS(__ldcv, __stwt, GpuLab::Emulator::Coherent<T>)
#undef GPULAB_HINTS

template <class T>
GPULAB_STAND_IN T __ldg(const T* address) {
    return *address;
}
