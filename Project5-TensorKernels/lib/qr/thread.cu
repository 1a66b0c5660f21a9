// A thread for each matrix. A 4 x 4 matrix has no work for a second thread: sharing it out costs
// more instructions than factoring it. So each thread does the whole of Householder's QR in its
// registers, and the time is that of reading A and writing Q and R.
#include "core/signals.h"
#include "qr/thread_matrix.cuh"

namespace TensorKernels::detail {
namespace {

template <class T>
__global__ void __launch_bounds__(ThreadBatch<T>::threads)
    factorByThreads(QrJob<T> job, Signals* signals) {
    const auto rows = static_cast<unsigned>(job.shape.rows);
    const auto columns = static_cast<unsigned>(job.shape.columns);
    const unsigned k = min(rows, columns);
    const ThreadBatch<T> batch(job.shape.count);

    ThreadMatrix<T> r = batch.load(job.a, {rows, columns});
    const Scaling<T> scaling = r.scaleDown();
    ThreadMatrix<T> q = r.factor();
    bool isFinite = scaling.isFinite();
    r.forEachEntry([&](unsigned, unsigned, T& entry) {
        entry *= scaling.up();
        isFinite &= isfinite(entry);
    });
    if (!isFinite) {
        signals->notFinite = 1;
    }
    batch.store(q, job.q, {rows, k});
    batch.store(r, job.r, {k, columns});
}

} // namespace

template <class T>
void threadQr(const QrJob<T>& job) {
    constexpr unsigned threads = ThreadBatch<T>::threads;
    factorByThreads<<<blocksFor(job.shape.count, threads), threads, 0, job.place.stream>>>(
        job, ownSignals());
    GpuLab::checkLaunch("factorByThreads");
}

template void threadQr(const QrJob<float>&);
template void threadQr(const QrJob<double>&);

} // namespace TensorKernels::detail
