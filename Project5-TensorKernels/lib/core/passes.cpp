#include "core/passes.h"

#include <cstring>

#include <gpulab/detail/wide_vectors.h>

namespace TensorKernels::detail {
namespace {

// Our threads spin for a while after a loop, and would slow OpenBLAS's, which run next. Only a long
// pass is worth that.
void forEachTask(std::size_t entries, std::size_t tasks,
                 const std::function<void(std::size_t)>& work) {
    if (entries >= std::size_t{1} << 22) {
        parallelFor(tasks, [&](std::size_t task, std::size_t) { work(task); });
        return;
    }
    for (std::size_t task = 0; task < tasks; ++task) {
        work(task);
    }
}

constexpr std::size_t valuesInTask = std::size_t{1} << 18;

// A patch of a transposition stays in the first-level cache.
template <class T>
void copyPatch(const Copy<T>& copy, std::size_t top, std::size_t bottom, std::size_t left,
               std::size_t right) {
    for (std::size_t i = top; i < bottom; ++i) {
        const T* const row = copy.row(i);
        const T factor = copy.factorOf(i);
        if (!copy.transposes) {
            std::transform(row + left, row + right, copy.to + i * copy.toPitch + left,
                           [factor](T value) { return value * factor; });
            continue;
        }
        for (std::size_t j = left; j < right; ++j) {
            copy.to[j * copy.toPitch + i] = row[j] * factor;
        }
    }
}

template <class T>
void copyOnCpu(const Copy<T>& copy) {
    const Chunks down{copy.rows, 64};
    const Chunks across{copy.columns, copy.transposes ? std::size_t{8} : 1024};
    const Chunks tasks{down.count() * across.count(), 128};
    forEachTask(copy.rows * copy.columns, tasks.count(), [&](std::size_t task) {
        for (std::size_t patch = tasks.begin(task); patch < tasks.end(task); ++patch) {
            const std::size_t i = patch / across.count();
            const std::size_t j = patch % across.count();
            copyPatch(copy, down.begin(i), down.end(i), across.begin(j), across.end(j));
        }
    });
}

// Without its sign, a number's top 32 bits order magnitudes, with infinity and NaN above them all.
template <class T>
unsigned largestTopWordOnCpu(const T* values, std::size_t size) {
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    const Chunks chunks{size, valuesInTask};
    std::vector<unsigned> largest(chunks.count() + 1);
    forEachTask(size, chunks.count(), [&](std::size_t chunk) {
        largest[chunk] = withWideVectors([begin = values + chunks.begin(chunk),
                                          end = values + chunks.end(chunk)] {
            unsigned most = 0;
            for (const T* value = begin; value < end; ++value) {
                Bits bits = 0;
                std::memcpy(&bits, value, sizeof(bits));
                most = std::max(most,
                                static_cast<unsigned>(bits >> (8 * sizeof(T) - 32)) & 0x7FFFFFFF);
            }
            return most;
        });
    });
    return std::ranges::max(largest);
}

} // namespace

template <class T>
void copyMatrix(const Copy<T>& copy, Place place) {
    if (!place.onGpu) {
        copyOnCpu(copy);
    } else if (copy.rows * copy.columns > 0) {
        GPULAB_ON_GPU(GpuPasses<T>::copyMatrix(copy, place.stream));
    }
}

template <class T>
void transposeEach(const T* from, MatrixShape shape, T* to, Place place) {
    const auto [rows, columns, count] = shape;
    // copyMatrix moves patches, which a thin matrix would leave nearly empty.
    if (place.onGpu && (count > 1 || std::min(rows, columns) < 16)) {
        GPULAB_ON_GPU(GpuPasses<T>::transposeEach(from, shape, to, place.stream));
        return;
    }
    for (std::size_t first = 0; first < count * rows * columns; first += rows * columns) {
        copyMatrix<T>({from + first, rows, columns, to + first, true}, place);
    }
}

template <class T>
void scaleValues(const T* from, std::size_t size, T* to, T factor, Place place) {
    if (!place.onGpu) {
        const Chunks chunks{size, valuesInTask};
        forEachTask(size, chunks.count(), [&](std::size_t i) {
            std::transform(from + chunks.begin(i), from + chunks.end(i), to + chunks.begin(i),
                           [factor](T value) { return value * factor; });
        });
    } else if (size > 0) {
        GPULAB_ON_GPU(GpuPasses<T>::scaleValues(from, size, to, factor, place.stream));
    }
}

template <class T>
int largestExponent(const T* values, std::size_t size, Place place) {
    unsigned word = 0;
    if (!place.onGpu) {
        word = largestTopWordOnCpu(values, size);
    } else if (size > 0) {
        GPULAB_ON_GPU(word = GpuPasses<T>::largestTopWord(values, size, place.stream));
    }
    constexpr int bias = std::numeric_limits<T>::max_exponent - 1;
    const int exponent = static_cast<int>(word >> (sizeof(T) == 4 ? 23 : 20)) - bias;
    return exponent > bias ? notFinite : std::clamp(exponent, 1 - bias, bias - 1);
}

template <class T>
void measureRows(const T* matrix, std::size_t size, double* pairs, Place place) {
    if (place.onGpu) {
        GPULAB_ON_GPU(GpuPasses<T>::measureRows(matrix, size, pairs, place.stream));
        return;
    }
    for (std::size_t i = 0; i < size; ++i) {
        const T* const row = matrix + i * size;
        double squares = 0;
        for (std::size_t j = i + 1; j < size; ++j) {
            squares += static_cast<double>(row[j]) * row[j];
        }
        pairs[2 * i] = row[i];
        pairs[2 * i + 1] = std::sqrt(squares);
    }
}

template <class T>
void fillRandom(T* values, std::size_t size, std::uint64_t seed, Place place) {
    if (place.onGpu) {
        GPULAB_ON_GPU(GpuPasses<T>::fillRandom(values, size, seed, place.stream));
        return;
    }
    const Chunks chunks{size, valuesInTask};
    forEachTask(size, chunks.count(), [&](std::size_t chunk) {
        for (std::size_t i = chunks.begin(chunk); i < chunks.end(chunk); ++i) {
            values[i] = randomEntry<T>(seed, 0, i);
        }
    });
}

template void copyMatrix(const Copy<float>&, Place);
template void copyMatrix(const Copy<double>&, Place);
template void transposeEach(const float*, MatrixShape, float*, Place);
template void transposeEach(const double*, MatrixShape, double*, Place);
template void scaleValues(const float*, std::size_t, float*, float, Place);
template void scaleValues(const double*, std::size_t, double*, double, Place);
template int largestExponent(const float*, std::size_t, Place);
template int largestExponent(const double*, std::size_t, Place);
template void measureRows(const float*, std::size_t, double*, Place);
template void measureRows(const double*, std::size_t, double*, Place);
template void fillRandom(float*, std::size_t, std::uint64_t, Place);
template void fillRandom(double*, std::size_t, std::uint64_t, Place);

} // namespace TensorKernels::detail
