// The functions that a submission may define. Each one that it does becomes a rung of the driver.
//
//     #include <gpulab/submission.h>
//
//     void Submission::cpuScan(int n, int* out, const int* in) { ... }
//
// Write `Submission::` as here, so that a wrong signature is a compiler error. A cpu function gets
// host memory, and a gpu function GPU memory; it need not wait for its kernels. No array overlaps
// another, no size is 0, and outputs start as rubbish. Matrices are stored row by row.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef _WIN32
#define GPULAB_SUBMITTED __declspec(dllexport)
#else
#define GPULAB_SUBMITTED __attribute__((visibility("default")))
#endif

/// Makes `function`, which has the signature of `Like`, a further rung beside that one:
///
///     GPULAB_VARIANT(gpuScan, workEfficient); // The rung "my gpu scan (workEfficient)".
#define GPULAB_VARIANT(Like, function)                                                             \
    static const bool is##Like##function##Known = Submission::detail::addVariant(                  \
        #Like, #function,                                                                          \
        reinterpret_cast<void*>(static_cast<decltype(&Submission::Like)>(function)))

namespace Submission {
namespace detail {

struct Skipped {
    const char* why;
};

bool addVariant(const char* function, const char* label, void* address);
void* scratchBytes(std::size_t bytes);

} // namespace detail

/// Leaves the function. Its case is listed as skipped, with that reason.
[[noreturn]] inline void skip(const char* why = "not written yet") {
    throw detail::Skipped{why};
}

/// The threads for a block that the driver asks for: 256, or each in turn for `bench
/// --block-sizes`.
unsigned blockSize();

/// For a gpu function: GPU memory that lasts until it returns, and starts as rubbish. The next call
/// gets the same memory, so the timed runs allocate none.
template <class T>
T* scratch(std::size_t count) {
    return static_cast<T*>(detail::scratchBytes(count * sizeof(T)));
}

/// y = slope * x + intercept.
struct Line {
    double slope;
    double intercept;
};

/// What a path tracer keeps of a path: 44 bytes.
struct Path {
    float origin[3];
    float direction[3];
    float color[3];
    int pixelIndex;
    int remainingBounces;
};

/// Linear models, to train by the trimmed gradient descent that INSTRUCTIONS.md gives.
struct Training {
    std::size_t models;
    unsigned weightsEach;         ///< Weight 0 is the constant.
    const std::uint64_t* offsets; ///< Model m has the samples from offsets[m] up to offsets[m + 1].
    std::size_t samples;          ///< Of all the models.
    const float* features;        ///< Weight j > 0 multiplies features[(j - 1) * samples + sample].
    const float* y;
    unsigned steps;
    unsigned batch; ///< A model with fewer samples takes them all.
    double epsilon;
    float zLimit;
    float huberDelta;
    float learningRate;
};

extern "C" {

// Project 1

/// The least-squares line through two or more points.
GPULAB_SUBMITTED Line cpuFit(std::size_t n, const double* x, const double* y);
GPULAB_SUBMITTED Line gpuFit(std::size_t n, const double* x, const double* y);

// Project 2

/// out[i] is the sum of the elements before in[i].
GPULAB_SUBMITTED void cpuScan(int n, int* out, const int* in);
GPULAB_SUBMITTED void gpuScan(int n, int* out, const int* in);

/// Keeps the elements that are not 0, in order, and returns their number.
GPULAB_SUBMITTED int cpuCompact(int n, int* out, const int* in);
GPULAB_SUBMITTED int gpuCompact(int n, int* out, const int* in);

/// From the lowest up. Some keys are negative.
GPULAB_SUBMITTED void cpuSort(int n, int* out, const int* in);
GPULAB_SUBMITTED void gpuSort(int n, int* out, const int* in);

/// The paths that have bounces remaining and then the others, each in their order. Returns the
/// number of the first.
GPULAB_SUBMITTED int cpuPartition(int n, Path* out, const Path* in);
GPULAB_SUBMITTED int gpuPartition(int n, Path* out, const Path* in);

// Project 3

/// Writes the weights, model by model. They start as 1.
GPULAB_SUBMITTED void cpuTrain(Training training, float* weights);
GPULAB_SUBMITTED void gpuTrain(Training training, float* weights);

// Project 4

GPULAB_SUBMITTED std::int64_t cpuSum(std::size_t n, const std::int32_t* values);
GPULAB_SUBMITTED std::int64_t gpuSum(std::size_t n, const std::int32_t* values);

/// out[i] = a[i] + b[i].
GPULAB_SUBMITTED void cpuAdd(std::size_t n, float* out, const float* a, const float* b);
GPULAB_SUBMITTED void gpuAdd(std::size_t n, float* out, const float* a, const float* b);

/// Labels each of n vertices with the smallest vertex of its component, and returns the number of
/// components. Vertex v has the neighbours from offsets[v] up to offsets[v + 1], and each edge is
/// listed at both its ends.
GPULAB_SUBMITTED std::size_t cpuComponents(std::size_t n, std::uint32_t* labels,
                                           const std::uint64_t* offsets,
                                           const std::uint32_t* neighbours);
GPULAB_SUBMITTED std::size_t gpuComponents(std::size_t n, std::uint32_t* labels,
                                           const std::uint64_t* offsets,
                                           const std::uint32_t* neighbours);

/// In how many trials fair dice, with faces 1 to 6, add up to `total`. Use any good generator.
GPULAB_SUBMITTED std::uint64_t cpuDice(std::uint64_t trials, unsigned dice, unsigned total,
                                       std::uint64_t seed);
GPULAB_SUBMITTED std::uint64_t gpuDice(std::uint64_t trials, unsigned dice, unsigned total,
                                       std::uint64_t seed);

// Project 5

/// C = A B, where A is m x k and B is k x n.
GPULAB_SUBMITTED void cpuMatmul(int m, int n, int k, float* c, const float* a, const float* b);
GPULAB_SUBMITTED void gpuMatmul(int m, int n, int k, float* c, const float* a, const float* b);

/// The forward 2-D transform, as NumPy's fft2. Both sizes are powers of two. Each entry is two
/// doubles: the real part, and the imaginary.
GPULAB_SUBMITTED void cpuFft(int rows, int columns, double* out, const double* in);
GPULAB_SUBMITTED void gpuFft(int rows, int columns, double* out, const double* in);

/// A = Q R, with rows >= columns. Q has A's shape, and orthonormal columns. R is square and upper
/// triangular, with no negative diagonal entry.
GPULAB_SUBMITTED void cpuQr(int rows, int columns, double* q, double* r, const double* a);
GPULAB_SUBMITTED void gpuQr(int rows, int columns, double* q, double* r, const double* a);

/// A = U diag(s) Vt, with rows >= columns. U has A's shape, Vt is square, and s falls towards 0.
GPULAB_SUBMITTED void cpuSvd(int rows, int columns, double* u, double* s, double* vt,
                             const double* a);
GPULAB_SUBMITTED void gpuSvd(int rows, int columns, double* u, double* s, double* vt,
                             const double* a);

// In these x is ni x nj x nk, with k running fastest, and the rank is not above any of the three.

/// Alternating least squares for x[i][j][k] = the sum over r of a[i][r] b[j][r] c[k][r]. The
/// factors come with starting values. Each sweep solves for a, then b, and then c.
GPULAB_SUBMITTED void cpuCp(int ni, int nj, int nk, int rank, int sweeps, double* a, double* b,
                            double* c, const double* x);
GPULAB_SUBMITTED void gpuCp(int ni, int nj, int nk, int rank, int sweeps, double* a, double* b,
                            double* c, const double* x);

/// x[i][j][k] is about the sum over p, q and r of core[p][q][r] u[i][p] v[j][q] w[k][r], as near as
/// HOSVD comes. Each of u, v and w has `rank` orthonormal columns.
GPULAB_SUBMITTED void cpuTucker(int ni, int nj, int nk, int rank, double* core, double* u,
                                double* v, double* w, const double* x);
GPULAB_SUBMITTED void gpuTucker(int ni, int nj, int nk, int rank, double* core, double* u,
                                double* v, double* w, const double* x);

/// x[i][j][k] is about the sum over p and q of first[i][p] middle[p][j][q] last[q][k], as near as
/// TT-SVD comes. `first`, and `middle` taken as (rank nj) x rank, have orthonormal columns.
GPULAB_SUBMITTED void cpuTt(int ni, int nj, int nk, int rank, double* first, double* middle,
                            double* last, const double* x);
GPULAB_SUBMITTED void gpuTt(int ni, int nj, int nk, int rank, double* first, double* middle,
                            double* last, const double* x);

} // extern "C"
} // namespace Submission
