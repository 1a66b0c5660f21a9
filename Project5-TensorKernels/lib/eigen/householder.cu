// Householder tridiagonalisation, in one kernel. A step reflects a column onto its first entry
// below the diagonal, by H = I - tau v vt, and replaces A by
//
//     H A H = A - v wt - w vt,   where p = tau A v and w = p - (tau p . v / 2) v.
//
// A step is little arithmetic, and needs all of the step before, so waiting is the whole cost. The
// rows of A are therefore dealt out to many blocks, and stay in their shared memory. The blocks
// talk once in a step: each sends its rows' entries of A v and of the next column. From those every
// block works out w and the next v for itself. While the messages travel, the reflections are
// multiplied up into Q.
#include "eigen/tridiagonal.h"

#include <gpulab/detail/launch.cuh>

#include "tensor/block_sum.cuh"

namespace TensorKernels::detail {
namespace {

// More blocks have less arithmetic each, but all of them read every message.
constexpr unsigned leastRowsInBlock = 4;
constexpr unsigned mostReflectingThreads = 1024;

// Each message has a place of its own, which holds this byte until it is sent. A double made of
// such bytes is a NaN that is never sent, so a message needs no flag and no fence.
constexpr unsigned char unsentByte = 0xFF;

// About one row of A, in step j.
struct alignas(16) RowMessage {
    double entry;   // In column j.
    double product; // Of the rest of the row with v.
};

__device__ bool isUnsent(double value) {
    return __double_as_longlong(value) == -1;
}

__device__ void send(RowMessage* to, RowMessage message) {
    // Arithmetic passes a NaN's bits on, and with these the receivers would wait for ever.
    if (isUnsent(message.entry) || isUnsent(message.product)) {
        message.entry = message.product = __longlong_as_double(-2);
    }
#ifdef GPULAB_HAS_PTX
    asm volatile("st.relaxed.gpu.global.v2.f64 [%0], {%1, %2};" ::"l"(to), "d"(message.entry),
                 "d"(message.product)
                 : "memory");
#else
    static_cast<volatile RowMessage*>(to)->entry = message.entry;
    static_cast<volatile RowMessage*>(to)->product = message.product;
#endif
}

__device__ RowMessage receive(const RowMessage* from) {
    RowMessage message{};
    do {
#ifdef GPULAB_HAS_PTX
        asm volatile("ld.relaxed.gpu.global.v2.f64 {%0, %1}, [%2];"
                     : "=d"(message.entry), "=d"(message.product)
                     : "l"(from)
                     : "memory");
#else
        const volatile RowMessage& sent = *from;
        message = {sent.entry, sent.product};
#endif
    } while (isUnsent(message.entry) || isUnsent(message.product));
    return message;
}

// A block's consecutive rows of A and of Q, and its copies of the vectors, in shared memory. In
// step j, only the rows and columns from j on change, and v starts as column j - 1.
class ReflectedRows {
public:
    static std::size_t bytesFor(std::size_t n, std::size_t rows) {
        return ((vectorCount + 2 * rows) * n + 1) * sizeof(double);
    }

    __device__ ReflectedRows(unsigned n, unsigned rowsInBlock)
        : n_(n), top_(blockIdx.x * rowsInBlock), rows_(min(rowsInBlock, n - top_)),
          v_(dynamicShared<double>()), lastV_(v_ + n), w_(lastV_ + n), p_(w_ + n), column_(p_ + n),
          a_(column_ + n), q_(a_ + rows_ * n), tau_(q_ + rows_ * n) {}

    // Q starts as I, and step 0 reflects nothing.
    __device__ void load(const double* upper) const {
        for (unsigned c = threadIdx.x; c < n_; c += blockDim.x) {
            v_[c] = lastV_[c] = w_[c] = 0;
            for (unsigned own = 0; own < rows_; ++own) {
                const unsigned i = top_ + own;
                a_[own * n_ + c] = upper[min(i, c) * n_ + max(i, c)];
                q_[own * n_ + c] = i == c ? 1 : 0;
            }
        }
        __syncthreads();
    }

