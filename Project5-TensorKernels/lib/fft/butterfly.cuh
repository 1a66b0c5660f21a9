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

/// z turned clockwise by 0 to 7 sixteenths of a circle. The real factor comes last, where it
/// fuses with the butterfly's addition and so costs no rounding.
template <class T>
__device__ Complex<T> turned(Complex<T> z, int sixteenths) {
    constexpr T halfRoot = static_cast<T>(0.70710678118654752440);
    constexpr T cosine = static_cast<T>(0.92387953251128675613); // Of a sixteenth.
    constexpr T tangent = static_cast<T>(0.41421356237309504880);
    if (sixteenths >= 4) {
        z = {z.im, -z.re};
    }
    switch (sixteenths % 4) {
    case 1:
        return Complex<T>{z.re + tangent * z.im, z.im - tangent * z.re} * cosine;
    case 2:
        return Complex<T>{z.re + z.im, z.im - z.re} * halfRoot;
    case 3:
        return Complex<T>{z.im + tangent * z.re, tangent * z.im - z.re} * cosine;
    default:
        return z;
    }
}

/// The transform of 1, 2, 4, 8 or 16 points, from those of the even and the odd ones.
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
            const Complex<T> twiddled = turned(odd[i], i * 16 / Radix);
            points[i] = even[i] + twiddled;
            points[i + Radix / 2] = even[i] - twiddled;
        }
    }
}

/// Butterflies of 2^radixBits points, as many as there are points for. With n of them, each takes
/// every nth point.
template <class T, int Points, int Radix = Points>
__device__ void butterflies(Complex<T> (&points)[Points], unsigned radixBits) {
    constexpr int count = Points / Radix;
    if (1 << radixBits == Radix) {
#pragma unroll
        for (int first = 0; first < count; ++first) {
            Complex<T> own[Radix];
#pragma unroll
            for (int i = 0; i < Radix; ++i) {
                own[i] = points[first + i * count];
            }
            butterfly(own);
#pragma unroll
            for (int i = 0; i < Radix; ++i) {
                points[first + i * count] = own[i];
            }
        }
    } else if constexpr (Radix > 2) {
        butterflies<T, Points, Radix / 2>(points, radixBits);
    }
}

} // namespace TensorKernels::detail
