// The rungs of the FFT. Each makes a plan, which can then run any number of times.
#pragma once

#include <array>
#include <memory>

#include <tensor_kernels/fft.h>

#include "core/place.h"

namespace TensorKernels::detail {

/// No size is 0.
struct FftSpec {
    std::array<std::size_t, 3> lengths{1, 1, 1}; ///< Of the signal. Unused axes come first.
    std::size_t count = 1;
    bool isReal = false;
    bool isInverse = false;

    bool operator==(const FftSpec&) const = default;

    std::size_t points() const { return lengths[0] * lengths[1] * lengths[2]; }
    /// The spectrum's length along an axis.
    std::size_t bins(std::size_t axis) const {
        return isReal && axis == 2 ? lengths[2] / 2 + 1 : lengths.at(axis);
    }
    /// From one of the spectrum's entries to the next along an axis.
    std::size_t stride(std::size_t axis) const {
        return (axis < 1 ? bins(1) : 1) * (axis < 2 ? bins(2) : 1);
    }

    /// In real numbers, of all the signals or spectra.
    std::size_t signalSize() const { return count * points() * (isReal ? 1 : 2); }
    std::size_t spectrumSize() const { return count * bins(0) * stride(0) * 2; }
    std::size_t inputSize() const { return isInverse ? spectrumSize() : signalSize(); }
    std::size_t outputSize() const { return isInverse ? signalSize() : spectrumSize(); }

    /// What the sums are multiplied by.
    double factor() const { return isInverse ? 1 / static_cast<double>(points()) : 1; }
    /// The lengths without those of 1, but always with the last.
    std::vector<std::size_t> axes() const {
        std::vector<std::size_t> kept(lengths.begin(), lengths.end() - 1);
        std::erase(kept, 1);
        kept.push_back(lengths[2]);
        return kept;
    }
};

FftSpec specOf(const FftShape& shape, bool isReal, bool isInverse);

template <class T>
class FftPlan {
public:
    virtual ~FftPlan() = default;

    /// A complex number is two values. Several threads and streams may run one plan at once.
    virtual void run(const T* from, T* to, GpuLab::Stream stream) const = 0;
};

template <class T>
using OwnedPlan = std::unique_ptr<const FftPlan<T>>;

/// FFTW can guess at a good algorithm, or time many. Timing takes up to seconds, and the winner,
/// and with it the result's last bits, can differ from run to run.
enum class Planning { Estimate, Measure };

template <class T>
OwnedPlan<T> planFftw(const FftSpec& spec, std::size_t threads, Planning planning);
template <class T>
OwnedPlan<T> planGatheredLines(const FftSpec& spec);
/// For lengths that are powers of two.
template <class T>
OwnedPlan<T> planStockham(const FftSpec& spec);
template <class T>
OwnedPlan<T> planCufft(const FftSpec& spec);

} // namespace TensorKernels::detail
