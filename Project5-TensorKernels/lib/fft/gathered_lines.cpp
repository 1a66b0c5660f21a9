// Along any axis but the last, a line's entries lie far apart, and at a power-of-two stride they
// all compete for one set of the cache. FFTW finds a way round that only by timing plans for
// seconds. Here each thread gathers a few neighbouring lines into a buffer that fits its cache, has
// FFTW transform them there, and scatters them back. That needs no timing, so it plans at once, and
// its bits repeat.
#include <cstring>
#include <list>

#include "fft/fftw_plan.h"

namespace TensorKernels::detail {
namespace {

// The transforms along one axis, a group of lines at a time.
template <class T>
class AxisPass {
public:
    AxisPass(const FftSpec& whole, std::size_t axis)
        : stride_(whole.stride(axis)), lines_(whole.spectrumSize() / 2 / whole.bins(axis)),
          group_(groupOf(whole, axis)), gap_(stride_ == 1 ? 0 : 32 / sizeof(T)),
          plan_(group_, 1, Planning::Estimate, gap_) {}

    /// `from` may be `to`.
    void run(const T* from, T* to, T factor) const {
        const Chunks groups{lines_, group_.count};
        std::vector<Buffers> buffers(threadCount());
        parallelFor(groups.count(), [&](std::size_t group, std::size_t worker) {
            Buffers& own = buffers[worker];
            if (own.input.size() == 0) {
                own = {GpuLab::HostBuffer<T>(group_.inputSize() + 2 * gap_ * group_.count),
                       GpuLab::HostBuffer<T>(group_.outputSize() + 2 * gap_ * group_.count)};
            }
            const std::size_t count = groups.end(group) - groups.begin(group);
            if (count < group_.count) {
                std::ranges::fill(own.input.span(), T{0});
            }
            stride_ == 1 ? transformRows(from, to, groups.begin(group), count, factor, own)
                         : transformColumns(from, to, groups.begin(group), count, factor, own);
        });
    }

private:
    struct Buffers {
        GpuLab::HostBuffer<T> input;
        GpuLab::HostBuffer<T> output;
    };

    static constexpr std::size_t mostLines = 64;

    FftSpec groupOf(const FftSpec& whole, std::size_t axis) const {
        const std::size_t length = whole.lengths.at(axis);
        const std::size_t least = stride_ == 1 ? 1 : (length <= 2048 ? 128 : 64) / sizeof(T);
        return {{1, 1, length},
                std::min(lines_, std::clamp(4096 / length, least, mostLines)),
                whole.isReal && axis == 2,
                whole.isInverse};
    }

    // These lie in order already, so FFTW works on them where they are, if its plan allows.
    void transformRows(const T* from, T* to, std::size_t first, std::size_t count, T factor,
                       Buffers& buffers) const {
        const std::size_t inputLine = group_.inputSize() / group_.count;
        const std::size_t outputLine = group_.outputSize() / group_.count;
        const T* source = from + first * inputLine;
        T* const target = to + first * outputLine;
        const bool isWhole = count == group_.count;
        if (!isWhole || from == to || !plan_.isAligned(source) ||
            (group_.isReal && group_.isInverse)) {
            std::copy_n(source, count * inputLine, buffers.input.data());
            source = buffers.input.data();
        }
        T* const sums = isWhole && plan_.isAligned(target) ? target : buffers.output.data();
        plan_.execute(const_cast<T*>(source), sums);
        if (sums != target || factor != 1) {
            std::transform(sums, sums + count * outputLine, target,
                           [factor](T sum) { return sum * factor; });
        }
    }

    // The gap after each line keeps the buffer's lines in different sets of the cache.
    void transformColumns(const T* from, T* to, std::size_t first, std::size_t count, T factor,
                          Buffers& buffers) const {
        const std::size_t length = group_.lengths[2];
        const std::size_t pitch = 2 * (length + gap_);
        const std::size_t step = 2 * stride_;
        std::array<std::size_t, mostLines> starts{};
        for (std::size_t i = 0; i < count; ++i) {
            starts[i] = (first + i) / stride_ * step * length + (first + i) % stride_ * 2;
        }
        T* const input = buffers.input.data();
        T* const output = buffers.output.data();
        for (std::size_t j = 0; j < length; ++j) {
            for (std::size_t i = 0; i < count; ++i) {
                std::memcpy(input + i * pitch + 2 * j, from + starts[i] + j * step, 2 * sizeof(T));
            }
        }
        plan_.execute(input, output);
        for (std::size_t j = 0; j < length; ++j) {
            for (std::size_t i = 0; i < count; ++i) {
                const std::array pair{output[i * pitch + 2 * j] * factor,
                                      output[i * pitch + 2 * j + 1] * factor};
                std::memcpy(to + starts[i] + j * step, pair.data(), sizeof(pair));
            }
        }
    }

    std::size_t stride_;
    std::size_t lines_;
    FftSpec group_;
    std::size_t gap_;
    FftwPlan<T> plan_;
};

template <class T>
class GatheredLines final : public FftPlan<T> {
public:
    // The last axis turns a real signal into a complex one, or back, so it comes first or last.
    explicit GatheredLines(const FftSpec& spec) : spec_(spec) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (axis == 2 || spec.lengths.at(axis) > 1) {
                passes_.emplace(spec.isInverse ? passes_.end() : passes_.begin(), spec, axis);
            }
        }
    }

    void run(const T* from, T* to, GpuLab::Stream) const override {
        const bool needsRoom = spec_.isReal && spec_.isInverse && passes_.size() > 1;
        GpuLab::HostBuffer<T> room(needsRoom ? spec_.spectrumSize() : 0);
        for (const AxisPass<T>& pass : passes_) {
            const bool isLast = &pass == &passes_.back();
            T* const next = needsRoom && !isLast ? room.data() : to;
            pass.run(from, next, static_cast<T>(isLast ? spec_.factor() : 1));
            from = next;
        }
    }

private:
    FftSpec spec_;
    std::list<AxisPass<T>> passes_;
};

} // namespace

template <class T>
OwnedPlan<T> planGatheredLines(const FftSpec& spec) {
    return std::make_unique<GatheredLines<T>>(spec);
}

template OwnedPlan<float> planGatheredLines(const FftSpec&);
template OwnedPlan<double> planGatheredLines(const FftSpec&);

} // namespace TensorKernels::detail
