#include "fft/fftw_plan.h"

#include <fftw3.h>

#include "core/locks.h"

/// FFTW's function of that name for the type T.
#define FFTW_CALL(name) forType<T>(fftwf_##name, fftw_##name)

namespace TensorKernels::detail {
namespace {

template <class T>
using RawPlan = std::conditional_t<std::same_as<T, float>, fftwf_plan, fftw_plan>;

template <class T>
auto asComplex(T* values) {
    return reinterpret_cast<T(*)[2]>(values);
}

void runJobs(void* (*work)(char*), char* jobs, std::size_t jobBytes, int count, void*) {
    parallelFor(count, [&](std::size_t job, std::size_t) { work(jobs + job * jobBytes); });
}

// The program may plan transforms of its own, so FFTW must lock its planner from before any thread
// starts. Its loops run on our threads, which also work after fork().
[[maybe_unused]] const bool isFftwReady = [] {
    fftw_init_threads();
    fftwf_init_threads();
    fftw_make_planner_thread_safe();
    fftwf_make_planner_thread_safe();
    fftw_threads_set_callback(runJobs, nullptr);
    fftwf_threads_set_callback(runJobs, nullptr);
    return true;
}();

// The batch, and then each axis.
std::vector<fftw_iodim64> dimensionsOf(const FftSpec& spec) {
    std::vector<std::size_t> lengths = spec.axes();
    lengths.insert(lengths.begin(), spec.count);
    std::vector<fftw_iodim64> dimensions(lengths.size());
    std::ptrdiff_t inSignal = 1;
    std::ptrdiff_t inSpectrum = 1;
    for (std::size_t axis = lengths.size(); axis-- > 0;) {
        const auto length = static_cast<std::ptrdiff_t>(lengths[axis]);
        dimensions[axis] = {length, spec.isInverse ? inSpectrum : inSignal,
                            spec.isInverse ? inSignal : inSpectrum};
        inSignal *= length;
        inSpectrum *=
            axis + 1 == lengths.size() ? static_cast<std::ptrdiff_t>(spec.bins(2)) : length;
    }
    return dimensions;
}

} // namespace

template <class T>
FftwPlan<T>::FftwPlan(const FftSpec& spec, std::size_t threads, Planning planning, std::size_t gap)
    : spec_(spec) {
    std::vector<fftw_iodim64> dimensions = dimensionsOf(spec);
    dimensions[0].is += static_cast<std::ptrdiff_t>(gap);
    dimensions[0].os += static_cast<std::ptrdiff_t>(gap);
    const fftw_iodim64* const batch = dimensions.data();
    const auto rank = static_cast<int>(dimensions.size() - 1);
    const unsigned flags = planning == Planning::Measure ? FFTW_MEASURE : FFTW_ESTIMATE;
    GpuLab::HostBuffer<T> from(spec.inputSize() + 2 * gap * spec.count);
    GpuLab::HostBuffer<T> to(spec.outputSize() + 2 * gap * spec.count);

    // The number of threads is a setting of the planner, which holds from one call to the next.
    const std::scoped_lock lock(locks().fftwPlanner);
    const int threadsBefore = FFTW_CALL(planner_nthreads)();
    FFTW_CALL(plan_with_nthreads)(static_cast<int>(threads));
    if (!spec.isReal) {
        plan_ = FFTW_CALL(plan_guru64_dft)(rank, batch + 1, 1, batch, asComplex(from.data()),
                                           asComplex(to.data()),
                                           spec.isInverse ? FFTW_BACKWARD : FFTW_FORWARD, flags);
    } else if (spec.isInverse) {
        plan_ = FFTW_CALL(plan_guru64_dft_c2r)(rank, batch + 1, 1, batch, asComplex(from.data()),
                                               to.data(), flags);
    } else {
        plan_ = FFTW_CALL(plan_guru64_dft_r2c)(rank, batch + 1, 1, batch, from.data(),
                                               asComplex(to.data()), flags);
    }
    FFTW_CALL(plan_with_nthreads)(threadsBefore);
    if (planning == Planning::Measure) {
        FFTW_CALL(forget_wisdom)(); // Or later plans would depend on this one's timings.
    }
    if (plan_ == nullptr) {
        throw GpuLab::Error("FFTW found no plan for the transform");
    }
}

template <class T>
FftwPlan<T>::~FftwPlan() {
    // FFTW takes a lock of its own here, which a fork() must not find held either.
    const std::scoped_lock lock(locks().fftwPlanner);
    FFTW_CALL(destroy_plan)(static_cast<RawPlan<T>>(plan_));
}

template <class T>
bool FftwPlan<T>::isAligned(const T* values) {
    return FFTW_CALL(alignment_of)(const_cast<T*>(values)) == 0;
}

template <class T>
void FftwPlan<T>::execute(T* from, T* to) const {
    const auto plan = static_cast<RawPlan<T>>(plan_);
    if (!spec_.isReal) {
        FFTW_CALL(execute_dft)(plan, asComplex(from), asComplex(to));
    } else if (spec_.isInverse) {
        FFTW_CALL(execute_dft_c2r)(plan, asComplex(from), to);
    } else {
        FFTW_CALL(execute_dft_r2c)(plan, from, asComplex(to));
    }
}

const char* describeFftw() {
#ifdef _WIN32
    return "FFTW 3"; // vcpkg's header does not import the DLL's data.
#else
    return fftw_version;
#endif
}

template class FftwPlan<float>;
template class FftwPlan<double>;

} // namespace TensorKernels::detail
