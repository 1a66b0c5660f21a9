// One-sided Jacobi, with a thread for each tiny matrix. Rotating two columns makes them orthogonal,
// and sweeps over all pairs converge on A V = U S, where V is the product of the rotations. A
// thread keeps A and V in its registers, and talks to no other.
#include "core/signals.h"
#include "qr/thread_matrix.cuh"
#include "svd/rotation.cuh"
#include "svd/rungs.h"

namespace TensorKernels::detail {
namespace {

template <class T>
struct ThreadJacobi {
    static constexpr unsigned side = mostThreadSide;
    ThreadMatrix<T> a;
    ThreadMatrix<T> v = ThreadMatrix<T>::identity();
    ThreadMatrix<T> values{}; ///< In its first row.

    /// Calls visit(j, k) for the pairs of the first `columns` columns.
    template <class Visit>
    __device__ static void forEachPair(unsigned columns, Visit visit) {
#pragma unroll
        for (unsigned j = 0; j < side; ++j) {
#pragma unroll
            for (unsigned k = j + 1; k < side; ++k) {
                if (k < columns) {
                    visit(j, k);
                }
            }
        }
    }

    __device__ void rotate(unsigned j, unsigned k, Rotation<T> rotation) {
#pragma unroll
        for (unsigned i = 0; i < side; ++i) {
            rotation.apply(a.at[i][j], a.at[i][k]);
            rotation.apply(v.at[i][j], v.at[i][k]);
        }
    }

    __device__ bool converge(unsigned rows, unsigned columns, unsigned mostSweeps) {
        Rotator<T> rotator(rows);
        for (unsigned sweep = 0; sweep < mostSweeps; ++sweep) {
            forEachPair(columns, [&](unsigned j, unsigned k) {
                rotate(j, k, rotator.choose(a.dot(j, j), a.dot(k, k), a.dot(j, k)));
            });
            if (!rotator.takeNeedsSweep()) {
                return true;
            }
        }
        return false;
    }

    /// The singular values are the columns' lengths. Rounding in the rotations has lengthened a
    /// column of V as much as that of A, so dividing by its length cancels that.
    __device__ void measureColumns() {
#pragma unroll
        for (unsigned j = 0; j < side; ++j) {
            const T factor = 1 / sqrt(v.dot(j, j));
            values.at[0][j] = sqrt(a.dot(j, j)) * factor;
#pragma unroll
            for (unsigned i = 0; i < side; ++i) {
                v.at[i][j] *= factor;
            }
        }
    }

    __device__ void orderLargestFirst(unsigned columns) {
        forEachPair(columns, [&](unsigned j, unsigned k) {
            if (const T first = values.at[0][j]; first < values.at[0][k]) {
                values.at[0][j] = values.at[0][k];
                values.at[0][k] = first;
                rotate(j, k, {.cosine = 0, .sine = 1});
            }
        });
    }
};

template <class T>
__global__ void __launch_bounds__(ThreadBatch<T>::threads)
    decomposeByThreads(SvdJob<T> job, unsigned mostSweeps, Signals* signals) {
    const auto rows = static_cast<unsigned>(job.shape.rows);
    const auto columns = static_cast<unsigned>(job.shape.columns);
    const unsigned k = min(rows, columns);
    const bool isWide = rows < columns; // It is transposed, which exchanges U and V.
    const ThreadBatch<T> batch(job.shape.count);

    ThreadJacobi<T> jacobi{batch.load(job.a, {rows, columns, isWide})};
    const Scaling<T> scaling = jacobi.a.scaleDown();
    jacobi.a.forEachEntry([](unsigned, unsigned, T& entry) { entry *= jacobiScale; });
    if (!jacobi.converge(max(rows, columns), k, mostSweeps) && scaling.isFinite()) {
        signals->unfinished = 1;
    }
    jacobi.measureColumns();
    jacobi.orderLargestFirst(k);
    jacobi.values.forEachEntry(
        [&](unsigned, unsigned, T& value) { value = value / jacobiScale * scaling.up(); });
    if (!scaling.isFinite() || !isfinite(jacobi.values.at[0][0])) {
        signals->notFinite = 1;
    }
    // Dividing the columns by their lengths would fail on a singular matrix. Their Q is the same
    // where they have a direction, and completes the basis where they have none.
    ThreadMatrix<T> u = jacobi.a.factor();

    batch.store(u, isWide ? job.vt : job.u, {isWide ? k : rows, columns, isWide});
    batch.store(jacobi.values, job.s, {1, k});
    batch.store(jacobi.v, isWide ? job.u : job.vt, {k, k, !isWide});
}

} // namespace

template <class T>
void threadSvd(const SvdJob<T>& job, unsigned mostSweeps) {
    constexpr unsigned threads = ThreadBatch<T>::threads;
    decomposeByThreads<<<blocksFor(job.shape.count, threads), threads, 0, job.place.stream>>>(
        job, mostSweeps, ownSignals());
    GpuLab::checkLaunch("decomposeByThreads");
    if (awaitSignal(&Signals::unfinished, job.place.stream)) {
        throw notConvergedIn(mostSweeps);
    }
}

template void threadSvd(const SvdJob<float>&, unsigned);
template void threadSvd(const SvdJob<double>&, unsigned);

} // namespace TensorKernels::detail
