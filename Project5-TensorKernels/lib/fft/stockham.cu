// Stockham's FFT. A step of radix R joins R finished transforms into one that is R times as long,
// and writes it where the next step will look, so no pass reverses bits. Each thread keeps 16
// points in registers, where it takes a step of radix 16 alone, with twiddle factors from a table.
// Shared memory serves only to exchange points between steps: twice for a line of 1024, which
// crosses global memory once. A line too long for a block takes several passes, which are the same
// steps on a larger scale.
#include <bit>

#include <gpulab/detail/launch.cuh>

#include "fft/pass.cuh"
#include "fft/rungs.h"
#include "fft/tuning.cuh"

namespace TensorKernels::detail {
namespace {

// A thread's share of a transform. Member t of a team of n holds points t, t + n, t + 2n ..., which
// is what a step reads, whatever its radix, and also what the last step leaves.
template <class T, unsigned StepBits>
class HeldPoints {
    static constexpr unsigned size = 1U << StepBits;

public:
    // A thread's number has three fields. From the lowest: which of the transforms abreast, which
    // member of that one's team, and which group of such transforms.
    __device__ HeldPoints(const FftPass& pass, const Complex<T>* twiddles)
        : pass_(pass), twiddles_(twiddles), teamBits_(pass.teamBits()),
          member_(lowBits(threadIdx.x >> pass.abreastBits, teamBits_)),
          transform_((globalThread() >> (teamBits_ + pass.abreastBits) << pass.abreastBits) +
                     lowBits(threadIdx.x, pass.abreastBits)),
          site_(pass, transform_) {}

    __device__ void load(const T* from) {
        const auto entries = site_.inputs(pass_, from, member_, teamBits_);
        if (entries.areWhole()) {
            forEachPoint([&](Complex<T>& z, unsigned i) { z = entries.whole(i); });
        } else {
            forEachPoint([&](Complex<T>& z, unsigned i) { z = entries.read(i); });
        }
#pragma unroll
        for (Complex<T>& z : points_) {
            z = z.conjugateIf(pass_.isInverse);
        }
    }

    // The pass's own twiddle factors would fill a table as long as the line. Each is the product
    // of one that all this thread's points share and one from a short table.
    __device__ void twiddleForPass() {
        const Complex<T> ofMember =
            rootOfUnity<T>(site_.phase * member_, pass_.doneBits + pass_.radixBits);
        twiddleFromNextTable(site_.phase, pass_.doneBits);
#pragma unroll
        for (Complex<T>& z : points_) {
            z = z * ofMember;
        }
    }

    // For the step that makes transforms of 2^joinedBits points.
    __device__ void twiddleForStep(unsigned joinedBits) {
        twiddleFromNextTable(lowBits(member_, joinedBits - StepBits), joinedBits - StepBits);
    }

    __device__ void takeButterflies(unsigned radixBits) { butterflies(points_, radixBits); }

    // After a full step on transforms of 2^doneBits points, its results lie that far apart.
    __device__ void exchange(unsigned doneBits) {
        if (doneBits > 0) {
            __syncthreads();
        }
#pragma unroll
        for (unsigned i = 0; i < size; ++i) {
            sharedPoint(i, doneBits + pass_.abreastBits) = points_[i];
        }
        __syncthreads();
#pragma unroll
        for (unsigned i = 0; i < size; ++i) {
            points_[i] = sharedPoint(i, teamBits_ + pass_.abreastBits);
        }
    }

    __device__ void store(T* to) {
        const auto factor = static_cast<T>(pass_.factor);
#pragma unroll
        for (Complex<T>& z : points_) {
            z = {z.re * factor, z.im * (pass_.isInverse ? -factor : factor)};
        }
        const auto entries = site_.outputs(pass_, to, member_, teamBits_);
        if (entries.areWhole()) {
            forEachPoint([&](Complex<T>& z, unsigned i) { entries.whole(i) = z; });
        } else {
            forEachPoint([&](Complex<T>& z, unsigned i) { entries.write(i, z); });
        }
    }

private:
    __device__ static unsigned lowBits(unsigned value, unsigned bits) {
        return value & ((1U << bits) - 1);
    }

