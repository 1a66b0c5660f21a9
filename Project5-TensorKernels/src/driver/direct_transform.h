// Some bins of a spectrum, by the definition of the transform.
#pragma once

#include <complex>
#include <vector>

#include "fft/rungs.h"

namespace TensorKernels::Driver {

struct Bin {
    std::size_t index; ///< Among the complex numbers of all the spectra.
    std::complex<double> value;
};

/// Every bin of a small transform. Of a large one, the first, the last and 14 drawn at random.
template <class T>
std::vector<Bin> directBins(const detail::FftSpec& spec, const T* signal, std::uint64_t seed);

} // namespace TensorKernels::Driver
