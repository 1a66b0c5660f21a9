cmake_minimum_required(VERSION 3.25)
project(StreamCompaction LANGUAGES CXX)
include(../cmake/GpuLab.cmake)

gpulab_library(StreamCompaction lib/*.cpp lib/*.cu)
gpulab_publish(StreamCompaction)
target_link_libraries(GpuLabStreamCompaction PUBLIC GpuLab::Common)
# The CPU rungs move floats and signed integers as unsigned bit patterns.
target_compile_options(GpuLabStreamCompaction PRIVATE
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-fno-strict-aliasing>")

if(NOT GPULAB_DRIVERS)
    return()
endif()

# All of the executable but main(), so that the tests walk the same ladders.
gpulab_library(StreamCompactionDriver
    src/commands.cpp src/expected.cpp src/int_problem.cpp src/ladders.cpp src/list_operations.cpp)
target_include_directories(GpuLabStreamCompactionDriver PUBLIC lib src)
target_link_libraries(GpuLabStreamCompactionDriver PUBLIC GpuLab::StreamCompaction GpuLab::Harness)

gpulab_driver(stream_compaction src/main.cpp)
target_link_libraries(stream_compaction PRIVATE GpuLab::StreamCompactionDriver)

if(GPULAB_TESTS)
    gpulab_tests(stream_compaction_tests tests/*.cpp tests/*.cu)
    target_link_libraries(stream_compaction_tests PRIVATE GpuLab::StreamCompactionDriver)
    add_test(NAME stream_compaction.driver COMMAND stream_compaction -N 2^16)
endif()
