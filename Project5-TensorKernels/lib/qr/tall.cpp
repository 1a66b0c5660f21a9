// Shifted Cholesky QR, repeated. Householder's QR of a large matrix streams it through memory again
// and again, a few columns at a time. But R is also the Cholesky factor of At A, and Q = A inv(R):
// two matrix products that each read A once. The catch is that At A squares the condition number,
// so Q comes out only nearer to orthogonal, by a factor of about 10^7 in doubles. So the pass is
// repeated on Q until it finds nearly orthogonal columns (Fukaya and others, 2020). Each pass first
// bounds the error that it would add, and a matrix that fails the bound goes to Householder's QR.
// The matrices of a batch take their passes together.
#include <array>

#include "core/signals.h"
#include "qr/cholesky.h"
#include "qr/gram.h"
#include "qr/rungs.h"

namespace TensorKernels::detail {
namespace {

// Enough for a matrix that is singular but for its rounding errors.
constexpr unsigned mostPasses = 6;

// A product cannot be written over its input, so the passes move the rows between Q's memory and
// another place. One large matrix is kept as two halves, and that place is half a matrix up from
// Q, which needs only half a copy more. Otherwise the first half is everything.
template <class T>
using Halves = std::array<RowBlock<T>, 2>;

template <class T>
class CholeskyPasses {
public:
    explicit CholeskyPasses(const QrJob<T>& job) : job_(job) {
        if (place_.onGpu && n_ > panelRows) { // The panels' products pass over G's lower half too.
            fillDeviceBytes(work_.data(), 0, workSize() * sizeof(T), place_.stream);
        }
    }

    CholeskyOutcome run() {
        for (unsigned pass = 1;; ++pass) {
            const CholeskyStep<T> step = stepOf(pass);
            const bool isLast = !factorGram(step) || step.isFinal;
            // Where a pass takes long, it pays to wait and see whether it was in vain.
            if (n_ > 2 * panelRows && findUnsafe().size() == count_) {
                return {pass, unsafe_};
            }
            if (job_.wantsQ || !isLast) {
                applyInverse(step, isLast);
            }
            if (pass > 1) {
                multiplyFactors(step);
            }
            if (isLast) {
                bringRowsToQ();
                return {pass, findUnsafe()};
            }
        }
    }

private:
    enum class Where { InA, InQ, Away };

    std::size_t workSize() const { return count_ * n_ * CholeskyStep<T>::pitchFor(n_); }

    template <class Entry>
    Halves<Entry> halvesOf(Entry* matrix) const {
        const std::size_t rows = job_.shape.rows;
        const bool isHalved = count_ == 1 && job_.spare == nullptr && rows >= 16 * n_ &&
                              rows / 2 * n_ * sizeof(T) > freeScratchBytes;
        const std::size_t top = isHalved ? (rows + 1) / 2 : rows;
        return {{{matrix, top}, {matrix + top * n_, rows - top}}};
    }

    Halves<T> away() {
        const Halves<T> home = halvesOf(job_.q);
        T* const spare =
            job_.spare != nullptr ? job_.spare : spare_.get(count_ * home[0].rows * n_);
        return {{{spare, home[0].rows}, {job_.q, home[1].rows}}};
    }

    CholeskyStep<T> stepOf(unsigned pass) {
        return {.n = n_,
                .count = count_,
                .work = work_.data(),
                .r = pass == 1 ? job_.r : laterFactor_.get(count_ * n_ * n_),
                .columns = columns_.data(),
                .matrices = matrices_.data(),
                .isFirst = pass == 1,
                .isFinal = pass == mostPasses};
    }

    // Returns whether another pass is needed.
    bool factorGram(const CholeskyStep<T>& step) const {
        if (!place_.onGpu) {
            std::vector<double> gram(n_ * n_);
            for (const RowBlock<const T>& half : rows_) {
                addGramOnCpu(half, n_, gram.data());
            }
            for (std::size_t i = 0; i < n_; ++i) {
                std::transform(&gram[i * n_], &gram[i * n_] + n_, step.gram().row(0, i),
                               [](double sum) { return static_cast<T>(sum); });
            }
            return choleskyOnCpu(step);
        }
        for (std::size_t half = 0; half < 2 && rows_[half].rows > 0; ++half) {
            GPULAB_ON_GPU(formGramsOnGpu(rows_[half].data, {rows_[half].rows, n_, count_},
                                         step.gram(), half > 0, place_.stream));
        }
        bool needsMore = false;
        GPULAB_ON_GPU(needsMore = choleskyOnGpu(step, place_.stream));
        return needsMore;
    }