    // A transform of fewer points than a thread holds takes the first butterfly's registers.
    template <class Visit>
    __device__ void forEachPoint(Visit visit) {
        const unsigned spareBits = StepBits + teamBits_ - pass_.radixBits;
        if (transform_ < pass_.transforms) {
#pragma unroll
            for (unsigned i = 0; i < size; ++i) {
                if (lowBits(i, spareBits) == 0) {
                    visit(points_[i], i >> spareBits);
                }
            }
        }
    }

    // A table has a row for each of a thread's points, so neighbouring threads read neighbours.
    __device__ void twiddleFromNextTable(std::size_t column, unsigned columnBits) {
#pragma unroll
        for (unsigned i = 1; i < size; ++i) {
            points_[i] = points_[i] * (twiddles_ + column)[i << columnBits];
        }
        twiddles_ += size << columnBits;
    }

    // This thread's point i, when its points lie 2^apartBits apart: the thread's number with i
    // inserted at that bit. The swizzle spreads such strides over the banks.
    __device__ static Complex<T>& sharedPoint(unsigned i, unsigned apartBits) {
        const auto swizzled = [](unsigned place) { return place ^ (place >> StepBits) % size; };
        const unsigned low = lowBits(threadIdx.x, apartBits);
        const unsigned first = (threadIdx.x - low) * size + low;
        return dynamicShared<Complex<T>>()[swizzled(first) ^ swizzled(i << apartBits)];
    }

    const FftPass& pass_;
    const Complex<T>* twiddles_;
    unsigned teamBits_;
    unsigned member_;
    std::size_t transform_;
    TransformSite site_;
    Complex<T> points_[size] = {};
};

template <class T, unsigned StepBits>
__global__ void __launch_bounds__(FftTuning<T>::mostThreads, FftTuning<T>::blocksPerSm)
    stockhamPass(FftPass pass, const T* from, T* to, const Complex<T>* __restrict__ twiddles) {
    HeldPoints<T, StepBits> points(pass, twiddles);
    points.load(from);
    if (pass.doneBits > 0) {
        points.twiddleForPass();
    }
    unsigned doneBits = 0;
    for (; doneBits + StepBits < pass.radixBits; doneBits += StepBits) {
        points.takeButterflies(StepBits);
        points.exchange(doneBits);
        points.twiddleForStep(min(doneBits + 2 * StepBits, pass.radixBits));
    }
    points.takeButterflies(pass.radixBits - doneBits);
    points.store(to);
}

// The twiddle factors of the step that joins transforms of 2^doneBits points into 2^joinedBits.
struct TwiddleTable {
    unsigned doneBits;
    unsigned joinedBits;

