cmake_minimum_required(VERSION 3.25)
project(RobustGD LANGUAGES CXX)
include(../cmake/GpuLab.cmake)

gpulab_library(RobustGD lib/*.cpp lib/*.cu)
gpulab_publish(RobustGD)
target_link_libraries(GpuLabRobustGD PUBLIC GpuLab::Common)

if(NOT GPULAB_DRIVERS)
    return()
endif()

# All of the executable but main(), so that the tests walk the same ladders.
gpulab_library(RobustGDDriver src/command/*.cpp src/driver/*.cpp)
target_include_directories(GpuLabRobustGDDriver PUBLIC lib src)
target_link_libraries(GpuLabRobustGDDriver PUBLIC GpuLab::RobustGD GpuLab::Harness)

gpulab_driver(robust_gd src/main.cpp)
target_link_libraries(robust_gd PRIVATE GpuLab::RobustGDDriver)

if(GPULAB_TESTS)
    gpulab_tests(robust_gd_tests tests/*.cpp)
    target_link_libraries(robust_gd_tests PRIVATE GpuLab::RobustGDDriver)
    add_test(NAME robust_gd.driver COMMAND robust_gd -N 1 -r 1 --only training)
    if(NOT GPULAB_SANITIZE) # It would take minutes.
        add_test(NAME robust_gd.scenarios COMMAND robust_gd -N 1 --only "auto fit" --out scenarios)
    endif()
endif()