    // A warp for each row. The last step's update shares a pass with this step's product, which
    // leaves out v[j] so that it need not wait for chooseReflection.
    __device__ void updateAndSend(unsigned j, RowMessage* messages) const {
        for (unsigned own = warpIndex(); own < rows_; own += warps()) {
            if (const unsigned i = top_ + own; i >= j) {
                double* const row = a_ + own * n_;
                const double vOfRow = lastV_[i];
                const double wOfRow = w_[i];
                const auto updated = [&](unsigned c) {
                    return fma(-vOfRow, w_[c], fma(-wOfRow, lastV_[c], row[c]));
                };
                const double entry = updated(j);
                const double product = warpSum(rewrite(row, j + 1, updated));
                if (laneIndex() == 0) {
                    send(messages + i, {entry, product});
                }
            }
        }
    }

    // The last warp turns the column into v, by changing its first entry, and finds tau.
    __device__ void chooseReflection(unsigned j, double* beside) const {
        constexpr double negligibleSquares = 1e-100;
        if (warpIndex() != warps() - 1) {
            return;
        }
        const double squares = timesV(v_, j + 1);
        if (laneIndex() == 0) {
            const bool reflects = squares > negligibleSquares;
            const double head = v_[j];
            const double image = reflects ? -copysign(sqrt(head * head + squares), head) : head;
            v_[j] = head - image;
            *tau_ = reflects ? 1 / (image * (image - head)) : 0;
            if (blockIdx.x == 0) {
                beside[j > 0 ? j - 1 : n_ - 1] = image; // Step 0 has the 0 that ends it.
            }
        }
    }

    // The last warps do this, since the first have the most messages to receive.
    __device__ void reflectQ(unsigned j) const {
        for (unsigned own = warps() - 1 - warpIndex(); own < rows_; own += warps()) {
            double* const row = q_ + own * n_;
            const double along = *tau_ * timesV(row, j);
            rewrite(row, j, [&](unsigned c) { return row[c] - along * v_[c]; });
        }
    }

    // Works out p, and returns p . v.
    __device__ double receiveProduct(unsigned j, const RowMessage* messages) const {
        __shared__ double ofWarps[warpLanes];
        double sum = 0;
        for (unsigned i = j + threadIdx.x; i < n_; i += blockDim.x) {
            const RowMessage message = receive(messages + i);
            const double p = *tau_ * (message.entry * v_[j] + message.product);
            p_[i] = p;
            column_[i] = message.entry;
            sum += p * v_[i];
        }
        return sumOverBlock(sum, ofWarps);
    }

    // Works out w, and column j of H A H, which becomes the next v.
    __device__ void updateColumn(unsigned j, double pDotV, double* diagonal) {
        double* const nextV = lastV_;
        const double along = *tau_ * pDotV / 2;
        for (unsigned i = j + threadIdx.x; i < n_; i += blockDim.x) {
            const double w = p_[i] - along * v_[i];
            const double entry = column_[i] - (v_[i] * (p_[j] - along * v_[j]) + w * v_[j]);
            w_[i] = w;
            nextV[i] = entry;
            if (i == j && blockIdx.x == 0) {
                diagonal[j] = entry;
            }
        }
        lastV_ = v_;
        v_ = nextV;
    }

    __device__ void storeQ(double* q) const {
        for (unsigned i = threadIdx.x; i < rows_ * n_; i += blockDim.x) {
            q[top_ * n_ + i] = q_[i];
        }
    }

private:
    static constexpr unsigned vectorCount = 5;
    static constexpr unsigned batch = 4; // The entries that a lane loads before it uses the first.

    __device__ static unsigned warps() { return blockDim.x / warpLanes; }

