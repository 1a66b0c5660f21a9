#include "driver/direct_transform.h"

#include <numbers>
#include <numeric>

#include <gpulab/philox.h>

namespace TensorKernels::Driver {
namespace {

using namespace detail;

// The share of a full turn at that point and frequency. Whole turns are dropped in integers.
double turnAt(std::size_t point, std::size_t frequency, std::size_t length) {
    return static_cast<double>(point * frequency % length) / static_cast<double>(length);
}

std::complex<double> rootAt(double turn) {
    return std::polar(1.0, -2 * std::numbers::pi * (turn - std::round(turn)));
}

// A line is summed in runs, which differ by one factor and so share a table of roots.
template <class T>
std::complex<double> sumOfBin(const FftSpec& spec, const T* signals, std::size_t index) {
    const auto [planes, rows, length] = spec.lengths;
    const std::array frequency{index / spec.stride(0) % planes, index / spec.stride(1) % rows,
                               index % spec.bins(2)};
    const std::size_t parts = spec.isReal ? 1 : 2;
    const T* const signal = signals + index / (planes * spec.stride(0)) * spec.points() * parts;
    const Chunks runs{length, 256};
    std::vector<std::complex<double>> roots(runs.end(0));
    for (std::size_t j = 0; j < roots.size(); ++j) {
        roots[j] = rootAt(turnAt(j, frequency[2], length));
    }

    std::array<std::complex<double>, 256> totals{};
    for (std::size_t task = 0; task < planes * rows * runs.count(); ++task) {
        const std::size_t line = task / runs.count();
        const std::size_t first = runs.begin(task % runs.count());
        const T* const points = signal + (line * length + first) * parts;
        double re = 0;
        double im = 0;
        for (std::size_t j = 0; j < std::min(roots.size(), length - first); ++j) {
            const double x = points[j * parts];
            const double y = spec.isReal ? 0 : points[2 * j + 1];
            re += x * roots[j].real() - y * roots[j].imag();
            im += x * roots[j].imag() + y * roots[j].real();
        }
        totals[task % totals.size()] +=
            std::complex(re, im) *
            rootAt(turnAt(line / rows, frequency[0], planes) +
                   turnAt(line % rows, frequency[1], rows) + turnAt(first, frequency[2], length));
    }
    return std::accumulate(totals.begin(), totals.end(), std::complex<double>{});
}

} // namespace

template <class T>
std::vector<Bin> directBins(const FftSpec& spec, const T* signal, std::uint64_t seed) {
    const std::size_t size = spec.spectrumSize() / 2;
    std::vector<Bin> bins(size <= 256 ? size : 16);
    parallelFor(bins.size(), [&](std::size_t i, std::size_t) {
        const GpuLab::PhiloxBlock draw = GpuLab::philox(seed, 1, i);
        const std::size_t drawn = (std::uint64_t{draw.word[0]} << 32 | draw.word[1]) % size;
        const std::size_t index = bins.size() == size || i == 0 ? i : i == 1 ? size - 1 : drawn;
        bins[i] = {index, sumOfBin(spec, signal, index)};
    });
    return bins;
}

template std::vector<Bin> directBins(const FftSpec&, const float*, std::uint64_t);
template std::vector<Bin> directBins(const FftSpec&, const double*, std::uint64_t);

} // namespace TensorKernels::Driver
