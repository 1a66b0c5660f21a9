// The functions that CUDA adds to <math.h>. The fast ones are as exact here as the slow.
#pragma once

#include <math.h>

#include <gpulab/emulator/calls.h>

// Not templates, so that they win over std::min and std::max, as CUDA's do.
#define GPULAB_MIN_MAX(A, B)                                                                       \
    constexpr std::common_type_t<A, B> min(A a, B b) {                                             \
        return b < a || a != a ? b : a;                                                            \
    }                                                                                              \
    constexpr std::common_type_t<A, B> max(A a, B b) {                                             \
        return a < b || a != a ? b : a;                                                            \
    }
#define GPULAB_MIN_MAX_OF(A, B)                                                                    \
    GPULAB_MIN_MAX(A, A) GPULAB_MIN_MAX(A, B) GPULAB_MIN_MAX(B, A) GPULAB_MIN_MAX(B, B)
GPULAB_MIN_MAX_OF(int, unsigned)
GPULAB_MIN_MAX_OF(long, unsigned long)
GPULAB_MIN_MAX_OF(long long, unsigned long long)
GPULAB_MIN_MAX_OF(float, double)
#undef GPULAB_MIN_MAX_OF
#undef GPULAB_MIN_MAX

// glibc keeps names such as __expf for itself.
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __sincosf sincosf

inline double rsqrt(double x) noexcept {
    return 1 / sqrt(x);
}
inline float rsqrtf(float x) noexcept {
    return 1 / sqrtf(x);
}
inline float rsqrt(float x) {
    return rsqrtf(x);
}
inline double rhypot(double x, double y) {
    return 1 / hypot(x, y);
}
inline float rhypotf(float x, float y) {
    return 1 / hypotf(x, y);
}
inline double sinpi(double x) noexcept {
    return static_cast<double>(sinl(M_PIl * remainder(x, 2)));
}
inline double cospi(double x) noexcept {
    return sinpi(0.5 - fabs(remainder(x, 2)));
}
inline float sinpif(float x) noexcept {
    return static_cast<float>(sinpi(x));
}
inline float cospif(float x) noexcept {
    return static_cast<float>(cospi(x));
}
inline void sincospi(double x, double* s, double* c) {
    *s = sinpi(x), *c = cospi(x);
}
inline void sincospif(float x, float* s, float* c) {
    *s = sinpif(x), *c = cospif(x);
}
inline void sincospi(float x, float* s, float* c) {
    sincospif(x, s, c);
}
inline void sincos(float x, float* s, float* c) {
    sincosf(x, s, c);
}
inline float norm3df(float x, float y, float z) {
    return hypotf(hypotf(x, y), z);
}
inline unsigned umin(unsigned x, unsigned y) {
    return min(x, y);
}
inline unsigned umax(unsigned x, unsigned y) {
    return max(x, y);
}
inline double normcdf(double x) {
    return erfc(-x * M_SQRT1_2) / 2;
}
inline float normcdff(float x) {
    return static_cast<float>(normcdf(x));
}

inline float __saturatef(float x) {
    return fminf(fmaxf(x, 0), 1);
}
inline float __fdividef(float x, float y) {
    return x / y;
}
inline float fdividef(float x, float y) {
    return x / y;
}
inline float __fadd_rn(float x, float y) {
    return x + y;
}
inline float __fsub_rn(float x, float y) {
    return x - y;
}
inline float __fmul_rn(float x, float y) {
    return x * y;
}
inline float __fdiv_rn(float x, float y) {
    return x / y;
}
inline float __fmaf_rn(float x, float y, float z) {
    return fmaf(x, y, z);
}
inline float __frcp_rn(float x) {
    return 1 / x;
}
inline float __fsqrt_rn(float x) {
    return sqrtf(x);
}
inline float __frsqrt_rn(float x) {
    return rsqrtf(x);
}
inline double __dadd_rn(double x, double y) {
    return x + y;
}
inline double __dsub_rn(double x, double y) {
    return x - y;
}
inline double __dmul_rn(double x, double y) {
    return x * y;
}
inline double __ddiv_rn(double x, double y) {
    return x / y;
}
inline double __fma_rn(double x, double y, double z) {
    return fma(x, y, z);
}

inline int __float2int_rz(float x) {
    return x != x ? 0 : static_cast<int>(fmin(fmax(x, -0x1p31), 0x1p31 - 1));
}
inline int __float2int_rn(float x) {
    return __float2int_rz(rintf(x));
}
inline int __float2int_rd(float x) {
    return __float2int_rz(floorf(x));
}
inline int __float2int_ru(float x) {
    return __float2int_rz(ceilf(x));
}
inline float __int2float_rn(int x) {
    return static_cast<float>(x);
}
inline float __uint2float_rn(unsigned x) {
    return static_cast<float>(x);
}

inline int __float_as_int(float x) {
    return GpuLab::Emulator::bitsAs<int>(x);
}
inline unsigned __float_as_uint(float x) {
    return GpuLab::Emulator::bitsAs<unsigned>(x);
}
inline float __int_as_float(int x) {
    return GpuLab::Emulator::bitsAs<float>(x);
}
inline float __uint_as_float(unsigned x) {
    return GpuLab::Emulator::bitsAs<float>(x);
}
inline long long __double_as_longlong(double x) {
    return GpuLab::Emulator::bitsAs<long long>(x);
}
inline double __longlong_as_double(long long x) {
    return GpuLab::Emulator::bitsAs<double>(x);
}
inline int __double2hiint(double x) {
    return static_cast<int>(__double_as_longlong(x) >> 32);
}
inline int __double2loint(double x) {
    return static_cast<int>(__double_as_longlong(x));
}
inline double __hiloint2double(int high, unsigned low) {
    return __longlong_as_double(high * (1LL << 32) + low);
}

inline int __popc(unsigned x) {
    return __builtin_popcount(x);
}
inline int __popcll(unsigned long long x) {
    return __builtin_popcountll(x);
}
inline int __ffs(int x) {
    return __builtin_ffs(x);
}
inline int __ffsll(long long x) {
    return __builtin_ffsll(x);
}
inline int __clz(int x) {
    return x == 0 ? 32 : __builtin_clz(x);
}
inline int __clzll(long long x) {
    return x == 0 ? 64 : __builtin_clzll(x);
}
inline int __mul24(int x, int y) {
    return x * y;
}
inline unsigned __umul24(unsigned x, unsigned y) {
    return x * y;
}
inline int __mulhi(int x, int y) {
    return static_cast<int>(std::int64_t{x} * y >> 32);
}
inline unsigned __umulhi(unsigned x, unsigned y) {
    return static_cast<unsigned>(std::uint64_t{x} * y >> 32);
}
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
    return static_cast<unsigned __int128>(x) * y >> 64;
}

inline unsigned __brev(unsigned x) {
    unsigned reversed = 0;
    for (int bit = 0; bit < 32; ++bit) {
        reversed = reversed << 1 | (x >> bit & 1);
    }
    return reversed;
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned choice) {
    const std::uint64_t bytes = std::uint64_t{high} << 32 | low;
    unsigned chosen = 0;
    for (int place = 0; place < 4; ++place) {
        chosen |= (bytes >> 8 * (choice >> 4 * place & 7) & 0xFF) << 8 * place;
    }
    return chosen;
}
