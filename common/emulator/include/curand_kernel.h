// cuRAND's generators for kernels. Every kind of state is Philox here, so only that one gives the
// words that it gives on a GPU.
#pragma once

#include <math.h>

#include <cuda_runtime.h>
#include <gpulab/philox.h>

struct curandStatePhilox4_32_10 {
    std::uint64_t seed;
    std::uint64_t sequence;
    std::uint64_t offset;
    GpuLab::PhiloxBlock block; ///< The one that holds the word at `offset`.
};
using curandStatePhilox4_32_10_t = curandStatePhilox4_32_10;
struct curandStateXORWOW : curandStatePhilox4_32_10 {};
using curandStateXORWOW_t = curandStateXORWOW;
using curandState = curandStateXORWOW;
using curandState_t = curandStateXORWOW;
struct curandStateMRG32k3a : curandStatePhilox4_32_10 {};
using curandStateMRG32k3a_t = curandStateMRG32k3a;

GPULAB_STAND_IN void curand_init(unsigned long long seed, unsigned long long sequence,
                                 unsigned long long offset, curandStatePhilox4_32_10* state) {
    *state = {seed, sequence, offset, GpuLab::philox(seed, sequence, offset / 4)};
}
GPULAB_STAND_IN void skipahead(unsigned long long words, curandStatePhilox4_32_10* state) {
    curand_init(state->seed, state->sequence, state->offset + words, state);
}
GPULAB_STAND_IN void skipahead_sequence(unsigned long long sequences,
                                        curandStatePhilox4_32_10* state) {
    curand_init(state->seed, state->sequence + sequences, state->offset, state);
}

GPULAB_STAND_IN unsigned curand(curandStatePhilox4_32_10* state) {
    const unsigned word = state->block.word[state->offset++ % 4];
    if (state->offset % 4 == 0) {
        skipahead(0, state);
    }
    return word;
}
GPULAB_STAND_IN uint4 curand4(curandStatePhilox4_32_10* state) {
    return {curand(state), curand(state), curand(state), curand(state)};
}

/// Above 0, and up to 1.
GPULAB_STAND_IN float curand_uniform(curandStatePhilox4_32_10* state) {
    return static_cast<float>(curand(state)) * 0x1p-32F + 0x1p-33F;
}
GPULAB_STAND_IN float4 curand_uniform4(curandStatePhilox4_32_10* state) {
    return {curand_uniform(state), curand_uniform(state), curand_uniform(state),
            curand_uniform(state)};
}
GPULAB_STAND_IN double curand_uniform_double(curandStatePhilox4_32_10* state) {
    return curand(state) * 0x1p-32 + 0x1p-32;
}
GPULAB_STAND_IN double curand_normal_double(curandStatePhilox4_32_10* state) {
    const double radius = sqrt(-2 * log(curand_uniform_double(state)));
    return radius * sin(2 * M_PI * curand_uniform_double(state));
}
GPULAB_STAND_IN float curand_normal(curandStatePhilox4_32_10* state) {
    return static_cast<float>(curand_normal_double(state));
}
