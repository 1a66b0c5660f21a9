// Complex numbers, and transforms short enough for one thread's registers.
#pragma once

namespace TensorKernels::detail {

template <class T>
struct alignas(2 * sizeof(T)) Complex {
    T re;
    T im;

    __device__ Complex operator+(Complex z) const { return {re + z.re, im + z.im}; }
    __device__ Complex operator-(Complex z) const { return {re - z.re, im - z.im}; }
    __device__ Complex operator*(Complex z) const {
        return {re * z.re - im * z.im, re * z.im + im * z.re};
    }
    __device__ Complex operator*(T x) const { return {re * x, im * x}; }
    __device__ Complex conjugateIf(bool wanted) const { return {re, wanted ? -im : im}; }
};

/// exp(-2 pi i numerator / 2^bits), correctly rounded but for the last bit.
template <class T>
__device__ Complex<T> rootOfUnity(std::size_t numerator, unsigned bits) {
    double sine = 0;
    double cosine = 0;
    sincospi(ldexp(static_cast<double>(numerator), 1 - static_cast<int>(bits)), &sine, &cosine);
    return {static_cast<T>(cosine), static_cast<T>(-sine)};
}

/// z turned clockwise by 0 to 3 eighths of a circle.
template <class T>
__device__ Complex<T> turned(Complex<T> z, int eighths) {
    constexpr T halfRoot = static_cast<T>(0.70710678118654752440);
    if (eighths >= 2) {
        z = {z.im, -z.re};
    }
    return eighths % 2 == 0 ? z : Complex<T>{z.re + z.im, z.im - z.re} * halfRoot;
}

/// The transform of 1, 2, 4 or 8 points, from those of the even and the odd ones.
template <class T, int Radix>
__device__ void butterfly(Complex<T> (&points)[Radix]) {
    if constexpr (Radix > 1) {
        Complex<T> even[Radix / 2];
        Complex<T> odd[Radix / 2];
#pragma unroll
        for (int i = 0; i < Radix / 2; ++i) {
            even[i] = points[2 * i];
            odd[i] = points[2 * i + 1];
        }
        butterfly(even);
        butterfly(odd);
#pragma unroll
        for (int i = 0; i < Radix / 2; ++i) {
            const Complex<T> twiddled = turned(odd[i], i * 8 / Radix);
            points[i] = even[i] + twiddled;
            points[i + Radix / 2] = even[i] - twiddled;
        }
    }
}

} // namespace TensorKernels::detail
