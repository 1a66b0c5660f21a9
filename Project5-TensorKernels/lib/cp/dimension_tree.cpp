// The tensor is contracted with the factors of a few neighbouring modes, where it lies. What is
// left is far smaller, and serves every update until one of those factors changes, in this sweep or
// the next (Phan, Tichavsky and Cichocki, 2013; Ma and Solomonik, 2021). With three modes that is
// two updates for each pass over the tensor, so three passes for two sweeps.
#include "cp/rungs.h"

namespace TensorKernels::detail {
namespace {

// About the entries moved to contract along a view and then make that many updates.
double costOf(ModeView view, std::size_t rank, std::size_t updates) {
    // Slices narrower than this waste most of a matrix product's tiles.
    constexpr double enoughWidth = 32;
    const bool isOneProduct = view.before == 1 || view.after == 1;
    const double waste =
        isOneProduct ? 1 : std::max(1.0, enoughWidth / static_cast<double>(view.after));
    return waste * static_cast<double>(view.entries()) *
               std::max(1.0, static_cast<double>(rank) / 16) +
           2 * static_cast<double>(rank * (view.fibres() * (1 + updates) + view.size));
}

} // namespace

// Of the groups that leave this mode and at least one more, the cheapest for each update served.
template <class T>
void Sweeper<T>::contractFor(std::size_t mode) {
    const Shape& shape = factors_.shape();
    const std::size_t modes = shape.size();
    const std::size_t rank = factors_.rank();
    double least = HUGE_VAL;
    for (std::size_t first = 0; first < modes; ++first) {
        const std::size_t updates = (first + modes - mode) % modes;
        const std::size_t end = std::min(first + modes - 2, first > mode ? modes : mode);
        for (std::size_t last = first + 1; last <= end; ++last) {
            const double cost =
                costOf(viewAlong(shape, first, last), rank, updates) / static_cast<double>(updates);
            if (cost < least) {
                least = cost;
                first_ = first;
                last_ = last;
                updatesLeft_ = updates;
            }
        }
    }
    const ModeView view = viewAlong(shape, first_, last_);
    const KhatriRao<T> group =
        factors_.productOf([&](std::size_t m) { return m >= first_ && m < last_; });
    T* const out = large_.get(view.fibres() * rank);
    const Place place = factors_.place();
    multiplyFibres<T>({x_, view, rowsOf(group, 0, group.rows, product_, place), rank, out, true},
                      place);
    contracted_ = out;
}

template <class T>
void Sweeper<T>::sweepByDimensionTree() {
    const Place place = factors_.place();
    const std::size_t modes = factors_.shape().size();
    for (std::size_t turn = 0; turn < modes; ++turn, --updatesLeft_) {
        const std::size_t mode = (firstModeOf(factors_.shape()) + turn) % modes;
        if (updatesLeft_ == 0) {
            contractFor(mode);
        }
        Shape left = factors_.shape();
        std::fill(left.data() + first_, left.data() + last_, 1);
        const KhatriRao<T> others = factors_.productOf(
            [&](std::size_t m) { return m != mode && (m < first_ || m >= last_); });
        const Remainder<T> remainder{contracted_, viewAlong(left, mode),
                                     rowsOf(others, 0, others.rows, product_, place), others.rank};
        if (place.onGpu) {
            GPULAB_ON_GPU(factors_.update(mode, finishOnGpu(remainder, parts_, place.stream)));
        } else {
            factors_.update(mode, finishOnCpu(remainder, parts_));
        }
    }
}

template void Sweeper<float>::sweepByDimensionTree();
template void Sweeper<double>::sweepByDimensionTree();

} // namespace TensorKernels::detail
