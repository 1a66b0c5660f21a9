// The ways in which course code writes CUDA, each with the result that CUDA's manual gives it.
#include <curand_kernel.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include "support.cuh"

namespace Forms {

struct Pair {
    int first;
    int second;
};

__global__ void store(int* out, const int* unless, Pair pair, int more = 100) {
    *out = unless != nullptr ? -1 : pair.first + pair.second + more;
}

template <int Factor, class T>
__global__ void __launch_bounds__(32) scale(T* __restrict__ out, const int* unless = nullptr) {
    *out *= unless != nullptr ? 0 : Factor;
}

__global__ void placeOf(int* out) {
    const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    out[block * 48 + thread] = __shfl_sync(~0U, static_cast<int>(block * 48 + thread), 0);
}

extern __shared__ int twice[];
extern __shared__ int twice[]; // NOLINT(readability-redundant-declaration)
extern __device__ int declaredFirst;
__device__ int declaredFirst = 1;

inline __device__ __forceinline__ int one() {
    return declaredFirst;
}

__constant__ int weights[3];
__device__ int counter = 5, spare[2];
__managed__ int seen;
__device__ const int table[] = {7, 8};

__global__ void useVariables() {
    spare[1] = weights[2] * table[threadIdx.x];
    seen = (counter += one()) + spare[0] + spare[1];
}

template <class T, int Size>
__global__ void reverseTwice(T* values) {
    static __shared__ volatile T first[Size], second[2][Size / 2];
    __shared__ union {
        T whole;
        char bytes[sizeof(T)];
    } last;
    extern __shared__ __align__(16) unsigned char room[];
    auto* const third = reinterpret_cast<T*>(room);
    const unsigned i = threadIdx.x;
    third[i] = values[i];
    first[i] = third[i];
    last.whole = 10;
    __syncthreads();
    second[i % 2][i / 2] = first[Size - 1 - i];
    values[i] = second[i % 2][i / 2] + third[0] + last.whole;
}

} // namespace Forms

#define LAUNCH_ONE(kernel) kernel<<<1, 1>>>

TEST(Launch, ConvertsArgumentsAsACallDoesAndEvaluatesThemOnce) {
    int* const out = zeros(3);
    int* next = out;
    // clang-format off
#ifndef __clang__ // Visual Studio spaces a launch so, which nvcc takes and clang-tidy does not.
    Forms::store << <1, 1 >> > (next++, NULL, {1, 2}, 3.5);
#endif
    if (next != nullptr) ::Forms::store<<<dim3(1), 1, 0, 0>>>(next++, nullptr, Forms::Pair{4, 5}); // NOLINT
    // clang-format on
    const auto kernel = Forms::store;
    (*kernel)<<<(3 >> 1), 1>>>(next++, out, {}, 0);
    EXPECT_EQ(onHost(out, 3), (Ints{6, 109, -1}));
}

TEST(Launch, DeducesTemplateArgumentsAlsoInAMacro) {
    int* const out = onGpu(Ints{1});
    // NOLINTBEGIN(modernize-use-nullptr): students write these.
    Forms::scale<(4 > 3) + 2><<<1, 1>>>(out, 0);
    LAUNCH_ONE((Forms::scale<5, int>))(out, NULL);
    // NOLINTEND(modernize-use-nullptr)
    EXPECT_EQ(onHost(out, 1), Ints{15});
}

TEST(Launch, FormsWarpsAlongXThenYThenZ) {
    int* const out = zeros(12 * 48);
    Forms::placeOf<<<dim3(2, 3, 2), dim3(4, 3, 4)>>>(out);
    const Ints found = onHost(out, 12 * 48);
    for (int i = 0; i < 12 * 48; ++i) {
        ASSERT_EQ(found[i], i / 48 * 48 + i % 48 / 32 * 32);
    }
}

TEST(Launch, ReturnsTheErrorsOfAGpuOnce) {
    int* const out = onGpu(Ints{1});
    for (const dim3 block : {dim3(0), dim3(1025), dim3(33, 32), dim3(1, 1, 65)}) {
        Forms::scale<2><<<1, block>>>(out);
        EXPECT_EQ(cudaPeekAtLastError(), cudaErrorInvalidConfiguration);
        EXPECT_STREQ(cudaGetErrorString(cudaGetLastError()), "invalid configuration argument");
    }
    Forms::scale<2><<<dim3(1, 65536), 1>>>(out);
    EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidConfiguration);
    Forms::scale<2><<<1, 1, 1 << 20>>>(out);
    EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
    EXPECT_EQ(cudaGetLastError(), cudaSuccess);
    EXPECT_EQ(onHost(out, 1), Ints{1});
}

TEST(Memory, HoldsVariablesOfEverySpace) {
    const int given[] = {2, 3};
    ASSERT_EQ(cudaMemcpyToSymbol(Forms::weights, given, sizeof(given), sizeof(int)), cudaSuccess);
    Forms::useVariables<<<1, 1>>>();
    int counter = 0;
    cudaMemcpyFromSymbol(&counter, Forms::counter, sizeof(counter));
    EXPECT_EQ(counter, 6);
    EXPECT_EQ(Forms::seen, 6 + 3 * 7);
    EXPECT_EQ(cudaMemcpyToSymbol(Forms::weights, given, sizeof(given), 8), cudaErrorInvalidValue);
    EXPECT_EQ(cudaMemset(Forms::spare, 0, 4), cudaErrorInvalidValue);
    EXPECT_DEATH((Forms::scale<2><<<1, 1>>>(Forms::spare)), "only from cudaGetSymbolAddress");
    void* address = nullptr;
    cudaGetSymbolAddress(&address, Forms::spare);
    EXPECT_EQ(cudaMemset(address, 0, 4), cudaSuccess);
    cudaGetLastError();
}

