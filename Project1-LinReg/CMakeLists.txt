cmake_minimum_required(VERSION 3.25)
project(LinReg LANGUAGES CXX)
include(../cmake/GpuLab.cmake)

if(NOT GPULAB_DRIVERS)
    # Only the driver calls Thrust and CUB, and they would take most of the time of `pip install`.
    set_source_files_properties(lib/fit/thrust.cu lib/peers/peers.cu PROPERTIES HEADER_FILE_ONLY ON)
endif()
gpulab_library(LinReg lib/*.cpp lib/*.cu)
gpulab_publish(LinReg)
target_link_libraries(GpuLabLinReg PUBLIC GpuLab::Common)

if(NOT GPULAB_DRIVERS)
    if(SKBUILD)
        add_subdirectory(python)
    endif()
    return()
endif()

# All of the executable but main(), so that the tests walk the same ladder.
gpulab_library(LinRegDriver
    src/command.cpp src/example.cpp src/fit_plot.cpp src/ladders.cpp src/line_problem.cpp
    src/reference.cpp src/report.cpp)
target_include_directories(GpuLabLinRegDriver PUBLIC lib src)
target_link_libraries(GpuLabLinRegDriver PUBLIC GpuLab::LinReg GpuLab::Harness)
# The reference finds each rounding error exactly, which a fused multiply-add would change.
set_source_files_properties(src/reference.cpp PROPERTIES COMPILE_OPTIONS
    "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>")

gpulab_driver(linreg src/main.cpp)
target_link_libraries(linreg PRIVATE GpuLab::LinRegDriver)

if(GPULAB_TESTS)
    gpulab_tests(linreg_tests tests/*.cpp tests/*.cu)
    target_link_libraries(linreg_tests PRIVATE GpuLab::LinRegDriver)
    add_test(NAME linreg.driver COMMAND linreg -N 1e5)
endif()
