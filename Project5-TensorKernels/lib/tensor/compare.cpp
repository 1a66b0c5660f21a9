#include "tensor/compare.h"

#include <array>

#include <gpulab/detail/wide_vectors.h>

#include "core/openblas.h"
#include "matmul/rungs.h"

namespace TensorKernels::detail {
namespace {

template <class T>
void writeRowsOnCpu(const KhatriRao<T>& product, std::size_t first, std::size_t last, T* to) {
    const std::size_t rank = product.rank;
    for (std::size_t row = first; row < last; ++row, to += rank) {
        for (std::size_t r = 0; r < rank; ++r) {
            to[r] = product.weights != nullptr ? static_cast<T>(product.weights[r]) : 1;
        }
        std::size_t rest = row;
        for (unsigned m = product.count; m-- > 0; rest /= product.sizes[m]) {
            const T* const from = product.matrices[m] + rest % product.sizes[m] * rank;
            std::transform(to, to + rank, from, to, std::multiplies{});
        }
    }
}

// A compiler may not split one sum over a vector's lanes. So each place in a window has sums of its
// own, and no step has a branch.
template <class T>
class WindowTotals {
public:
    void add(const Segment<T>& segment) {
        std::array<T, window> constant{};
        constant.fill(segment.value);
        withWideVectors([&] {
            for (std::size_t first = 0; first < segment.size; first += window) {
                addWindow(segment.x + first,
                          segment.model != nullptr ? segment.model + first : constant.data(),
                          segment.filled != nullptr ? segment.filled + first : nullptr,
                          std::min(window, segment.size - first));
            }
        });
    }

    Totals total() const {
        Totals all;
        for (std::size_t i = 0; i < window; ++i) {
            all += {sums_[i], squares_[i], largest_[i], missing_[i]};
        }
        return all;
    }

private:
    static constexpr std::size_t window = 64;

    void addWindow(const T* x, const T* model, T* filled, std::size_t count) {
        T values[window];
        T gaps[window];
        for (std::size_t i = 0; i < count; ++i) {
            const T guess = model[i];
            values[i] = std::isnan(x[i]) ? guess : x[i];
            gaps[i] = std::isnan(x[i]) ? T{1} : T{0};
        }
        for (std::size_t i = 0; i < count; ++i) {
            const double difference = static_cast<double>(values[i]) - model[i];
            const double largest = largest_[i];
            sums_[i] += difference;
            squares_[i] += difference * difference;
            largest_[i] = largest < std::abs(difference) ? std::abs(difference) : largest;
            missing_[i] += gaps[i];
        }
        if (filled != nullptr) {
            std::copy_n(values, count, filled);
        }
    }

