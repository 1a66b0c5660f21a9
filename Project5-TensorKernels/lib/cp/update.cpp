#include "cp/update.h"

#include <gpulab/detail/wide_vectors.h>

#include "cp/non_negative.h"

namespace TensorKernels::detail {
namespace {

// Writes H, and inv(H + ridge I) by Gauss-Jordan elimination, which needs no pivoting here.
template <class T>
void invertOnCpu(const Update<T>& update, double* h, double* inverse) {
    const unsigned n = update.rank;
    std::fill_n(h, n * n, 1);
    for (unsigned mode = 0; mode < update.modes; ++mode) {
        if (mode != update.mode) {
            std::transform(h, h + n * n, update.gramOf(mode), h, std::multiplies{});
        }
    }
    std::copy_n(h, n * n, inverse);
    for (unsigned i = 0; i < n; ++i) {
        inverse[i * n + i] += ridgeOf<T>;
    }
    std::vector<double> row(n);
    for (unsigned p = 0; p < n; ++p) {
        // With -1 in the pivot's place, its row and column follow the same rule as the rest.
        const double reciprocal = 1 / std::max(inverse[p * n + p], ridgeOf<T> / 2);
        for (unsigned j = 0; j < n; ++j) {
            row[j] = j == p ? -1 : inverse[p * n + j];
            inverse[p * n + j] = inverse[j * n + p] = 0;
        }
        for (unsigned i = 0; i < n; ++i) {
            for (unsigned j = 0; j < n; ++j) {
                inverse[i * n + j] -= row[i] * row[j] * reciprocal;
            }
        }
    }
    std::transform(inverse, inverse + n * n, inverse, std::negate{});
}

} // namespace

void mirrorScaled(const double* upper, std::span<const double> scales, double* gram) {
    const std::size_t n = scales.size();
    for (std::size_t i = 0; i < n; ++i) {
        for (std::size_t j = i; j < n; ++j) {
            gram[i * n + j] = gram[j * n + i] = upper[i * n + j] * scales[i] * scales[j];
        }
    }
}

template <class T>
std::span<const T> finishOnCpu(const Remainder<T>& remainder, GrowingWorkspace<T>& room) {
    const ModeView view = remainder.view;
    const std::size_t rank = remainder.rank;
    T* const m = room.get(view.size * rank);
    const Chunks tasks{view.size, mostForOneThread / 2 / (view.fibres() * rank) + 1};
    parallelFor(tasks.count(), [&](std::size_t task, std::size_t) {
        const std::size_t first = tasks.begin(task);
        const std::size_t rows = tasks.end(task) - first;
        std::vector<double> sums(rows * rank);
        withWideVectors([&] {
            for (std::size_t outer = 0; outer < view.before; ++outer) {
                const T* y = remainder.y + (outer * view.size + first) * view.after * rank;
                for (std::size_t i = 0; i < rows; ++i) {
                    const T* others = remainder.others + outer * view.after * rank;
                    for (std::size_t inner = 0; inner < view.after; ++inner) {
                        for (std::size_t r = 0; r < rank; ++r) {
                            sums[i * rank + r] += static_cast<double>(y[r]) * others[r];
                        }
                        y += rank;
                        others += rank;
                    }
                }
            }
        });
        std::ranges::transform(sums, m + first * rank,
                               [](double sum) { return static_cast<T>(sum); });
    });
    return {m, view.size * rank};
}

template <class T>
void updateOnCpu(const Update<T>& update, GrowingWorkspace<double>& room) {
    const std::size_t rank = update.rank;
    const std::size_t size = update.rows * rank;
    const ModeView byRows{update.rows, rank, 1};
    double* const a = room.get(3 * size + 2 * rank * rank + rank);
    double* const residual = a + size;
    double* const step = residual + size;
    double* const h = step + size;
    double* const inverse = h + rank * rank;
    double* const row = inverse + rank * rank;
    const auto forEachEntry = [&](auto visit) {
        for (std::size_t first = 0; first < size; first += rank) {
            for (std::size_t r = 0; r < rank; ++r) {
                visit(first + r, r);
            }
        }
    };

    invertOnCpu(update, h, inverse);
    forEachEntry(
        [&](std::size_t i, std::size_t r) { a[i] = update.factor[i] * update.weights[r]; });
    multiplyFibres<double>({a, byRows, h, rank, residual}, {});
    for (std::size_t i = 0; i < size; ++i) {
        residual[i] = update.parts[i] - residual[i];
    }
    UpdateEffect effect{0, 0};
    for (std::size_t i = 0; i < size; ++i) {
        effect.explained += a[i] * (update.parts[i] + residual[i]);
    }
    if (update.floor > 0) {
        effect.gain = descendOnCpu(a, residual, h, update.rows, rank, update.floor);
    } else {
        multiplyFibres<double>({residual, byRows, inverse, rank, step}, {});
        for (std::size_t i = 0; i < size; ++i) {
            effect.gain += step[i] * (residual[i] + ridgeOf<T> * step[i]);
            a[i] += step[i];
        }
    }
    *update.effect = {effect.explained + effect.gain, effect.gain};

    gramOfFibres(a, byRows, h, {});
    for (std::size_t r = 0; r < rank; ++r) {
        update.weights[r] = std::sqrt(h[r * rank + r]);
        row[r] = normaliserOf(h[r * rank + r]);
    }
    forEachEntry(
        [&](std::size_t i, std::size_t r) { update.factor[i] = static_cast<T>(a[i] * row[r]); });
    mirrorScaled(h, {row, rank}, update.gramOf(update.mode));
}

template std::span<const float> finishOnCpu(const Remainder<float>&, GrowingWorkspace<float>&);
template std::span<const double> finishOnCpu(const Remainder<double>&, GrowingWorkspace<double>&);
template void updateOnCpu(const Update<float>&, GrowingWorkspace<double>&);
template void updateOnCpu(const Update<double>&, GrowingWorkspace<double>&);

} // namespace TensorKernels::detail
