// A block for each matrix. cuSOLVER spends several launches on one small matrix, with nearly all of
// the GPU idle. Here one launch takes the whole batch, and each matrix stays in shared memory from
// the time that it is read until Q and R are written. One that does not fit stays in global memory,
// so this is also the safe route for the larger matrices of a batch that Cholesky QR hands on.
#include "core/signals.h"
#include "qr/householder.cuh"
#include "qr/rungs.h"

namespace TensorKernels::detail {
namespace {

template <class T, bool InShared>
__global__ void __launch_bounds__(mostBlockThreads)
    factorBatch(QrJob<T> batch, const std::size_t* chosen, Signals* signals, T* spill,
                std::size_t words) {
    const auto rows = static_cast<unsigned>(batch.shape.rows);
    const auto columns = static_cast<unsigned>(batch.shape.columns);
    const auto k = static_cast<unsigned>(batch.k());
    T* const memory = memoryOfBlock<InShared>(spill, words);
    const BlockMatrix<T> matrix{memory + 2 * k, rows, columns, rows | 1};
    const Householder<T> householder{matrix, memory, memory + k};

    for (std::size_t number = blockIdx.x; number < batch.shape.count; number += gridDim.x) {
        const QrJob<T> job = batch.at(chosen != nullptr ? chosen[number] : number);
        const Scaling<T> scaling = matrix.loadScaled(job.a);
        householder.factor();
        matrix.forEachEntry(k, columns, [&](unsigned index, unsigned i, unsigned j) {
            const T entry = j == i ? householder.diagonal[i] : matrix.column(j)[i];
            job.r[index] = j < i ? 0 : entry * householder.signOf(i) * scaling.up();
            if (!scaling.isFinite() || !isfinite(job.r[index])) {
                signals->notFinite = 1;
            }
        });
        householder.formQ();
        matrix.forEachEntry(rows, k, [&](unsigned index, unsigned i, unsigned j) {
            job.q[index] = matrix.column(j)[i] * householder.signOf(j);
        });
    }
}

template <class T>
void launchBlocks(const QrJob<T>& job, const std::size_t* chosen, std::size_t mostSpilled) {
    const auto [rows, columns, count] = job.shape;
    // In a large batch, fewer groups repeat less work, and other blocks fill the multiprocessor.
    const bool isCrowded = count > 4 * GpuLab::gpuInfo().multiprocessors && rows * columns <= 4096;
    const BatchLaunch<T> launch(count, mostSpilled, (rows | 1) * columns + 2 * job.k(),
                                isCrowded ? columns / 4 : columns, job.place.stream);
    launch.run(factorBatch<T, true>, factorBatch<T, false>, "factorBatch", job, chosen,
               ownSignals());
}

} // namespace

template <class T>
void batchedQr(const QrJob<T>& job) {
    launchBlocks(job, nullptr, job.shape.count);
}

template <class T>
void batchedQrOf(const QrJob<T>& job, const std::vector<std::size_t>& chosen) {
    Workspace<std::size_t> numbers(chosen, job.place);
    // A caller that lends memory has little scratch left.
    launchBlocks(job.at(0, chosen.size()), numbers.data(),
                 job.spare != nullptr ? (job.shape.count + 1) / 2 : job.shape.count);
}

template void batchedQr(const QrJob<float>&);
template void batchedQr(const QrJob<double>&);
template void batchedQrOf(const QrJob<float>&, const std::vector<std::size_t>&);
template void batchedQrOf(const QrJob<double>&, const std::vector<std::size_t>&);

} // namespace TensorKernels::detail