    // The warp's sum of row[c] v[c], from column `first` on.
    __device__ double timesV(const double* row, unsigned first) const {
        double sum = 0;
        for (first += laneIndex(); first < n_; first += batch * warpLanes) {
#pragma unroll
            for (unsigned k = 0; k < batch; ++k) {
                const bool isInRow = first + k * warpLanes < n_;
                const unsigned c = isInRow ? first + k * warpLanes : first;
                const double entry = row[c];
                sum += (isInRow ? entry : 0) * v_[c];
            }
        }
        return warpSum(sum);
    }

    // Replaces row[c] by valueAt(c) from column `first` on. Returns the lane's share of the new
    // row times v.
    template <class ValueAt>
    __device__ double rewrite(double* row, unsigned first, ValueAt valueAt) const {
        double sum = 0;
        for (first += laneIndex(); first < n_; first += batch * warpLanes) {
            double values[batch];
            double vs[batch];
#pragma unroll
            for (unsigned k = 0; k < batch; ++k) {
                // Past the row's end a lane loads its first entry again, which saves a branch.
                const unsigned c = first + k * warpLanes < n_ ? first + k * warpLanes : first;
                values[k] = valueAt(c);
                vs[k] = v_[c];
            }
#pragma unroll
            for (unsigned k = 0; k < batch; ++k) {
                if (const unsigned c = first + k * warpLanes; c < n_) {
                    row[c] = values[k];
                    sum += values[k] * vs[k];
                }
            }
        }
        return sum;
    }

    unsigned n_;
    unsigned top_;
    unsigned rows_;
    double* v_;
    double* lastV_;
    double* w_; // Of the last step.
    double* p_;
    double* column_;
    double* a_;
    double* q_;
    double* tau_;
};

// All blocks must run at once, since they wait for each other. `messages` is n x n.
__global__ void __launch_bounds__(mostReflectingThreads)
    reflectToTridiagonal(const double* upper, Tridiagonal form, unsigned rowsInBlock,
                         RowMessage* messages) {
    ReflectedRows rows(form.size, rowsInBlock);
    rows.load(upper);
    for (unsigned j = 0; j < form.size; ++j, messages += form.size) {
        rows.updateAndSend(j, messages);
        rows.chooseReflection(j, form.beside);
        __syncthreads();
        rows.reflectQ(j);
        const double pDotV = rows.receiveProduct(j, messages);
        rows.updateColumn(j, pDotV, form.diagonal);
        __syncthreads();
    }
    rows.storeQ(form.q);
}

unsigned rowsInBlockFor(std::size_t size) {
    return std::max(leastRowsInBlock, blocksFor(size, GpuLab::gpuInfo().multiprocessors));
}

std::size_t roomForRows() {
    return GpuLab::gpuInfo().sharedBytesPerBlock - warpLanes * sizeof(double);
}

} // namespace

bool canTridiagonalise(std::size_t size) {
    return ReflectedRows::bytesFor(size, rowsInBlockFor(size)) <= roomForRows();
}

void tridiagonalise(const double* a, Tridiagonal form, GpuLab::Stream stream) {
    const unsigned n = form.size;
    unsigned rows = rowsInBlockFor(n);
    const unsigned warps = rows + blocksFor(n, warpLanes); // For the rows of Q, and to receive.
    const DeviceScratch<RowMessage> messages(std::size_t{n} * n, stream);
    GpuLab::fillBytes(messages.span(), unsentByte, stream);

    RowMessage* sent = messages.data();
    void* arguments[] = {static_cast<void*>(&a), &form, &rows, static_cast<void*>(&sent)};
    allowSharedBytes(reflectToTridiagonal, roomForRows());
    GpuLab::checkCuda(
        cudaLaunchCooperativeKernel(reflectToTridiagonal, blocksFor(n, rows),
                                    std::min(warps * warpLanes, mostReflectingThreads), arguments,
                                    ReflectedRows::bytesFor(n, rows), stream),
        "reflectToTridiagonal");
}

} // namespace TensorKernels::detail
