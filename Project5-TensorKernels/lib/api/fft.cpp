// The calls of fft.h, with the choice of a rung and the plans that are kept.
#include <cmath>
#include <list>

#include "core/call.h"
#include "core/locks.h"
#include "fft/rungs.h"

namespace TensorKernels::detail {
namespace {

template <class T>
OwnedPlan<T> bestPlan(const FftSpec& spec, bool onGpu) {
    if (onGpu) {
        OwnedPlan<T> plan;
        GPULAB_ON_GPU(plan = planCufft<T>(spec));
        return plan;
    }
    // What fits the cache whole needs no gathering.
    if (const std::size_t bytes = spec.spectrumSize() * sizeof(T); bytes <= 1 << 18) {
        return planFftw<T>(spec, bytes <= 1 << 16 ? 1 : threadCount(), Planning::Estimate);
    }
    // A few long lines would neither fit the cache nor keep every thread busy.
    const std::size_t longest = std::ranges::max(spec.lengths);
    const bool isLong =
        longest >= 1 << 15 && spec.count * spec.points() / longest < 4 * threadCount();
    return isLong ? planFftw<T>(spec, threadCount(), Planning::Estimate)
                  : planGatheredLines<T>(spec);
}

template <class T>
std::shared_ptr<const FftPlan<T>> keptPlan(const FftSpec& spec, bool onGpu) {
    struct Kept {
        FftSpec spec;
        int gpu;
        std::shared_ptr<const FftPlan<T>> plan;
    };
    constexpr std::size_t mostKept = 16;
    static auto& kept = *new std::list<Kept>; // Never destroyed: CUDA may shut down first.

    const int gpu = onGpu ? currentDevice() : -1;
    const std::scoped_lock lock(locks().keptPlans);
    const auto found = std::ranges::find_if(
        kept, [&](const Kept& each) { return each.spec == spec && each.gpu == gpu; });
    if (found != kept.end()) {
        kept.splice(kept.begin(), kept, found);
    } else {
        kept.push_front({spec, gpu, bestPlan<T>(spec, onGpu)});
        kept.resize(std::min(kept.size(), mostKept));
    }
    return kept.front().plan;
}

} // namespace

FftSpec specOf(const FftShape& shape, bool isReal, bool isInverse) {
    FftSpec spec{.count = shape.count, .isReal = isReal, .isInverse = isInverse};
    std::copy_backward(shape.lengths.begin(), shape.lengths.end(), spec.lengths.end());
    return spec;
}

template <class From, class To>
GpuLab::Device fftCall(std::span<const From> from, const FftShape& shape, bool isInverse,
                       std::span<To> to, Target target) {
    using T = typename RealOf<From>::Type;
    TensorCall call(isInverse ? "TensorKernels::inverseFft" : "TensorKernels::fft", target);
    if (shape.lengths.empty() || shape.lengths.size() > 3) {
        call.refuse("a transform has 1 to 3 axes, not " + std::to_string(shape.lengths.size()));
    }
    if (productOf(shape.lengths) == 0) {
        call.refuse("the signal is " + describeSizes(shape.lengths) + ", and no length may be 0");
    }
    const FftSpec spec = specOf(shape, !std::same_as<From, To>, isInverse);
    const Sizes signal = batchOf(shape.count, shape.lengths);
    Sizes spectrum = signal;
    spectrum.back() = spec.bins(2);
    const char* const inputName = isInverse ? "spectrum" : "signal";
    const From* input = nullptr;
    To* output = nullptr;
    call.add(inputName, from, isInverse ? spectrum : signal, input);
    call.add(isInverse ? "signal" : "spectrum", to, isInverse ? signal : spectrum, output);

    const auto bytes = static_cast<double>(spec.signalSize() * sizeof(T));
    const double steps = std::log2(spec.points());
    const Cost cost{.cpuMs = bytes * steps / 25e6,
                    .flops = 2.5 * static_cast<double>(spec.signalSize()) * steps,
                    .isOfDoubles = std::same_as<T, double>,
                    .memoryBytes = 6 * bytes};
    const GpuLab::Device device = call.compute(cost, [&](Place place) {
        keptPlan<T>(spec, place.onGpu)
            ->run(reinterpret_cast<const T*>(input), reinterpret_cast<T*>(output), place.stream);
    });
    // Every part of the input is a term of its transform's first output, unless that is real.
    bool isFinite = true;
    for (std::size_t i = 0; !target.isResident && i < to.size(); i += to.size() / shape.count) {
        isFinite = isFinite && std::isfinite(std::real(to[i])) && std::isfinite(std::imag(to[i]));
    }
    if (!isFinite || (!target.isResident && std::same_as<To, T>)) {
        call.requireFinite(inputName, reinterpret_cast<const T*>(from.data()),
                           isInverse ? spectrum : signal, {}, std::same_as<From, T> ? 1 : 2);
    }
    if (!isFinite) {
        call.refuse("the sums overflow; scale the input down");
    }
    return device;
}

#define INSTANTIATE_FFT(From, To)                                                                  \
    template GpuLab::Device fftCall(std::span<const From>, const FftShape&, bool, std::span<To>,   \
                                    Target)
INSTANTIATE_FFT(std::complex<float>, std::complex<float>);
INSTANTIATE_FFT(std::complex<float>, float);
INSTANTIATE_FFT(float, std::complex<float>);
INSTANTIATE_FFT(std::complex<double>, std::complex<double>);
INSTANTIATE_FFT(std::complex<double>, double);
INSTANTIATE_FFT(double, std::complex<double>);

} // namespace TensorKernels::detail
