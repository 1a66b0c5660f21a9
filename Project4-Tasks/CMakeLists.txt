cmake_minimum_required(VERSION 3.25)
project(Tasks LANGUAGES CXX)
include(../cmake/GpuLab.cmake)

gpulab_library(Tasks lib/*.cpp lib/*.cu)
gpulab_publish(Tasks)
target_link_libraries(GpuLabTasks PUBLIC GpuLab::Common)

if(NOT GPULAB_DRIVERS)
    return()
endif()

# All of the executable but main(), so that the tests walk the same ladders.
gpulab_library(TasksDriver src/commands/*.cpp src/driver/*.cpp)
target_include_directories(GpuLabTasksDriver PUBLIC lib src)
target_link_libraries(GpuLabTasksDriver PUBLIC GpuLab::Tasks GpuLab::Harness)

gpulab_driver(tasks src/main.cpp)
target_link_libraries(tasks PRIVATE GpuLab::TasksDriver)

if(GPULAB_TESTS)
    gpulab_tests(tasks_tests tests/*.cpp)
    target_link_libraries(tasks_tests PRIVATE GpuLab::TasksDriver)
    add_test(NAME tasks.driver COMMAND tasks -N 2^12 -r 1)
endif()
