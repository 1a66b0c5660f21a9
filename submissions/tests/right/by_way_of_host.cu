// Each GPU function but the example's, as the CPU's on copies. That tests what the driver passes.
#include <type_traits>
#include <vector>

#include <gpulab/submission.h>

namespace {

/// A GPU array's stand-in on the host. One that is not const is copied back at the end.
template <class T>
class OnHost {
public:
    OnHost(T* array, std::size_t size) : array_(array), values_(size) {
        cudaMemcpy(values_.data(), array, size * sizeof(T), cudaMemcpyDeviceToHost);
    }
    ~OnHost() {
        if constexpr (!std::is_const_v<T>) {
            cudaMemcpy(array_, values_.data(), values_.size() * sizeof(T), cudaMemcpyHostToDevice);
        }
    }
    operator T*() { return values_.data(); }

private:
    T* array_;
    std::vector<std::remove_const_t<T>> values_;
};

} // namespace

Submission::Line Submission::gpuFit(std::size_t n, const double* x, const double* y) {
    return cpuFit(n, OnHost(x, n), OnHost(y, n));
}

void Submission::gpuScan(int n, int* out, const int* in) {
    cpuScan(n, OnHost(out, n), OnHost(in, n));
}

int Submission::gpuCompact(int n, int* out, const int* in) {
    return cpuCompact(n, OnHost(out, n), OnHost(in, n));
}

void Submission::gpuSort(int n, int* out, const int* in) {
    cpuSort(n, OnHost(out, n), OnHost(in, n));
}

int Submission::gpuPartition(int n, Path* out, const Path* in) {
    return cpuPartition(n, OnHost(out, n), OnHost(in, n));
}

void Submission::gpuTrain(Training training, float* weights) {
    OnHost offsets(training.offsets, training.models + 1);
    OnHost features(training.features, training.samples * (training.weightsEach - 1));
    OnHost y(training.y, training.samples);
    training.offsets = offsets;
    training.features = features;
    training.y = y;
    cpuTrain(training, OnHost(weights, training.models * training.weightsEach));
}

std::int64_t Submission::gpuSum(std::size_t n, const std::int32_t* values) {
    return cpuSum(n, OnHost(values, n));
}

std::uint64_t Submission::gpuDice(std::uint64_t trials, unsigned dice, unsigned total,
                                  std::uint64_t seed) {
    return cpuDice(trials, dice, total, seed);
}

void Submission::gpuMatmul(int m, int n, int k, float* c, const float* a, const float* b) {
    cpuMatmul(m, n, k, OnHost(c, m * n), OnHost(a, m * k), OnHost(b, k * n));
}

void Submission::gpuFft(int rows, int columns, double* out, const double* in) {
    cpuFft(rows, columns, OnHost(out, 2 * rows * columns), OnHost(in, 2 * rows * columns));
}

void Submission::gpuQr(int rows, int columns, double* q, double* r, const double* a) {
    cpuQr(rows, columns, OnHost(q, rows * columns), OnHost(r, columns * columns),
          OnHost(a, rows * columns));
}

void Submission::gpuSvd(int rows, int columns, double* u, double* s, double* vt, const double* a) {
    cpuSvd(rows, columns, OnHost(u, rows * columns), OnHost(s, columns),
           OnHost(vt, columns * columns), OnHost(a, rows * columns));
}

void Submission::gpuCp(int ni, int nj, int nk, int rank, int sweeps, double* a, double* b,
                       double* c, const double* x) {
    cpuCp(ni, nj, nk, rank, sweeps, OnHost(a, ni * rank), OnHost(b, nj * rank),
          OnHost(c, nk * rank), OnHost(x, ni * nj * nk));
}

void Submission::gpuTucker(int ni, int nj, int nk, int rank, double* core, double* u, double* v,
                           double* w, const double* x) {
    cpuTucker(ni, nj, nk, rank, OnHost(core, rank * rank * rank), OnHost(u, ni * rank),
              OnHost(v, nj * rank), OnHost(w, nk * rank), OnHost(x, ni * nj * nk));
}

void Submission::gpuTt(int ni, int nj, int nk, int rank, double* first, double* middle,
                       double* last, const double* x) {
    cpuTt(ni, nj, nk, rank, OnHost(first, ni * rank), OnHost(middle, rank * nj * rank),
          OnHost(last, rank * nk), OnHost(x, ni * nj * nk));
}
