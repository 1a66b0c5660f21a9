// Comes before each .cu file, as nvcc's own headers do. The file is compiled once, for the host and
// for an sm_75 at the same time.
#pragma once

#define GPULAB_EMULATED
#define __CUDACC__
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 4
#define __CUDA_ARCH__ 750

#include <assert.h>
#include <float.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cuda_runtime.h>

#include <gpulab/emulator/atomics.h>
#include <gpulab/emulator/math.h>
#include <gpulab/emulator/threads.h>
