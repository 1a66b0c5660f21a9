// One pass of Stockham's FFT over global memory, and where its points lie. A pass is a step of a
// large radix along one axis: each of its butterflies is a whole transform that fits a block.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "fft/butterfly.cuh"

namespace TensorKernels::detail {

/// How an array holds its lines. Half is the spectrum of a real line, without its mirror image.
enum class LineForm { Complex, Real, Half };

/// The lengths are powers of two, given by their bits.
struct FftPass {
    unsigned lineBits;
    unsigned radixBits;
    unsigned doneBits; ///< The length of the transforms that earlier passes finished.
    unsigned stepBits; ///< The points that a thread holds, and so the radix of a step in a block.
    unsigned abreastBits; ///< So many transforms go side by side, in neighbouring threads.
    std::size_t stride;   ///< Between the entries of a line.
    std::size_t transforms;
    bool isInverse; ///< That is the transform of the conjugate, conjugated.
    LineForm from = LineForm::Complex;
    LineForm to = LineForm::Complex;
    double factor = 1;

    /// The threads that share a transform.
    __host__ __device__ unsigned teamBits() const {
        return radixBits > stepBits ? radixBits - stepBits : 0;
    }

    /// Whether each transform writes just where it read.
    bool worksInPlace() const { return doneBits + radixBits == lineBits && from == to; }
};

/// The entries first, first + step, first + 2 step ... of one line of an array of Values.
template <class Value>
class LineEntries {
    using T = std::remove_const_t<Value>;
    using Pair = std::conditional_t<std::is_const_v<Value>, const Complex<T>, Complex<T>>;

public:
    __device__ LineEntries(const FftPass& pass, Value* array, LineForm form, std::size_t slice,
                           std::size_t line, std::size_t first, unsigned stepBits)
        : form_(form), length_(std::size_t{1} << pass.lineBits), stride_(pass.stride),
          first_(first), stepBits_(stepBits) {
        const std::size_t stored = form == LineForm::Half ? length_ / 2 + 1 : length_;
        line_ = array + (slice * stored * stride_ + line) * (form == LineForm::Real ? 1 : 2);
    }

    /// Whether whole() may be used, which moves an entry in one instruction.
    __device__ bool areWhole() const {
        return form_ == LineForm::Complex &&
               reinterpret_cast<std::uintptr_t>(line_) % sizeof(Pair) == 0;
    }
    __device__ Pair& whole(unsigned i) const {
        return (reinterpret_cast<Pair*>(line_) + first_ * stride_)[i * (stride_ << stepBits_)];
    }

    __device__ Complex<T> read(unsigned i) const {
        if (form_ == LineForm::Real) {
            return {line_[entry(i) * stride_], 0};
        }
        const T* const parts =
            line_ + 2 * (isMirrored(i) ? length_ - entry(i) : entry(i)) * stride_;
        return Complex<T>{parts[0], parts[1]}.conjugateIf(isMirrored(i));
    }

    __device__ void write(unsigned i, Complex<T> z) const {
        if (form_ == LineForm::Real) {
            line_[entry(i) * stride_] = z.re;
        } else if (!isMirrored(i)) {
            line_[2 * entry(i) * stride_] = z.re;
            line_[2 * entry(i) * stride_ + 1] = z.im;
        }
    }

private:
    __device__ std::size_t entry(unsigned i) const {
        return first_ + (std::size_t{i} << stepBits_);
    }
    __device__ bool isMirrored(unsigned i) const {
        return form_ == LineForm::Half && entry(i) > length_ / 2;
    }

    Value* line_;
    LineForm form_;
    std::size_t length_;
    std::size_t stride_;
    std::size_t first_;
    unsigned stepBits_;
};

/// One of a pass's transforms: number `index` in line `line` of the lines that start in `slice`.
struct TransformSite {
    std::size_t slice;
    std::size_t line;
    std::size_t index;
    std::size_t phase; ///< Which bin it takes of the finished transforms that it joins.

    __device__ TransformSite(const FftPass& pass, std::size_t number) {
        const std::size_t rest = pass.stride == 1 ? number : number / pass.stride;
        line = number - rest * pass.stride;
        slice = rest >> (pass.lineBits - pass.radixBits);
        index = rest - (slice << (pass.lineBits - pass.radixBits));
        phase = index & ((std::size_t{1} << pass.doneBits) - 1);
    }

    /// Its points from `first` on, in steps of 2^stepBits, before and after the pass.
    template <class T>
    __device__ LineEntries<const T> inputs(const FftPass& pass, const T* from, std::size_t first,
                                           unsigned stepBits) const {
        const unsigned apartBits = pass.lineBits - pass.radixBits;
        return {
            pass, from, pass.from, slice, line, index + (first << apartBits), stepBits + apartBits};
    }
    template <class T>
    __device__ LineEntries<T> outputs(const FftPass& pass, T* to, std::size_t first,
                                      unsigned stepBits) const {
        const std::size_t start = ((index - phase) << pass.radixBits) + phase;
        return {pass,
                to,
                pass.to,
                slice,
                line,
                start + (first << pass.doneBits),
                stepBits + pass.doneBits};
    }
};

} // namespace TensorKernels::detail
