// One-sided Jacobi, with a block for each matrix. Rotating two columns makes them orthogonal, and
// sweeps over all pairs converge on A V = U S. Pairs that share no column rotate at the same time,
// and the matrix stays in shared memory throughout, so one launch takes the whole batch.
#include "qr/householder.cuh"
#include "svd/rungs.h"

namespace TensorKernels::detail {
namespace {

// Each column of `a` has its column of V below it, so that one loop rotates both. Returns whether
// the pair needed it.
template <class T>
__device__ bool rotatePair(const BlockMatrix<T>& a, unsigned first, unsigned second,
                           double tolerance) {
    T* const x = a.column(first);
    T* const y = a.column(second);
    T partials[3] = {};
    for (unsigned i = ownRowFrom(0); i < a.rows; i += groupLanes) {
        partials[0] += x[i] * x[i];
        partials[1] += y[i] * y[i];
        partials[2] += x[i] * y[i];
    }
    const double xx = groupSum(partials[0]);
    const double yy = groupSum(partials[1]);
    const double xy = groupSum(partials[2]);
    // A column far below the rounding error of the largest entry, 1, counts as zero.
    constexpr double negligible = epsilonOf<T> * epsilonOf<T> / 64;
    if (xx < negligible || yy < negligible || xy * xy <= tolerance * tolerance * xx * yy) {
        return false;
    }
    const double gap = yy - xx;
    const double tangent = 2 * xy / (gap + copysign(sqrt(gap * gap + 4 * xy * xy), gap));
    const double secantInverse = rsqrt(1 + tangent * tangent);
    const auto cosine = static_cast<T>(secantInverse);
    const auto sine = static_cast<T>(secantInverse * tangent);
    for (unsigned i = ownRowFrom(0); i < a.rows + a.columns; i += groupLanes) {
        const T left = x[i];
        const T right = y[i];
        x[i] = cosine * left - sine * right;
        y[i] = sine * left + cosine * right;
    }
    return true;
}

// A round-robin tournament: the last player stays put, and the others move round a circle. With an
// odd number of columns that player is a bye. Returns whether any pair was rotated.
template <class T>
__device__ bool sweep(const BlockMatrix<T>& a) {
    const unsigned circle = (a.columns - 1) | 1;
    const double tolerance = (2 + sqrt(static_cast<double>(a.rows))) * epsilonOf<T>;
    bool rotated = false;
    for (unsigned round = 0; round < circle; ++round) {
        for (unsigned pair = groupIndex(); pair <= circle / 2; pair += groupCount()) {
            const unsigned ahead = round + pair < circle ? round + pair : round + pair - circle;
            const unsigned behind = pair == 0       ? circle
                                    : round >= pair ? round - pair
                                                    : round + circle - pair;
            if (behind < a.columns) {
                rotated |= rotatePair(a, ahead, behind, tolerance);
            }
        }
        __syncthreads();
    }
    return __syncthreads_or(rotated ? 1 : 0) != 0;
}

// The singular values are the columns' lengths. Rounding in the rotations has stretched a column
// of V as much as that of A, so dividing by its length cancels that.
template <class T>
__device__ void measureColumns(const BlockMatrix<T>& a, T* values) {
    for (unsigned j = groupIndex(); j < a.columns; j += groupCount()) {
        T* const x = a.column(j);
        T ofA = 0;
        T ofV = 0;
        for (unsigned i = ownRowFrom(0); i < a.rows + a.columns; i += groupLanes) {
            (i < a.rows ? ofA : ofV) += x[i] * x[i];
        }
        ofA = sqrt(groupSum(ofA));
        ofV = sqrt(groupSum(ofV));
        for (unsigned i = ownRowFrom(a.rows); i < a.rows + a.columns; i += groupLanes) {
            x[i] /= ofV;
        }
        if (ownRowFrom(0) == 0) {
            values[j] = ofA / ofV;
        }
    }
    __syncthreads();
}

template <class T>
__device__ void orderLargestFirst(const T* values, unsigned size, unsigned* order) {
    for (unsigned j = threadIdx.x; j < size; j += blockDim.x) {
        unsigned place = 0;
        for (unsigned other = 0; other < size; ++other) {
            place += values[other] > values[j] || (values[other] == values[j] && other < j) ? 1 : 0;
        }
        order[place] = j;
    }
    __syncthreads();
}

template <class T, bool InShared>
__global__ void __launch_bounds__(mostBlockThreads)
    decomposeBatch(SvdJob<T> batch, unsigned mostSweeps, int* failed, T* spill, std::size_t words) {
    // A wide matrix is transposed, which exchanges U and V.
    const bool isWide = batch.shape.rows < batch.shape.columns;
    const auto rows = static_cast<unsigned>(isWide ? batch.shape.columns : batch.shape.rows);
    const auto k = static_cast<unsigned>(batch.k);
    T* const values = memoryOfBlock<InShared>(spill, words);
    // Not next to the values, whose last one is read as half of a pair while this is written.
    auto* const order = reinterpret_cast<unsigned*>(values + 3 * k);
    const BlockMatrix<T> a{values + 4 * k, rows, k, (rows + k) | 1};
    const BlockMatrix<T> sorted{a.data, rows, k, a.pitch, order};
    const Householder<T> householder{sorted, values + k, values + 2 * k};

    for (std::size_t number = blockIdx.x; number < batch.shape.count; number += gridDim.x) {
        const SvdJob<T> job = batch.at(number);
        const int exponent = a.loadScaled(job.a, isWide);
        a.forEachEntry(k, k, true, [&](unsigned, unsigned i, unsigned j) {
            a.column(j)[rows + i] = i == j ? 1 : 0;
        });
        __syncthreads();

        unsigned sweeps = 0;
        while (sweeps < mostSweeps && sweep(a)) {
            ++sweeps;
        }
        if (sweeps == mostSweeps && threadIdx.x == 0) {
            atomicMax(failed, 1);
        }
        measureColumns(a, values);
        orderLargestFirst(values, k, order);

        // Dividing the columns by their lengths would fail on a singular matrix. Their Q is the
        // same where they have a direction, and completes the basis where they have none.
        householder.factor();
        householder.formQ();

        for (unsigned j = threadIdx.x; j < k; j += blockDim.x) {
            job.s[j] = ldexp(values[order[j]], exponent);
        }
        sorted.forEachEntry(rows, k, isWide, [&](unsigned index, unsigned i, unsigned j) {
            (isWide ? job.vt : job.u)[index] = sorted.column(j)[i] * householder.signOf(j);
        });
        sorted.forEachEntry(k, k, !isWide, [&](unsigned index, unsigned i, unsigned j) {
            (isWide ? job.u : job.vt)[index] = sorted.column(j)[rows + i];
        });
    }
}

} // namespace

template <class T>
void jacobiSvd(const SvdJob<T>& job, unsigned mostSweeps) {
    const GpuLab::Stream stream = job.place.stream;
    const std::size_t pitch = (job.shape.rows + job.shape.columns) | 1;
    const DeviceScratch<int> failed(1, stream);
    GpuLab::fillBytes(failed.span(), 0, stream);
    const BatchLaunch<T> launch(job.shape.count, (pitch + 4) * job.k, (job.k + 1) / 2, stream);
    launch.run(decomposeBatch<T, true>, decomposeBatch<T, false>, "decomposeBatch", job, mostSweeps,
               failed.data());
    if (GpuLab::toHost(failed.span(), stream).front() != 0) {
        throw ConvergenceError("Jacobi's method did not converge in " + std::to_string(mostSweeps) +
                               " sweep(s)");
    }
}

template void jacobiSvd(const SvdJob<float>&, unsigned);
template void jacobiSvd(const SvdJob<double>&, unsigned);

} // namespace TensorKernels::detail
