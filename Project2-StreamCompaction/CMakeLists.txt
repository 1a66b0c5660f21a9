cmake_minimum_required(VERSION 3.25)
project(StreamCompaction LANGUAGES CXX)
include(../cmake/GpuLab.cmake)

gpulab_subproject(StreamCompaction stream_compaction -N 2^14)
if(GPULAB_TESTS AND GPULAB_HAS_EMULATOR)
    gpulab_test_on_cards(stream_compaction tuned --only tuned -N 2^15)
    gpulab_emulated_tests(stream_compaction tests/any_type_gpu_test.cu)
endif()

# A user's .cu file passes __device__ lambdas, and the standard library's function objects.
target_compile_options(GpuLabStreamCompaction INTERFACE
    "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--extended-lambda;--expt-relaxed-constexpr>")

# The CPU rungs move floats and signed integers as unsigned bit patterns.
target_compile_options(GpuLabStreamCompaction PRIVATE
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-fno-strict-aliasing>")
