// The tensor is contracted with the factors of a few neighbouring modes, where it lies. What is
// left is far smaller, and serves every update until one of those factors changes, in this sweep or
// the next (Phan, Tichavsky and Cichocki, 2013; Ma and Solomonik, 2021). With three modes that is
// two updates for each pass over the tensor, so three passes for two sweeps.
#include "cp/rungs.h"

namespace TensorKernels::detail {

template <class T>
void Sweeper<T>::contractFor(std::size_t mode) {
    current_ = plan_[mode];
    const Place place = factors_.place();
    const std::size_t rank = factors_.rank();
    const ModeView view = viewAlong(factors_.shape(), current_.first, current_.last);
    const KhatriRao<T> group =
        factors_.productOf([&](std::size_t m) { return m >= current_.first && m < current_.last; });
    T* const out = large_.get(view.fibres() * rank);
    multiplyFibres<T>({x_, view, rowsOf(group, 0, group.rows, product_, place), rank, out, true},
                      place);
    contracted_ = out;
}

// Contracts what is left with the other factors, and returns the parts of the MTTKRP.
template <class T>
std::span<const T> Sweeper<T>::finishFor(std::size_t mode) {
    const Place place = factors_.place();
    Shape left = factors_.shape();
    const KhatriRao<T> others = factors_.productOf(
        [&](std::size_t m) { return m != mode && (m < current_.first || m >= current_.last); });
    if (others.count == 0) {
        return {contracted_, left[mode] * others.rank};
    }
    std::fill(left.data() + current_.first, left.data() + current_.last, 1);
    const Remainder<T> remainder{contracted_, viewAlong(left, mode),
                                 rowsOf(others, 0, others.rows, product_, place), others.rank};
    if (!place.onGpu) {
        return finishOnCpu(remainder, parts_);
    }
    std::span<const T> parts;
    GPULAB_ON_GPU(parts = finishOnGpu(remainder, parts_, place.stream));
    return parts;
}

template <class T>
void Sweeper<T>::sweepByDimensionTree() {
    const std::size_t modes = factors_.shape().size();
    for (std::size_t turn = 0; turn < modes; ++turn, --current_.updates) {
        const std::size_t mode = (firstModeOf(factors_.shape()) + turn) % modes;
        if (current_.updates == 0) {
            contractFor(mode);
        }
        factors_.update(mode, finishFor(mode));
    }
}

template void Sweeper<float>::sweepByDimensionTree();
template void Sweeper<double>::sweepByDimensionTree();

} // namespace TensorKernels::detail