    // The halves go in the order in which neither lands on the other.
    void applyInverse(const CholeskyStep<T>& step, bool isLast) {
        const bool goesToQ = where_ == Where::InA ? isLast : where_ == Where::Away;
        const Halves<T> to = goesToQ ? halvesOf(job_.q) : away();
        for (const std::size_t half : {goesToQ ? 1 : 0, goesToQ ? 0 : 1}) {
            const std::size_t rows = to[half].rows;
            const Chunks strips = stripsOf({rows, n_, count_});
            for (std::size_t strip = 0; strip < strips.count(); ++strip) {
                const std::size_t left = strips.begin(strip);
                const std::size_t right = strips.end(strip);
                multiplyEach<T>({.a = packed(rows_[half].data, rows, n_),
                                 .b = step.inverse().from(left, 0),
                                 .c = packed(to[half].data, rows, n_).from(0, left),
                                 .shape = {rows, right - left, right, false, true},
                                 .count = count_},
                                place_);
            }
            rows_[half] = {to[half].data, rows};
        }
        where_ = goesToQ ? Where::InQ : Where::Away;
    }

    // After an odd number of passes.
    void bringRowsToQ() const {
        for (const std::size_t half : {1, 0}) {
            if (job_.wantsQ && where_ == Where::Away) {
                copyValues(rows_[half].data, count_ * rows_[half].rows * n_,
                           halvesOf(job_.q)[half].data);
            }
        }
    }

    // R is the product of the passes' factors.
    void multiplyFactors(const CholeskyStep<T>& step) {
        multiplyEach<T>({step.factor(),
                         packed(job_.r, n_, n_),
                         packed(step.work, n_, n_),
                         {n_, n_, n_},
                         count_},
                        place_);
        copyValues(step.work, count_ * n_ * n_, job_.r);
    }

    void copyValues(const T* from, std::size_t size, T* to) const {
        if (size > 0) {
            scaleValues<T>(from, size, to, 1, place_);
        }
    }

    // Waits for the stream.
    const std::vector<std::size_t>& findUnsafe() {
        if (!place_.onGpu || awaitSignal(&Signals::unsafe, place_.stream)) {
            const std::vector<MatrixFacts> facts = fetch(matrices_.data(), count_, place_);
            unsafe_.clear();
            for (std::size_t i = 0; i < count_; ++i) {
                if (facts[i].isUnsafe != 0) {
                    unsafe_.push_back(i);
                }
            }
        }
        return unsafe_;
    }

    QrJob<T> job_;
    std::size_t n_ = job_.shape.columns;
    std::size_t count_ = job_.shape.count;
    Place place_ = job_.place;
    Halves<const T> rows_ = halvesOf(job_.a); // As the passes so far have left them.
    Where where_ = Where::InA;
    Workspace<T> work_{workSize(), place_};
    Workspace<ColumnFacts<T>> columns_{count_ * n_, place_};
    Workspace<MatrixFacts> matrices_{count_, place_};
    GrowingWorkspace<T> spare_{place_};
    GrowingWorkspace<T> laterFactor_{place_};
    std::vector<std::size_t> unsafe_;
};

} // namespace

template <class T>
CholeskyOutcome tryCholeskyQr(const QrJob<T>& job) {
    return CholeskyPasses<T>(job).run();
}

template <class T>
void tallQr(const QrJob<T>& job) {
    const std::vector<std::size_t> unsafe = tryCholeskyQr(job).unsafe;
    if (!unsafe.empty()) {
        householderQr(job, unsafe);
    }
}

template CholeskyOutcome tryCholeskyQr(const QrJob<float>&);
template CholeskyOutcome tryCholeskyQr(const QrJob<double>&);
template void tallQr(const QrJob<float>&);
template void tallQr(const QrJob<double>&);

} // namespace TensorKernels::detail
