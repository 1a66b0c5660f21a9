// Stockham's FFT. A step of radix R joins R finished transforms into one that is R times as long,
// and writes it where the next step will look, so no pass reverses bits. A block holds 2048 points
// in shared memory and takes steps of radix 8 there, so a line up to that long crosses global
// memory once. A longer line takes the same steps on a larger scale, with each block's whole
// transform as one butterfly.
#include <bit>

#include <gpulab/detail/launch.cuh>

#include "fft/butterfly.cuh"
#include "fft/rungs.h"

namespace TensorKernels::detail {
namespace {

constexpr unsigned blockBits = 11;
constexpr unsigned blockPoints = 1U << blockBits;
constexpr unsigned pointsPerThread = 8;
constexpr unsigned fftThreads = blockPoints / pointsPerThread;

// How an array holds its lines. Half is the spectrum of a real line, without its mirror image.
enum class Form { Complex, Real, Half };

// One large step along one axis. The lengths are given as powers of two.
struct Pass {
    unsigned lengthBits;
    unsigned radixBits;
    unsigned doneBits;  // The length of the finished transforms.
    std::size_t stride; // Between the entries of a line.
    std::size_t butterflies;
    bool isInverse; // That is the transform of the conjugate, conjugated.
    Form from = Form::Complex;
    Form to = Form::Complex;
    double factor = 1;
};

// Butterfly `index` of line `inner` of the `stride` lines that start in slice `outer`.
struct Site {
    std::size_t outer;
    std::size_t index;
    std::size_t inner;

    __device__ Site(const Pass& pass, std::size_t number) {
        const std::size_t rest = pass.stride == 1 ? number : number / pass.stride;
        inner = number - rest * pass.stride;
        outer = rest >> (pass.lengthBits - pass.radixBits);
        index = rest - (outer << (pass.lengthBits - pass.radixBits));
    }

