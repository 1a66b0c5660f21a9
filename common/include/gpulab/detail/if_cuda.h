#pragma once

/// A function from a .cu file, or nullptr in a build that compiles none.
#ifdef GPULAB_HAS_CUDA
#define GPULAB_IF_CUDA(function) function
#else
#define GPULAB_IF_CUDA(function) nullptr
#endif
