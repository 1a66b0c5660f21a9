#include "driver/probes.h"

#include <gpulab/detail/wide_vectors.h>

#include "core/passes.h"

namespace TensorKernels::Driver {
namespace {

using namespace detail;

void addMultiple(Lanes& sum, double factor, const Lanes& x) {
    for (std::size_t lane = 0; lane < sum.size(); ++lane) {
        sum[lane] += factor * x[lane];
    }
}

double squareOfDistance(const Lanes& x, const Lanes& y) {
    double sum = 0;
    for (std::size_t lane = 0; lane < x.size(); ++lane) {
        sum += (x[lane] - y[lane]) * (x[lane] - y[lane]);
    }
    return sum / static_cast<double>(x.size());
}

// The entries `outer` of the product get their terms `inner`.
template <class T>
void addTerms(const MatrixView<T>& matrix, const Lanes* x, std::array<std::size_t, 2> outer,
              std::array<std::size_t, 2> inner, Lanes* sums) {
    const std::size_t across = matrix.isTransposed ? 1 : matrix.columns;
    const std::size_t along = matrix.isTransposed ? matrix.columns : 1;
    const Chunks runs{inner[1] - inner[0], matrix.isTransposed ? std::size_t{8} : 256};
    for (std::size_t run = 0; run < runs.count(); ++run) {
        for (std::size_t i = outer[0]; i < outer[1]; ++i) {
            Lanes sum{};
            for (std::size_t p = inner[0] + runs.begin(run); p < inner[0] + runs.end(run); ++p) {
                addMultiple(sum, matrix.scale * matrix.data[i * across + p * along], x[p]);
            }
            addMultiple(sums[i], 1, sum);
        }
    }
}

} // namespace

Probes randomProbes(std::size_t size) {
    Probes x(size);
    for (std::size_t i = 0; i < size; ++i) {
        for (std::size_t lane = 0; lane < x[i].size(); lane += 4) {
            const GpuLab::PhiloxBlock block = GpuLab::philox(0x50524F4245, lane, i);
            std::ranges::transform(
                block.word, x[i].begin() + static_cast<std::ptrdiff_t>(lane),
                [](std::uint32_t word) { return std::sqrt(3.0) * (word * 0x1p-31 - 1); });
        }
    }
    return x;
}

template <class T>
Probes operator*(const MatrixView<T>& matrix, const Probes& x) {
    const Chunks outer{matrix.isTransposed ? matrix.columns : matrix.rows, 256};
    const Chunks inner{x.size(), 4096};
    std::vector<Probes> parts(std::max<std::size_t>(inner.count(), 1));
    for (Probes& part : parts) {
        part.resize(outer.size);
    }
    const auto work = [&](std::size_t task, std::size_t) {
        const std::size_t i = task / inner.count();
        const std::size_t p = task % inner.count();
        withWideVectors([&] {
            addTerms(matrix, x.data(), {outer.begin(i), outer.end(i)},
                     {inner.begin(p), inner.end(p)}, parts[p].data());
        });
    };
    const std::size_t tasks = outer.count() * inner.count();
    tasks == 1 ? work(0, 0) : parallelFor(tasks, work);
    for (std::size_t p = 1; p < parts.size(); ++p) {
        for (std::size_t i = 0; i < outer.size; ++i) {
            addMultiple(parts[0][i], 1, parts[p][i]);
        }
    }
    return std::move(parts[0]);
}

double lengthOf(const Probes& x) {
    double sum = 0;
    for (const Lanes& entry : x) {
        sum += squareOfDistance(entry, {});
    }
    return std::sqrt(sum);
}

double distanceBetween(const Probes& x, const Probes& y) {
    double sum = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
        sum += squareOfDistance(x[i], y[i]);
    }
    return std::sqrt(sum);
}

double distanceBetween(const Lanes& x, const Lanes& y) {
    return std::sqrt(squareOfDistance(x, y));
}

template Probes operator*(const MatrixView<float>&, const Probes&);
template Probes operator*(const MatrixView<double>&, const Probes&);

} // namespace TensorKernels::Driver
