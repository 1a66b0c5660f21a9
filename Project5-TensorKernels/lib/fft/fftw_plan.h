// One of FFTW's own plans.
#pragma once

#include "fft/rungs.h"

namespace TensorKernels::detail {

template <class T>
class FftwPlan {
public:
    /// `gap` complex numbers may lie unused after each transform of a complex batch.
    FftwPlan(const FftSpec& spec, std::size_t threads, Planning planning, std::size_t gap = 0);
    FftwPlan(const FftwPlan&) = delete;
    FftwPlan& operator=(const FftwPlan&) = delete;
    ~FftwPlan();

    /// Whether execute() can take an array at this address. It can any HostBuffer.
    static bool isAligned(const T* values);

    /// The plain sums, without an inverse's factor. An inverse real transform destroys `from`.
    void execute(T* from, T* to) const;

private:
    FftSpec spec_;
    void* plan_ = nullptr;
};

/// Its version, and the vector instructions that it was built with.
const char* describeFftw();

} // namespace TensorKernels::detail
