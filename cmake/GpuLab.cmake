# Included after project() by the solution and by each subproject, so that either can be the top of
# a build. The first to do so sets up the options, CUDA and the `common` library.
if(TARGET GpuLab::Common)
    return()
endif()

set(GPULAB_VERSION 0.1.0)

option(GPULAB_TESTS "Build the Google Test suites" ${PROJECT_IS_TOP_LEVEL})
option(GPULAB_DRIVERS "Build the executables, not only the libraries" ${PROJECT_IS_TOP_LEVEL})
option(GPULAB_INSTALL "Give cmake --install its rules" ${PROJECT_IS_TOP_LEVEL})
set(GPULAB_TEST_FLAGS "" CACHE STRING "Compiler flags for the test suites' own C++ files")
set(GPULAB_DRIVER_FLAGS "" CACHE STRING "Compiler flags for the harness and the drivers' own files")
set(GPULAB_KERNEL_FLAGS "" CACHE STRING "With GPULAB_QUICK_COMPILE, nvcc's flags for the libraries' own kernels")
option(GPULAB_QUICK_COMPILE "Compile a target's files of each language as one, and barely optimise kernels" OFF)
option(GPULAB_WERROR "Treat warnings as errors" OFF)
option(GPULAB_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")

include(GpuLabCuda)
include(GpuLabTargets)
include(GpuLabInstall)
include(GpuLabEmulator)

if(GPULAB_DRIVERS)
    find_package(fmt 9 REQUIRED)
    find_package(nlohmann_json 3.9 REQUIRED)
    if(GPULAB_TESTS)
        enable_testing()
        find_package(GTest REQUIRED)
        include(GoogleTest)
    endif()
endif()

add_subdirectory("${CMAKE_CURRENT_LIST_DIR}/../common" common)
if(GPULAB_DRIVERS)
    include(GpuLabSubmission)
endif()