    __host__ __device__ std::size_t size() const { return std::size_t{1} << joinedBits; }
};

template <class T>
__global__ void tabulateTwiddles(TwiddleTable table, Complex<T>* twiddles) {
    if (const std::size_t i = globalThread(); i < table.size()) {
        const std::size_t transform = i >> table.doneBits;
        const std::size_t bin = i - (transform << table.doneBits);
        twiddles[i] = rootOfUnity<T>(transform * bin, table.joinedBits);
    }
}

// A pass's tables, one after the other in the order in which it reads them.
template <class T>
GpuLab::DeviceBuffer<Complex<T>> twiddlesFor(const FftPass& pass) {
    const unsigned stepBits = pass.stepBits;
    constexpr unsigned threads = 256;
    std::vector<TwiddleTable> tables;
    if (pass.doneBits > 0) {
        tables.push_back({pass.doneBits, pass.doneBits + stepBits});
    }
    for (unsigned doneBits = stepBits; doneBits < pass.radixBits; doneBits += stepBits) {
        tables.push_back({doneBits, std::min(doneBits + stepBits, pass.radixBits)});
    }
    std::size_t size = 0;
    for (const TwiddleTable& table : tables) {
        size += table.size();
    }
    GpuLab::DeviceBuffer<Complex<T>> twiddles(size);
    Complex<T>* next = twiddles.data();
    for (const TwiddleTable& table : tables) {
        tabulateTwiddles<<<blocksFor(table.size(), threads), threads>>>(table, next);
        GpuLab::checkLaunch("tabulateTwiddles");
        next += table.size();
    }
    return twiddles;
}

// As few passes as the blocks allow, of about equal radix.
template <class T>
std::vector<FftPass> passesAlong(const FftSpec& spec, std::size_t axis) {
    using Tuning = FftTuning<T>;
    const auto bits = static_cast<unsigned>(std::countr_zero(spec.lengths.at(axis)));
    const std::size_t lines = spec.spectrumSize() / 2 / spec.bins(axis);
    const bool takesWholeRows = axis == 2 && bits <= Tuning::blockBits;
    const unsigned count =
        takesWholeRows ? 1 : blocksFor(bits, Tuning::blockBits - Tuning::leastAbreastBits);
    std::vector<FftPass> passes(count);
    for (unsigned i = 0, doneBits = 0; i < count; doneBits += passes[i++].radixBits) {
        const unsigned radixBits = (bits - doneBits) / (count - i);
        const unsigned wantedAbreastBits = takesWholeRows        ? 0
                                           : axis == 2 && i == 0 ? Tuning::turningAbreastBits
                                                                 : Tuning::mostAbreastBits;
        passes[i] = {.lineBits = bits,
                     .radixBits = radixBits,
                     .doneBits = doneBits,
                     .stepBits =
                         radixBits > Tuning::shortBits ? Tuning::stepBits : Tuning::shortStepBits,
                     .abreastBits = std::min(wantedAbreastBits, Tuning::blockBits - radixBits),
                     .stride = spec.stride(axis),
                     .transforms = lines << (bits - radixBits),
                     .isInverse = spec.isInverse};
    }
    if (spec.isReal && axis == 2) {
        passes.front().from = spec.isInverse ? LineForm::Half : LineForm::Real;
        passes.back().to = spec.isInverse ? LineForm::Real : LineForm::Half;
    }
    return passes;
}

template <class T>
class Stockham final : public FftPlan<T> {
    using Tuning = FftTuning<T>;

public:
    explicit Stockham(const FftSpec& spec) : room_(2 * spec.count * spec.points()) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::vector<FftPass> more = passesAlong<T>(spec, axis);
            passes_.insert(spec.isInverse ? passes_.end() : passes_.begin(), more.begin(),
                           more.end());
        }
        passes_.back().factor = spec.factor();
        for (const FftPass& pass : passes_) {
            twiddles_.push_back(twiddlesFor<T>(pass));
        }
        allowSharedBytes(stockhamPass<T, Tuning::stepBits>, sizeof(Complex<T>)
                                                                << Tuning::blockBits);
        GpuLab::synchronize();
    }

    // A pass that can work in place does, since what it reads may still be in the L2 cache.
    void run(const T* from, T* to, GpuLab::Stream stream) const override {
        const DeviceScratch<T> odd(movesAfter(0) > 0 ? room_ : 0, stream);
        const DeviceScratch<T> even(movesAfter(0) > 1 ? room_ : 0, stream);
        for (std::size_t i = 0; i < passes_.size(); ++i) {
            const auto moves = movesAfter(i);
            T* const next = moves == 0 ? to : moves % 2 == 1 ? odd.data() : even.data();
            launch(i, from, next, stream);
            from = next;
        }
    }

private:
    // How many later passes write to another array than they read.
    std::ptrdiff_t movesAfter(std::size_t i) const {
        return std::count_if(passes_.begin() + i + 1, passes_.end(),
                             [](const FftPass& pass) { return !pass.worksInPlace(); });
    }

    void launch(std::size_t i, const T* from, T* to, GpuLab::Stream stream) const {
        const FftPass& pass = passes_[i];
        const unsigned teamBits = pass.teamBits();
        const unsigned threads =
            std::max(1U << (teamBits + pass.abreastBits), Tuning::leastThreads);
        const std::size_t bytes = teamBits > 0 ? threads * sizeof(Complex<T>) << pass.stepBits : 0;
        const auto kernel = pass.stepBits == Tuning::stepBits
                                ? stockhamPass<T, Tuning::stepBits>
                                : stockhamPass<T, Tuning::shortStepBits>;
        kernel<<<blocksFor(pass.transforms, threads >> teamBits), threads, bytes, stream>>>(
            pass, from, to, twiddles_[i].data());
        GpuLab::checkLaunch("stockhamPass");
    }

    std::size_t room_;
    std::vector<FftPass> passes_;
    std::vector<GpuLab::DeviceBuffer<Complex<T>>> twiddles_;
};

} // namespace

template <class T>
OwnedPlan<T> planStockham(const FftSpec& spec) {
    return std::make_unique<Stockham<T>>(spec);
}

template OwnedPlan<float> planStockham(const FftSpec&);
template OwnedPlan<double> planStockham(const FftSpec&);

} // namespace TensorKernels::detail
