#pragma once

#define GPULAB_VECTORS(name, T)                                                                    \
    struct name##1 {                                                                               \
        T x;                                                                                       \
    };                                                                                             \
    struct alignas(2 * sizeof(T)) name##2 {                                                        \
        T x, y;                                                                                    \
    };                                                                                             \
    struct name##3 {                                                                               \
        T x, y, z;                                                                                 \
    };                                                                                             \
    struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 {                                   \
        T x, y, z, w;                                                                              \
    };                                                                                             \
    constexpr name##1 make_##name##1(T x) {                                                        \
        return {x};                                                                                \
    }                                                                                              \
    constexpr name##2 make_##name##2(T x, T y) {                                                   \
        return {x, y};                                                                             \
    }                                                                                              \
    constexpr name##3 make_##name##3(T x, T y, T z) {                                              \
        return {x, y, z};                                                                          \
    }                                                                                              \
    constexpr name##4 make_##name##4(T x, T y, T z, T w) {                                         \
        return {x, y, z, w};                                                                       \
    }

GPULAB_VECTORS(char, signed char)
GPULAB_VECTORS(uchar, unsigned char)
GPULAB_VECTORS(short, short)
GPULAB_VECTORS(ushort, unsigned short)
GPULAB_VECTORS(int, int)
GPULAB_VECTORS(uint, unsigned)
GPULAB_VECTORS(long, long)
GPULAB_VECTORS(ulong, unsigned long)
GPULAB_VECTORS(longlong, long long)
GPULAB_VECTORS(ulonglong, unsigned long long)
GPULAB_VECTORS(float, float)
GPULAB_VECTORS(double, double)
#undef GPULAB_VECTORS

struct dim3 {
    unsigned x, y, z;

    constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
        : x(width), y(height), z(depth) {}
    constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
};