TEST(Memory, TakesSharedArraysHoweverTheyAreDeclared) {
    int* const values = onGpu(Ints{1, 2, 3, 4});
    Forms::reverseTwice<int, 4><<<1, 4, 4 * sizeof(int)>>>(values);
    EXPECT_EQ(onHost(values, 4), (Ints{15, 14, 13, 12}));
}

TEST(Memory, RefusesBadCalls) {
    int host[2]{};
    int* const data = zeros(1);
    void* huge = nullptr;
    EXPECT_EQ(cudaMalloc(&huge, SIZE_MAX), cudaErrorMemoryAllocation);
    EXPECT_EQ(cudaMemcpy(host, data, 8, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
    EXPECT_EQ(cudaMemcpy(host, data, 4, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
    EXPECT_EQ(cudaMemset(host, 0, 4), cudaErrorInvalidValue);
    EXPECT_EQ(cudaFree(host), cudaErrorInvalidValue);
    EXPECT_EQ(cudaFree(data), cudaSuccess);
    EXPECT_EQ(cudaFree(data), cudaErrorInvalidValue);
    EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
}

TEST(Warp, ShufflesWithinSegments) {
    EXPECT_EQ(resultsOf(8, [](int i) { return __shfl_sync(0xFF, i, 5, 4); }),
              (Ints{1, 1, 1, 1, 5, 5, 5, 5}));
    EXPECT_EQ(resultsOf(8, [](int i) { return __shfl_up_sync(0xFF, i, 1, 4); }),
              (Ints{0, 0, 1, 2, 4, 4, 5, 6}));
    EXPECT_EQ(resultsOf(8, [](int i) { return __shfl_down_sync(0xFF, 1.0 * i, 2, 4); }),
              (Ints{2, 3, 2, 3, 6, 7, 6, 7}));
    EXPECT_EQ(resultsOf(8, [](int i) { return __shfl_xor_sync(0xFF, i, 5, 4); }),
              (Ints{0, 1, 2, 3, 1, 0, 3, 2}));
}

TEST(Warp, VotesAmongTheLanesOfTheMask) {
    EXPECT_EQ(resultsOf(4, [](int i) { return __ballot_sync(i < 2 ? 3 : 12, i != 2); }),
              (Ints{3, 3, 8, 8}));
    EXPECT_EQ(resultsOf(4, [](int i) { return __match_any_sync(15, i % 3); }), (Ints{9, 2, 4, 9}));
    EXPECT_EQ(resultsOf(4, [](int i) { return i % 2 == 0 ? __activemask() : 0; }),
              (Ints{5, 0, 5, 0}));
    EXPECT_EQ(resultsOf(2, [](int i) { return 2 * __any_sync(3, i) + __all_sync(3, i); }),
              (Ints{2, 2}));
    EXPECT_EQ(resultsOf(3, [](int i) { return __reduce_add_sync(7, i + 1); }), (Ints{6, 6, 6}));
    EXPECT_EQ(resultsOf(70, [](int i) { return __syncthreads_count(i % 2); }), Ints(70, 35));
}

TEST(Atomics, GiveTheOldValueAndLoseNoUpdate) {
    int* const out = onGpu(Ints{0, 0, 500, 0});
    float* const sum = onGpu(std::vector<float>{0});
    inThreads(3, 100, [=](int i) {
        atomicMax(out + 1, atomicAdd(out, 2));
        atomicMin(out + 2, i - 7);
        atomicInc(reinterpret_cast<unsigned*>(out + 3), 6);
        atomicAdd(sum, 0.5F);
    });
    EXPECT_EQ(onHost(out, 4), (Ints{600, 598, -7, 300 % 7}));
    EXPECT_EQ(onHost(sum, 1).front(), 150);
}

TEST(Libraries, CurandGivesPhiloxsKnownAnswer) {
    const Ints words = resultsOf(2, [](int i) {
        curandStatePhilox4_32_10_t state;
        curand_init(0, 0, 3 * i, &state);
        return curand(&state);
    });
    EXPECT_EQ(words, (Ints{0x6627E8D5, static_cast<int>(0x9B00DBD8)}));
}

TEST(Libraries, ThrustSharesItsArraysWithKernels) {
    thrust::device_vector<int> values = thrust::host_vector<int>(4, 1);
    int* const raw = thrust::raw_pointer_cast(values.data());
    inThreads(1, 4, [=](int i) { raw[i] += 3 - i; });
    thrust::sort(values.begin(), values.end());
    const thrust::device_ptr<int> out(zeros(4));
    thrust::exclusive_scan(values.begin(), values.end(), out);
    EXPECT_EQ(onHost(out.get(), 4), (Ints{0, 1, 3, 6}));
    EXPECT_EQ(values[3], 4);
}
