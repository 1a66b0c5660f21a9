// The simple passes over a matrix that join the larger steps, on either processor.
#pragma once

#include <cmath>
#include <cstdint>

#include <gpulab/philox.h>

#include "core/place.h"

namespace TensorKernels::detail {

template <class T>
struct Copy {
    const T* from;
    std::size_t rows;
    std::size_t columns;
    T* to;
    bool transposes = false;
    T factor = 1;
    std::size_t pitch = columns;     ///< From one row of `from` to the next.
    const unsigned* order = nullptr; ///< Row i is taken from row order[i].
    const T* signs = nullptr;        ///< Row i is negated if signs[i * signStep] is negative.
    std::size_t signStep = 1;
    std::size_t toPitch = transposes ? rows : columns;

    GPULAB_HOST_DEVICE const T* row(std::size_t i) const {
        return from + (order != nullptr ? order[i] : i) * pitch;
    }
    GPULAB_HOST_DEVICE T factorOf(std::size_t i) const {
        return signs != nullptr && signs[i * signStep] < 0 ? -factor : factor;
    }
};

template <class T>
void copyMatrix(const Copy<T>& copy, Place place);

/// Both are packed.
template <class T>
void transposeEach(const T* from, MatrixShape shape, T* to, Place place);

/// `to` may be `from`.
template <class T>
void scaleValues(const T* from, std::size_t size, T* to, T factor, Place place);

/// What stands for a NaN or an infinity among exponents.
inline constexpr int notFinite = 1 << 20;

/// The binary exponent of the largest magnitude, or notFinite. It is kept where 2 to its power, and
/// the reciprocal of that, are normal numbers.
template <class T>
int largestExponent(const T* values, std::size_t size, Place place);

/// largestExponent(), but it throws NotFinite in place of returning notFinite.
struct NotFinite : std::exception {};
template <class T>
int finiteExponent(const T* values, std::size_t size, Place place) {
    const int exponent = largestExponent(values, size, place);
    return exponent == notFinite ? throw NotFinite() : exponent;
}

/// Throws NotFinite if a result has overflowed, which takes a matrix with an `exponent` near the
/// top.
template <class T>
void requireNoOverflow(int exponent, const T* result, std::size_t size, Place place) {
    if (exponent > std::numeric_limits<T>::max_exponent - 20) {
        finiteExponent(result, size, place);
    }
}

/// What brings the largest magnitude near 1, without rounding.
template <class T>
T scaleFor(int exponent) {
    return std::ldexp(T{1}, -exponent);
}

/// Of each row of a square matrix, its diagonal entry, and then the norm of what lies right of
/// that.
template <class T>
void measureRows(const T* matrix, std::size_t size, double* pairs, Place place);

/// Uniform in (-1, 1), and the same on both processors.
template <class T>
GPULAB_HOST_DEVICE T randomEntry(std::uint64_t seed, std::uint64_t stream, std::uint64_t index) {
    return static_cast<T>((GpuLab::philox(seed, stream, index).word[0] + 0.5) * 0x1p-31 - 1);
}

template <class T>
void fillRandom(T* values, std::size_t size, std::uint64_t seed, Place place);

/// Moves each value by a random rounding error, and a zero by far less than that of 1.
///
/// In a matrix with exactly dependent columns, such as one of all ones, each reflection leaves only
/// its rounding errors, and those are exactly dependent again. After a few steps their squares
/// underflow, and cuSOLVER's factors lose orthogonality. Random errors end that chain.
template <class T>
void jitterOnGpu(T* values, std::size_t size, GpuLab::Stream stream);

/// The halves of these that are in passes.cu.
template <class T>
struct GpuPasses {
    static void copyMatrix(const Copy<T>& copy, GpuLab::Stream stream);
    static void transposeEach(const T* from, MatrixShape shape, T* to, GpuLab::Stream stream);
    static void scaleValues(const T* from, std::size_t size, T* to, T factor,
                            GpuLab::Stream stream);
    static unsigned largestTopWord(const T* values, std::size_t size, GpuLab::Stream stream);
    static void measureRows(const T* matrix, std::size_t size, double* pairs,
                            GpuLab::Stream stream);
    static void fillRandom(T* values, std::size_t size, std::uint64_t seed, GpuLab::Stream stream);
};

} // namespace TensorKernels::detail
