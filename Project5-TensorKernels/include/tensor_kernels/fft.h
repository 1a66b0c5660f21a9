// The discrete Fourier transform, with NumPy's signs, scaling and layout. arrays.h has the rules
// that all calls share.
//
//     TensorKernels::fft(image, {.lengths = {480, 640}}, spectrum);
//
// A signal is real or std::complex. The spectrum of a real one has length / 2 + 1 entries along its
// last axis. A NaN or an infinity in a host array is an InputError. On GPU arrays the calls do not
// wait, and such a value spreads into the output. The first call for a shape plans it, and the
// last 16 plans are kept.
#pragma once

#include <vector>

#include <tensor_kernels/arrays.h>

namespace TensorKernels {

/// Of the signals, which lie one after the other.
struct FftShape {
    std::vector<std::size_t> lengths; ///< 1 to 3 of them, each from 1.
    std::size_t count = 1;
};

namespace detail {
template <class From, class To>
GpuLab::Device fftCall(std::span<const From> from, const FftShape& shape, bool isInverse,
                       std::span<To> to, Target target);
} // namespace detail

/// numpy.fft.fftn, or rfftn of a real signal.
template <class Signal, detail::Beside<Signal> Spectrum>
GpuLab::Device fft(const Signal& signal, const FftShape& shape, Spectrum&& spectrum,
                   detail::Where<Signal> where = {}) {
    return detail::fftCall<GpuLab::ElementOf<Signal>, std::complex<detail::ScalarOf<Signal>>>(
        detail::viewOf(signal), shape, false, detail::viewOf(spectrum), where);
}

/// numpy.fft.ifftn, or irfftn to a real signal.
template <class Spectrum, detail::Beside<Spectrum> Signal>
GpuLab::Device inverseFft(const Spectrum& spectrum, const FftShape& shape, Signal&& signal,
                          detail::Where<Spectrum> where = {}) {
    return detail::fftCall<std::complex<detail::ScalarOf<Spectrum>>, GpuLab::ElementOf<Signal>>(
        detail::viewOf(spectrum), shape, true, detail::viewOf(signal), where);
}

} // namespace TensorKernels
