cmake_minimum_required(VERSION 3.25)
project(LinReg LANGUAGES CXX)
include(../cmake/GpuLab.cmake)

# The reference finds each rounding error exactly, which a fused multiply-add would change.
set_source_files_properties(src/driver/reference.cpp PROPERTIES COMPILE_OPTIONS
    "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>")

gpulab_subproject(LinReg linreg -N 1e5)
