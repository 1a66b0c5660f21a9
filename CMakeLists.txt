cmake_minimum_required(VERSION 3.25)
project(GpuLab LANGUAGES CXX)

include(cmake/GpuLab.cmake)

# Every ProjectN-Name folder is a subproject.
set(GPULAB_PROJECTS "" CACHE STRING "Numbers of the subprojects to build, such as 2;4. Empty: all")
file(GLOB subprojects RELATIVE "${PROJECT_SOURCE_DIR}" "Project[0-9]-*")
foreach(number IN LISTS GPULAB_PROJECTS)
    if(NOT subprojects MATCHES "Project${number}-")
        message(FATAL_ERROR "GPULAB_PROJECTS names ${number}; the subprojects are: ${subprojects}")
    endif()
endforeach()
foreach(subproject IN LISTS subprojects)
    string(SUBSTRING "${subproject}" 7 1 number)
    if(NOT GPULAB_PROJECTS OR number IN_LIST GPULAB_PROJECTS)
        add_subdirectory("${subproject}")
    endif()
endforeach()
