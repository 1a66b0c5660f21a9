cmake_minimum_required(VERSION 3.25)
project(TensorKernels LANGUAGES CXX)
include(../cmake/GpuLab.cmake)

# The other subprojects do not need these, so the solution can do without, unless this was asked for.
set(need QUIET)
if(PROJECT_IS_TOP_LEVEL OR GPULAB_PROJECTS)
    set(need REQUIRED)
endif()
find_package(OpenBLAS MODULE ${need})
find_package(FFTW MODULE ${need})
if(NOT OpenBLAS_FOUND OR NOT FFTW_FOUND)
    message(STATUS "GpuLab: leaving out Project 5, which needs OpenBLAS, LAPACKE and FFTW")
    return()
endif()

gpulab_library(TensorKernels lib/*.cpp lib/*.cu)
gpulab_publish(TensorKernels)
target_include_directories(GpuLabTensorKernels PRIVATE lib)
target_link_libraries(GpuLabTensorKernels
    PUBLIC GpuLab::Common
    PRIVATE OpenBLAS::WithLapacke FFTW::FFTW)
if(GPULAB_HAS_CUDA)
    target_link_libraries(GpuLabTensorKernels PRIVATE CUDA::cublas CUDA::cusolver CUDA::cufft)
endif()

if(NOT GPULAB_DRIVERS)
    return()
endif()

# All of the executable but main(), so that the tests walk the same ladders.
gpulab_library(TensorKernelsDriver src/commands/*.cpp src/driver/*.cpp)
target_include_directories(GpuLabTensorKernelsDriver PUBLIC lib src)
target_link_libraries(GpuLabTensorKernelsDriver PUBLIC GpuLab::TensorKernels GpuLab::Harness)

gpulab_driver(tensor_kernels src/main.cpp)
target_link_libraries(tensor_kernels PRIVATE GpuLab::TensorKernelsDriver)

if(GPULAB_TESTS)
    gpulab_tests(tensor_kernels_tests tests/*.cpp)
    target_link_libraries(tensor_kernels_tests PRIVATE GpuLab::TensorKernelsDriver)
    add_test(NAME tensor_kernels.driver COMMAND tensor_kernels -N 32 -r 1)
endif()
