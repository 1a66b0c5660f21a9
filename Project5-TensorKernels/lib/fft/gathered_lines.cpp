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

// The transforms along one axis.
template <class T>
class AxisPass {
public:
    AxisPass(const FftSpec& whole, std::size_t axis)
        : stride_(whole.stride(axis)), lines_(whole.spectrumSize() / 2 / whole.bins(axis)),
          group_(groupOf(whole, axis)), plan_(group_, 1, Planning::Estimate) {}

    /// `from` may be `to`.
    void run(const T* from, T* to, T factor) const {
        const Chunks groups{lines_, group_.count};
        std::vector<std::pair<GpuLab::HostBuffer<T>, GpuLab::HostBuffer<T>>> buffers(threadCount());
        parallelFor(groups.count(), [&](std::size_t group, std::size_t worker) {
            auto& [input, output] = buffers[worker];
            if (input.size() == 0) {
                input = GpuLab::HostBuffer<T>(group_.inputSize());
                output = GpuLab::HostBuffer<T>(group_.outputSize());
            }
            // The last group is moved back to be a whole one, and scatters only its own lines.
            const std::size_t first = std::min(groups.begin(group), lines_ - group_.count);
            const std::size_t own = groups.begin(group) - first;
            std::fill_n(input.data(), own * input.size() / group_.count, T{0});
            forEachRun(first, own, input.size(),
                       [&](std::size_t there, std::size_t here, auto size) {
                           std::memcpy(input.data() + here, from + there, size * sizeof(T));
                       });
            plan_.execute(input.data(), output.data());
            forEachRun(first, own, output.size(),
                       [&](std::size_t there, std::size_t here, auto size) {
                           std::transform(output.data() + here, output.data() + here + size,
                                          to + there, [factor](T sum) { return sum * factor; });
                       });
        });
    }

private:
    static constexpr std::size_t mostLines = 64;

    FftSpec groupOf(const FftSpec& whole, std::size_t axis) const {
        const std::size_t length = whole.lengths.at(axis);
        const std::size_t least = stride_ == 1 ? 1 : 64 / sizeof(T);
        return {{1, 1, length},
                std::min(lines_, std::clamp(4096 / length, least, mostLines)),
                whole.isReal && axis == 2,
                whole.isInverse};
    }

    // Calls move(place in the array, place in the buffer, size) to cover the group's lines from the
    // one numbered `own`.
    template <class Move>
    void forEachRun(std::size_t first, std::size_t own, std::size_t bufferSize, Move move) const {
        const std::size_t lineSize = bufferSize / group_.count;
        if (stride_ == 1) {
            move((first + own) * lineSize, own * lineSize, bufferSize - own * lineSize);
            return;
        }
        std::array<std::size_t, mostLines> starts{};
        for (std::size_t i = own; i < group_.count; ++i) {
            starts[i] = (first + i) / stride_ * stride_ * lineSize + (first + i) % stride_ * 2;
        }
        for (std::size_t j = 0; j < lineSize; j += 2) {
            for (std::size_t i = own; i < group_.count; ++i) {
                move(starts[i] + j * stride_, i * lineSize + j,
                     std::integral_constant<std::size_t, 2>{});
            }
        }
    }

    std::size_t stride_;
    std::size_t lines_;
    FftSpec group_;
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
