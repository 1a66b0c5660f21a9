// FFTW, given the whole transform. It splits each length into small ones that it has straight-line
// vector code for.
#include "core/passes.h"
#include "fft/fftw_plan.h"

namespace TensorKernels::detail {
namespace {

template <class T>
class WholeFftw final : public FftPlan<T> {
public:
    WholeFftw(const FftSpec& spec, std::size_t threads, Planning planning)
        : spec_(spec), plan_(spec, threads, planning) {}

    void run(const T* from, T* to, GpuLab::Stream) const override {
        const bool needsCopy = (spec_.isReal && spec_.isInverse) || !plan_.isAligned(from);
        GpuLab::HostBuffer<T> input(needsCopy ? spec_.inputSize() : 0);
        GpuLab::HostBuffer<T> output(plan_.isAligned(to) ? 0 : spec_.outputSize());
        T* const sums = output.size() > 0 ? output.data() : to;
        scaleValues<T>(from, input.size(), input.data(), 1, {});
        plan_.execute(needsCopy ? input.data() : const_cast<T*>(from), sums);
        if (sums != to || spec_.isInverse) {
            scaleValues(sums, spec_.outputSize(), to, static_cast<T>(spec_.factor()), {});
        }
    }

private:
    FftSpec spec_;
    FftwPlan<T> plan_;
};

} // namespace

template <class T>
OwnedPlan<T> planFftw(const FftSpec& spec, std::size_t threads, Planning planning) {
    return std::make_unique<WholeFftw<T>>(spec, threads, planning);
}

template OwnedPlan<float> planFftw(const FftSpec&, std::size_t, Planning);
template OwnedPlan<double> planFftw(const FftSpec&, std::size_t, Planning);

} // namespace TensorKernels::detail