    __device__ std::size_t offset(const Pass& pass, Form form, std::size_t entry) const {
        const std::size_t length = std::size_t{1} << pass.lengthBits;
        return (outer * (form == Form::Half ? length / 2 + 1 : length) + entry) * pass.stride +
               inner;
    }
};

template <class T>
__device__ Complex<T> readInput(const Pass& pass, const T* from, Site site, unsigned point) {
    const std::size_t length = std::size_t{1} << pass.lengthBits;
    const std::size_t entry =
        site.index + (std::size_t{point} << (pass.lengthBits - pass.radixBits));
    const bool isMirrored = pass.from == Form::Half && entry > length / 2;
    const std::size_t at = site.offset(pass, pass.from, isMirrored ? length - entry : entry);
    const Complex<T> z =
        pass.from == Form::Real
            ? Complex<T>{from[at], 0}
            : Complex<T>{from[2 * at], from[2 * at + 1]}.conjugateIf(pass.isInverse != isMirrored);
    const std::size_t phase = site.index & ((std::size_t{1} << pass.doneBits) - 1);
    return pass.doneBits == 0 ? z
                              : z * rootOfUnity<T>(phase * point, pass.doneBits + pass.radixBits);
}

template <class T>
__device__ void writeOutput(const Pass& pass, T* to, Site site, unsigned point, Complex<T> z) {
    const std::size_t phase = site.index & ((std::size_t{1} << pass.doneBits) - 1);
    const std::size_t entry =
        ((site.index - phase) << pass.radixBits) + phase + (std::size_t{point} << pass.doneBits);
    const std::size_t at = site.offset(pass, pass.to, entry);
    z = z.conjugateIf(pass.isInverse) * static_cast<T>(pass.factor);
    if (pass.to == Form::Real) {
        to[at] = z.re;
    } else if (pass.to == Form::Complex || 2 * entry <= std::size_t{1} << pass.lengthBits) {
        to[2 * at] = z.re;
        to[2 * at + 1] = z.im;
    }
}

// The block's transforms in shared memory. A gap after every 8 points keeps the banks apart.
__host__ __device__ unsigned pitchFor(unsigned bits) {
    return ((9U << bits) / 8) | 1;
}

template <class T>
__device__ Complex<T>& shared(unsigned bits, unsigned transform, unsigned point) {
    return dynamicShared<Complex<T>>()[transform * pitchFor(bits) + point + point / 8];
}

// Calls visit(transform, point) for this thread's share, with neighbouring threads on whichever of
// the two is neighbours in global memory.
template <class Visit>
__device__ void forOwnPoints(unsigned bits, bool arePointsNeighbours, Visit visit) {
    const unsigned lowBits = arePointsNeighbours ? bits : blockBits - bits;
#pragma unroll
    for (unsigned i = 0; i < pointsPerThread; ++i) {
        const unsigned high = (i * fftThreads + threadIdx.x) >> lowBits;
        const unsigned low = (i * fftThreads + threadIdx.x) & ((1U << lowBits) - 1);
        visit(arePointsNeighbours ? high : low, arePointsNeighbours ? low : high);
    }
}

template <class T, unsigned RadixBits>
__device__ void stepInBlock(unsigned bits, unsigned doneBits, const Complex<T>* roots) {
    constexpr int radix = 1 << RadixBits;
    constexpr int butterflies = pointsPerThread / radix;
    const unsigned apart = 1U << (bits - RadixBits);
    const unsigned done = 1U << doneBits;
    Complex<T> points[butterflies][radix];
#pragma unroll
    for (int b = 0; b < butterflies; ++b) {
        const unsigned number = b * fftThreads + threadIdx.x;
        const unsigned index = number & (apart - 1);
        const unsigned angle = (index & (done - 1)) << (blockBits - doneBits - RadixBits);
#pragma unroll
        for (int r = 0; r < radix; ++r) {
            const Complex<T> z = shared<T>(bits, number >> (bits - RadixBits), index + r * apart);
            points[b][r] = r == 0 || doneBits == 0 ? z : z * roots[r * angle];
        }
        butterfly(points[b]);
    }
    __syncthreads();
#pragma unroll
    for (int b = 0; b < butterflies; ++b) {
        const unsigned number = b * fftThreads + threadIdx.x;
        const unsigned index = number & (apart - 1);
        const unsigned phase = index & (done - 1);
#pragma unroll
        for (int r = 0; r < radix; ++r) {
            shared<T>(bits, number >> (bits - RadixBits),
                      (index - phase) * radix + phase + r * done) = points[b][r];
        }
    }
    __syncthreads();
}

template <class T>
__global__ void __launch_bounds__(fftThreads, 3)
    stockhamPass(Pass pass, const T* __restrict__ from, T* __restrict__ to,
                 const Complex<T>* roots) {
    const unsigned bits = pass.radixBits;
    const std::size_t first = std::size_t{blockIdx.x} << (blockBits - bits);
    forOwnPoints(bits, pass.stride == 1 && bits == pass.lengthBits,
                 [&](unsigned transform, unsigned point) {
                     shared<T>(bits, transform, point) =
                         first + transform < pass.butterflies
                             ? readInput(pass, from, Site(pass, first + transform), point)
                             : Complex<T>{};
                 });
    __syncthreads();

    unsigned doneBits = 0;
    for (; doneBits + 3 <= bits; doneBits += 3) {
        stepInBlock<T, 3>(bits, doneBits, roots);
    }
    if (bits - doneBits == 2) {
        stepInBlock<T, 2>(bits, doneBits, roots);
    } else if (bits - doneBits == 1) {
        stepInBlock<T, 1>(bits, doneBits, roots);
    }

    forOwnPoints(bits, pass.stride == 1 && pass.doneBits == 0,
                 [&](unsigned transform, unsigned point) {
                     if (first + transform < pass.butterflies) {
                         writeOutput(pass, to, Site(pass, first + transform), point,
                                     shared<T>(bits, transform, point));
                     }
                 });
}

template <class T>
__global__ void tabulateRoots(Complex<T>* roots) {
    roots[globalThread()] = rootOfUnity<T>(globalThread(), blockBits);
}

// Unless a block holds whole rows, it takes at least 4 transforms, to use all that it loads.
std::vector<Pass> passesAlong(const FftSpec& spec, std::size_t axis) {
    const auto bits = static_cast<unsigned>(std::countr_zero(spec.lengths.at(axis)));
    const std::size_t lines = spec.spectrumSize() / 2 / spec.bins(axis);
    const unsigned count = axis == 2 && bits <= blockBits ? 1 : blocksFor(bits, blockBits - 2);
    std::vector<Pass> passes(count);
    for (unsigned i = 0, doneBits = 0; i < count; doneBits += passes[i++].radixBits) {
        const unsigned radixBits = (bits - doneBits) / (count - i);
        passes[i] = {
            bits,          radixBits, doneBits, spec.stride(axis), lines << (bits - radixBits),
            spec.isInverse};
    }
    if (spec.isReal && axis == 2) {
        passes.front().from = spec.isInverse ? Form::Half : Form::Real;
        passes.back().to = spec.isInverse ? Form::Real : Form::Half;
    }
    return passes;
}

template <class T>
class Stockham final : public FftPlan<T> {
public:
    explicit Stockham(const FftSpec& spec) : room_(2 * spec.count * spec.points()) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::vector<Pass> more = passesAlong(spec, axis);
            passes_.insert(spec.isInverse ? passes_.end() : passes_.begin(), more.begin(),
                           more.end());
        }
        passes_.back().factor = spec.factor();
        tabulateRoots<<<blockPoints / fftThreads, fftThreads>>>(roots_.data());
        GpuLab::checkLaunch("tabulateRoots");
        GpuLab::synchronize();
    }

    void run(const T* from, T* to, GpuLab::Stream stream) const override {
        const DeviceScratch<T> even(passes_.size() > 1 ? room_ : 0, stream);
        const DeviceScratch<T> odd(passes_.size() > 2 ? room_ : 0, stream);
        for (std::size_t i = 0; i < passes_.size(); ++i) {
            const Pass& pass = passes_[i];
            T* const next = i + 1 == passes_.size() ? to : i % 2 == 0 ? even.data() : odd.data();
            const unsigned transforms = blockPoints >> pass.radixBits;
            const std::size_t bytes = transforms * pitchFor(pass.radixBits) * sizeof(Complex<T>);
            stockhamPass<<<blocksFor(pass.butterflies, transforms), fftThreads, bytes, stream>>>(
                pass, from, next, roots_.data());
            GpuLab::checkLaunch("stockhamPass");
            from = next;
        }
    }

private:
    std::size_t room_;
    std::vector<Pass> passes_;
    GpuLab::DeviceBuffer<Complex<T>> roots_{blockPoints};
};

} // namespace

template <class T>
OwnedPlan<T> planStockham(const FftSpec& spec) {
    return std::make_unique<Stockham<T>>(spec);
}

template OwnedPlan<float> planStockham(const FftSpec&);
template OwnedPlan<double> planStockham(const FftSpec&);

} // namespace TensorKernels::detail
