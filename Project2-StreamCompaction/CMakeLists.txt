cmake_minimum_required(VERSION 3.25)
project(StreamCompaction LANGUAGES CXX)
include(../cmake/GpuLab.cmake)

gpulab_subproject(StreamCompaction stream_compaction -N 2^14)
if(GPULAB_TESTS AND GPULAB_HAS_EMULATOR)
    gpulab_test_on_cards(stream_compaction --only tuned -N 2^15)
endif()

# The CPU rungs move floats and signed integers as unsigned bit patterns.
target_compile_options(GpuLabStreamCompaction PRIVATE
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-fno-strict-aliasing>")