    double sums_[window]{};
    double squares_[window]{};
    double largest_[window]{};
    double missing_[window]{};
};

Totals sumOf(const std::vector<Totals>& parts) {
    Totals all;
    for (const Totals& part : parts) {
        all += part;
    }
    return all;
}

// Calls work(totals), which adds to one for each block.
template <class T, class Work>
Totals totalsOnGpu(Place place, Work work) {
    constexpr std::size_t blocks = GpuCompare<T>::blocks;
    Workspace<Totals> parts(blocks, place);
    fillDeviceBytes(parts.data(), 0, blocks * sizeof(Totals), place.stream);
    work(parts.data());
    return sumOf(fetch(parts.data(), blocks, place));
}

template <class T>
T* shifted(T* pointer, std::size_t by) {
    return pointer != nullptr ? pointer + by : nullptr;
}

// A tile of the model stays in the cache.
template <class T>
Totals compareOnCpu(const T* x, const MatrixModel<T>& model, T* filled) {
    const std::size_t rank = model.left.rank;
    const Chunks across{model.columns, std::min<std::size_t>(model.columns, 1024)};
    const bool isSmall = model.left.rows * model.columns <= mostForOneThread;
    const Chunks down{
        model.left.rows,
        (isSmall ? mostForOneThread : std::size_t{1} << 15) / std::max(across.length, rank) + 1};
    std::vector<Totals> parts(down.count() * across.count());
    forEachBlasTask(parts.size(), [&](std::size_t task) {
        const std::size_t top = down.begin(task / across.count());
        const std::size_t left = across.begin(task % across.count());
        const std::size_t height = std::min(down.length, down.size - top);
        const std::size_t width = std::min(across.length, across.size - left);
        GrowingWorkspace<T> room({});
        Workspace<T> tile(height * width, {});
        openBlasMatmul<T>({rowsOf(model.left, top, height, room, {}),
                           model.right + left * rank,
                           tile.data(),
                           {height, width, rank, false, true}});
        WindowTotals<T> totals;
        const std::size_t length = width == model.columns ? height * width : width;
        for (std::size_t i = 0; i < height * width / length; ++i) {
            const std::size_t at = (top + i) * model.columns + left;
            totals.add({x + at, length, tile.data() + i * width, 0, shifted(filled, at)});
        }
        parts[task] = totals.total();
    });
    return sumOf(parts);
}

} // namespace

template <class T>
const T* rowsOf(const KhatriRao<T>& product, std::size_t first, std::size_t count,
                GrowingWorkspace<T>& room, Place place) {
    if (product.count == 1 && product.weights == nullptr) {
        return product.matrices[0] + first * product.rank;
    }
    T* const to = room.get(count * product.rank);
    if (place.onGpu) {
        GPULAB_ON_GPU(GpuCompare<T>::writeRows(product, first, count, to, place.stream));
        return to;
    }
    const Chunks tasks{count, (std::size_t{1} << 16) / product.rank + 1};
    parallelFor(tasks.count(), [&](std::size_t task, std::size_t) {
        writeRowsOnCpu(product, first + tasks.begin(task), first + tasks.end(task),
                       to + tasks.begin(task) * product.rank);
    });
    return to;
}

template <class T>
double compare(const T* x, const MatrixModel<T>& model, T* filled, Place place) {
    if (!place.onGpu) {
        return compareOnCpu(x, model, filled).squares;
    }
    const std::size_t rank = model.left.rank;
    bool isLowRank = false;
    GPULAB_ON_GPU(isLowRank = suitsRegisters(model));
    if (isLowRank) {
        double squares = 0;
        GPULAB_ON_GPU(squares = compareInRegisters(x, model, filled, place.stream));
        return squares;
    }
    const std::size_t widest = std::max(model.columns, rank);
    const Chunks blocks{model.left.rows,
                        std::max((model.left.rows + 15) / 16, (std::size_t{1} << 21) / widest + 1)};
    GrowingWorkspace<T> room(place);
    Workspace<T> block(blocks.end(0) * model.columns, place);
    const auto compareBlocks = [&](Totals* totals) {
        for (std::size_t i = 0; i < blocks.count(); ++i) {
            const std::size_t height = blocks.end(i) - blocks.begin(i);
            const std::size_t at = blocks.begin(i) * model.columns;
            bestMatmul<T>({rowsOf(model.left, blocks.begin(i), height, room, place),
                           model.right,
                           block.data(),
                           {height, model.columns, rank, false, true},
                           place});
            GPULAB_ON_GPU(GpuCompare<T>::addTotals(
                {x + at, height * model.columns, block.data(), 0, shifted(filled, at)}, totals,
                place.stream));
        }
    };
    return totalsOnGpu<T>(place, compareBlocks).squares;
}

template <class T>
Totals compare(const T* x, std::size_t size, T value, T* filled, Place place) {
    if (place.onGpu) {
        return totalsOnGpu<T>(place, [&](Totals* totals) {
            GPULAB_ON_GPU(
                GpuCompare<T>::addTotals({x, size, nullptr, value, filled}, totals, place.stream));
        });
    }
    const Chunks tasks{size, mostForOneThread};
    std::vector<Totals> parts(tasks.count());
    parallelFor(tasks.count(), [&](std::size_t task, std::size_t) {
        const std::size_t at = tasks.begin(task);
        WindowTotals<T> totals;
        totals.add({x + at, tasks.end(task) - at, nullptr, value, shifted(filled, at)});
        parts[task] = totals.total();
    });
    return sumOf(parts);
}

template <class T>
Tensor<T> rebuildAs(const Shape& shape, const MatrixModel<T>& model) {
    Tensor<T> whole{shape, std::vector<T>(productOf(shape), std::numeric_limits<T>::quiet_NaN())};
    compareOnCpu(whole.values.data(), model, whole.values.data());
    return whole;
}

#define GPULAB_INSTANTIATE_COMPARE(T)                                                              \
    template const T* rowsOf(const KhatriRao<T>&, std::size_t, std::size_t, GrowingWorkspace<T>&,  \
                             Place);                                                               \
    template double compare(const T*, const MatrixModel<T>&, std::add_pointer_t<T>, Place);        \
    template Totals compare(const T*, std::size_t, T, std::add_pointer_t<T>, Place);               \
    template Tensor<T> rebuildAs(const Shape&, const MatrixModel<T>&);
GPULAB_INSTANTIATE_COMPARE(float)
GPULAB_INSTANTIATE_COMPARE(double)

} // namespace TensorKernels::detail
