#include <bit>
#include <numeric>

#include <gpulab/timer.h>

#include "driver/direct_transform.h"
#include "driver/kernel_problem.h"
#include "driver/ladders.h"
#include "driver/residuals.h"

namespace TensorKernels::Driver {
namespace {

using namespace detail;
using namespace GpuLab::Harness;

template <class T>
void libraryFft(const FftSpec& spec, const T* from, T* to, Target target) {
    using Pair = std::complex<T>;
    const FftShape shape{spec.axes(), spec.count};
    const std::span fromPairs(reinterpret_cast<const Pair*>(from), spec.inputSize() / 2);
    const std::span toPairs(reinterpret_cast<Pair*>(to), spec.outputSize() / 2);
    if (!spec.isReal) {
        fftCall(fromPairs, shape, spec.isInverse, toPairs, target);
    } else if (spec.isInverse) {
        fftCall(fromPairs, shape, true, std::span(to, spec.outputSize()), target);
    } else {
        fftCall(std::span(from, spec.inputSize()), shape, false, toPairs, target);
    }
}

template <class T>
struct FftRung {
    RungInfo info;
    OwnedPlan<T> (*plan)(const FftSpec&, Planning) = nullptr; ///< The library keeps its own.
    bool needsPowersOfTwo = false;
};

template <class T, bool IsThreaded>
OwnedPlan<T> fftwRung(const FftSpec& spec, Planning planning) {
    return planFftw<T>(spec, IsThreaded ? threadCount() : 1, planning);
}

template <class T, OwnedPlan<T> (*Plan)(const FftSpec&)>
OwnedPlan<T> withoutTrials(const FftSpec& spec, Planning) {
    return Plan(spec);
}

template <class T>
const std::vector<FftRung<T>>& fftRungs() {
    constexpr Processor gpu = Processor::Gpu;
    static const std::vector<FftRung<T>> rungs{
        {{"threaded FFTW"}, fftwRung<T, true>},
        {{"serial FFTW"}, fftwRung<T, false>},
        {{"CPU library"}},
        {{"Stockham", gpu}, GPULAB_IF_CUDA((&withoutTrials<T, planStockham<T>>)), true},
        {{"cuFFT", gpu}, GPULAB_IF_CUDA((&withoutTrials<T, planCufft<T>>))},
        {{"library", gpu}},
        {submittedRung("Fft", Processor::Cpu), nullptr, true},
        {submittedRung("Fft", gpu), nullptr, true}};
    return rungs;
}

// A forward transform must match the direct one, and the library's inverse must lead back from it
// to the signal. An inverse must do that from a spectrum that was checked in the same way.
template <class T>
class FftProblem final : public KernelProblem<T> {
public:
    FftProblem(const FftSpec& spec, std::uint64_t seed, bool isTimed)
        : KernelProblem<T>(describeSizes(batchOf(spec.count, spec.axes())) +
                               (spec.isReal ? " real" : " complex"),
                           {spec.count, spec.lengths[0], spec.lengths[1], spec.lengths[2], 2}),
          spec_(spec), planning_(isTimed ? Planning::Measure : Planning::Estimate),
          signal_(randomValues<T>(spec.signalSize(), seed)),
          bins_(directBins(spec, signal_.data(), seed)) {
        GpuLab::HostBuffer<T> given(spec.inputSize());
        if (spec.isInverse) {
            libraryFft(reversed(), signal_.data(), given.data(), GpuLab::Device::Cpu);
        } else {
            std::ranges::copy(signal_.span(), given.data());
        }
        this->addInput(std::move(given));
        this->addOutput(spec.outputSize());
    }

    bool suits(std::size_t rung) const override {
        const FftRung<T>& row = fftRungs<T>()[rung];
        const bool isPlain = std::same_as<T, double> && !spec_.isReal && !spec_.isInverse;
        return (!row.needsPowersOfTwo || std::has_single_bit(spec_.points())) &&
               (!row.info.isSubmitted() || isPlain);
    }

    std::optional<double> plan(std::size_t rung) override {
        plan_.reset();
        if (fftRungs<T>()[rung].plan == nullptr) {
            return std::nullopt;
        }
        const GpuLab::CpuTimer timer;
        plan_ = fftRungs<T>()[rung].plan(spec_, planning_);
        return timer.elapsedMs();
    }

    void run(std::size_t rung, unsigned) override {
        const Processor processor = fftRungs<T>()[rung].info.processor;
        const T* const from = this->input(0, processor);
        T* const to = this->output(0, processor);
        if constexpr (std::same_as<T, double>) {
            if (fftRungs<T>()[rung].info.isSubmitted()) {
                callSubmitted<decltype(Submission::cpuFft)>(static_cast<int>(spec_.lengths[1]),
                                                            static_cast<int>(spec_.lengths[2]), to,
                                                            from);
                return;
            }
        }
        plan_ ? plan_->run(from, to, nullptr)
              : libraryFft(spec_, from, to, targetOf({processor == Processor::Gpu}));
    }

private:
    FftSpec reversed() const {
        return {spec_.lengths, spec_.count, spec_.isReal, !spec_.isInverse};
    }

    double flops() const override {
        return 2.5 * static_cast<double>(spec_.signalSize()) * std::log2(spec_.points());
    }

    bool runsOnOurThreads() const override { return true; }

