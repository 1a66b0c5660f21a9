// cuFFT takes any length, and has a tuned kernel for each of the usual ones. It leaves the
// inverse's factor to us, wants its arrays aligned as complex numbers, and destroys the input of an
// inverse real transform.
#include <mutex>

#include <cufft.h>

#include <gpulab/detail/launch.cuh>

#include "core/passes.h"
#include "fft/rungs.h"

namespace TensorKernels::detail {
namespace {

void checkCufft(cufftResult status, const char* call) {
    if (status == CUFFT_ALLOC_FAILED) {
        GpuLab::checkCuda(cudaErrorMemoryAllocation, call);
    }
    if (status != CUFFT_SUCCESS) {
        throw GpuLab::DeviceError(std::string(call) + ": cuFFT failed with status " +
                                  std::to_string(status));
    }
}

// Where a half spectrum holds both an entry and its mirror image, cuFFT needs the two to be
// conjugates. Taking their mean drops the same part of any other input that FFTW and NumPy drop.
template <class T>
__global__ void copySymmetric(const T* from, T* to, std::size_t size, std::size_t planes,
                              std::size_t rows, std::size_t length, T factor) {
    const std::size_t i = globalThread();
    if (i >= size) {
        return;
    }
    const std::size_t bins = length / 2 + 1;
    const std::size_t bin = i % bins;
    T re = from[2 * i];
    T im = from[2 * i + 1];
    if (bin == 0 || 2 * bin == length) {
        const std::size_t row = i / bins % rows;
        const std::size_t plane = i / bins / rows % planes;
        const std::size_t start = i - (plane * rows + row) * bins;
        const std::size_t mirror =
            start + ((planes - plane) % planes * rows + (rows - row) % rows) * bins;
        re = re / 2 + from[2 * mirror] / 2;
        im = im / 2 - from[2 * mirror + 1] / 2;
    }
    to[2 * i] = re * factor;
    to[2 * i + 1] = im * factor;
}

struct CufftHandle {
    CufftHandle() { checkCufft(cufftCreate(&id), "cufftCreate"); }
    CufftHandle(const CufftHandle&) = delete;
    CufftHandle& operator=(const CufftHandle&) = delete;
    ~CufftHandle() { cufftDestroy(id); }

    cufftHandle id = 0;
};

template <class T>
class Cufft final : public FftPlan<T> {
public:
    explicit Cufft(const FftSpec& spec) : spec_(spec) {
        const std::vector<std::size_t> axes = spec.axes();
        std::vector<long long> lengths(axes.begin(), axes.end());
        const cufftType type = !spec.isReal     ? forType<T>(CUFFT_C2C, CUFFT_Z2Z)
                               : spec.isInverse ? forType<T>(CUFFT_C2R, CUFFT_Z2D)
                                                : forType<T>(CUFFT_R2C, CUFFT_D2Z);
        checkCufft(cufftSetAutoAllocation(plan_.id, 0), "cufftSetAutoAllocation");
        checkCufft(cufftMakePlanMany64(plan_.id, static_cast<int>(lengths.size()), lengths.data(),
                                       nullptr, 1, 0, nullptr, 1, 0, type,
                                       static_cast<long long>(spec.count), &workBytes_),
                   "cufftMakePlanMany64");
    }

    void run(const T* from, T* to, GpuLab::Stream stream) const override {
        const auto isAligned = [](const T* values) {
            return reinterpret_cast<std::uintptr_t>(values) % (2 * sizeof(T)) == 0;
        };
        const bool isToReal = spec_.isReal && spec_.isInverse;
        const auto factor = static_cast<T>(spec_.factor());
        const DeviceScratch<T> input(isToReal || !isAligned(from) ? spec_.inputSize() : 0, stream);
        const DeviceScratch<T> output(isAligned(to) ? 0 : spec_.outputSize(), stream);
        T* const sums = isAligned(to) ? to : output.data();

        if (const std::size_t size = spec_.inputSize() / 2; isToReal) {
            const auto [planes, rows, length] = spec_.lengths;
            copySymmetric<<<blocksFor(size, 256), 256, 0, stream>>>(from, input.data(), size,
                                                                    planes, rows, length, factor);
            GpuLab::checkLaunch("copySymmetric");
        } else {
            copyDeviceBytes(from, input.data(), input.span().sizeBytes(), stream);
        }
        execute(input.span().empty() ? const_cast<T*>(from) : input.data(), sums, stream);
        if (spec_.isInverse && !isToReal) {
            scaleValues(sums, spec_.outputSize(), to, factor, {true, stream});
        } else {
            copyDeviceBytes(sums, to, output.span().sizeBytes(), stream);
        }
    }

private:
    using Pair = std::conditional_t<std::same_as<T, float>, cufftComplex, cufftDoubleComplex>;

    void execute(T* from, T* to, GpuLab::Stream stream) const {
        const ScratchLease work(std::max<std::size_t>(workBytes_, 1), stream);
        const std::scoped_lock lock(mutex_);
        checkCufft(cufftSetStream(plan_.id, stream), "cufftSetStream");
        checkCufft(cufftSetWorkArea(plan_.id, work.data()), "cufftSetWorkArea");
        auto* const fromPairs = reinterpret_cast<Pair*>(from);
        auto* const toPairs = reinterpret_cast<Pair*>(to);
        checkCufft(
            !spec_.isReal
                ? forType<T>(cufftExecC2C, cufftExecZ2Z)(
                      plan_.id, fromPairs, toPairs, spec_.isInverse ? CUFFT_INVERSE : CUFFT_FORWARD)
            : spec_.isInverse ? forType<T>(cufftExecC2R, cufftExecZ2D)(plan_.id, fromPairs, to)
                              : forType<T>(cufftExecR2C, cufftExecD2Z)(plan_.id, from, toPairs),
            "cufftExec");
    }

    FftSpec spec_;
    CufftHandle plan_;
    std::size_t workBytes_ = 0;
    mutable std::mutex mutex_;
};

} // namespace

template <class T>
OwnedPlan<T> planCufft(const FftSpec& spec) {
    return std::make_unique<Cufft<T>>(spec);
}

template OwnedPlan<float> planCufft(const FftSpec&);
template OwnedPlan<double> planCufft(const FftSpec&);

} // namespace TensorKernels::detail
