// Missing entries, for `cp` and `tucker`: the NaNs, and those that --mask or --observed marks.
#pragma once

#include "commands/tensor_command.h"

namespace TensorKernels::Driver {

class GapFlags {
public:
    void declare(GpuLab::Harness::Arguments& arguments);
    /// Throws InputError if both are given.
    Method::Needs check() const;

    /// Makes NaN of the marked entries, and returns the number of all that are missing.
    template <class T>
    std::size_t apply(std::vector<T>& x, const Shape& shape,
                      const GpuLab::Harness::Options& options) const;

private:
    std::string mask_;
    std::string observed_;
};

void reportGaps(std::size_t missing, const Shape& shape, Found& summary);

} // namespace TensorKernels::Driver