    // The error grows with the steps. The signal's entries are below 1, and a bin is near the root
    // of their number.
    Verdict judge(Processor) override {
        const double unit = epsilonOf<T> * (1 + std::log2(spec_.points()));
        const T* const result = this->output(0, Processor::Cpu);
        const T* const spectrum = spec_.isInverse ? this->input(0, Processor::Cpu) : result;
        for (const auto& [index, value] : bins_) {
            const double error = std::abs(
                std::complex<double>(spectrum[2 * index], spectrum[2 * index + 1]) - value);
            if (Verdict verdict = judgeResidual(fmt::format("the error in bin {}", index).c_str(),
                                                error, unit * std::sqrt(spec_.points()));
                !verdict.passed()) {
                return verdict;
            }
        }
        if (!spec_.isInverse && largestExponent(result, spec_.outputSize(), {}) == notFinite) {
            return Verdict::wrong("the spectrum holds a NaN or an infinity");
        }
        if (!spec_.isInverse) {
            back_.resize(signal_.size());
            libraryFft(reversed(), result, back_.data(), GpuLab::Device::Cpu);
        }
        return judgeResidual("the round trip's largest error",
                             largestError(spec_.isInverse ? result : back_.data()), unit);
    }

    double largestError(const T* found) const {
        const Chunks chunks{signal_.size(), 1 << 16};
        std::vector<double> largest(chunks.count());
        parallelFor(chunks.count(), [&](std::size_t chunk, std::size_t) {
            double most = 0;
            for (std::size_t i = chunks.begin(chunk); i < chunks.end(chunk); ++i) {
                most = worseOf(most, std::abs(found[i] - signal_.data()[i]));
            }
            largest[chunk] = most;
        });
        return std::accumulate(largest.begin(), largest.end(), 0.0, worseOf);
    }

    FftSpec spec_;
    Planning planning_;
    GpuLab::HostBuffer<T> signal_;
    std::vector<Bin> bins_;
    std::vector<T> back_;
    OwnedPlan<T> plan_;
};

template <class T>
Case transformCase(const char* name, const FftSpec& spec) {
    return fixedCase(name, spec.lengths[2],
                     [spec](std::uint64_t seed) { return fftProblem<T>(spec, seed); });
}

Ladder fftLadder(std::size_t axes, bool isDriven) {
    Ladder ladder = ladderOf(fmt::format("fft_{}d", axes), fmt::format("{}-D FFT TESTS", axes),
                             fftRungs<double>());
    std::erase_if(ladder.rungs,
                  [=](const RungInfo& rung) { return rung.isSubmitted() && axes != 2; });
    const auto specFor = [axes](std::size_t n, bool isInverse) {
        return specOf({Sizes(axes, n)}, false, isInverse);
    };
    // One line would leave a GPU nearly idle, so the benchmark takes a batch.
    ladder.makeProblem = [=](std::size_t n, std::uint64_t seed) {
        FftSpec spec = specFor(n, false);
        spec.count = axes == 1 && n > 0 ? std::max<std::size_t>((1 << 22) / n, 1) : 1;
        return fftProblem<double>(spec, seed, true);
    };
    ladder.isLeftOutOfDriver = !isDriven;
    ladder.cases = [=](std::size_t size) {
        return std::vector<Case>{
            {"forward", size,
             [=](std::size_t n, std::uint64_t seed) {
                 return fftProblem<double>(specFor(n, false), seed, true);
             }},
            {"inverse", size,
             [=](std::size_t n, std::uint64_t seed) {
                 return fftProblem<double>(specFor(n, true), seed);
             },
             true},
            transformCase<double>("8 x 64", {{1, 8, 64}}),
            transformCase<float>("1-D batch, float32", {{1, 1, 4096}, 7}),
            transformCase<double>("3-D real", {{8, 16, 32}, 1, true}),
            transformCase<float>("3-D real inverse, float32", {{8, 16, 32}, 2, true, true}),
            transformCase<double>("prime lengths, real inverse", {{1, 37, 101}, 1, true, true})};
    };
    ladder.driverSize = axes == 1 ? 1 << 14 : axes == 2 ? 512 : 64;
    ladder.emulatedSize = axes == 1 ? 1 << 14 : axes == 2 ? 128 : 32;
    ladder.benchSizes = axes == 1   ? powersOfTwo(6, 14, 4)
                        : axes == 2 ? powersOfTwo(7, 11, 2)
                                    : powersOfTwo(5, 7, 1);
    if (axes == 1) {
        ladder.headlines = {{"fft-own", 1024, "Stockham", {{"cuFFT", "cufft"}}}};
    } else if (axes == 3) {
        ladder.headlines = {{"fft-own-3d", 128, "Stockham", {{"cuFFT", "cufft"}}}};
    }
    ladder.unit = "entries along each axis";
    return ladder;
}

} // namespace

template <class T>
OwnedProblem fftProblem(const FftSpec& spec, std::uint64_t seed, bool isTimed) {
    return std::make_unique<FftProblem<T>>(spec, seed, isTimed);
}

template OwnedProblem fftProblem<float>(const FftSpec&, std::uint64_t, bool);
template OwnedProblem fftProblem<double>(const FftSpec&, std::uint64_t, bool);

Ladders fftLadders(std::size_t drivenAxes) {
    return {fftLadder(1, drivenAxes == 1), fftLadder(2, drivenAxes == 2),
            fftLadder(3, drivenAxes == 3)};
}

} // namespace TensorKernels::Driver
