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

# Joined and barely optimised, its largest kernel is also charged another kernel's shared memory.
set_source_files_properties(lib/cp/update.cu PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
gpulab_subproject(TensorKernels tensor_kernels -N 32 -r 1)
if(GPULAB_TESTS AND GPULAB_HAS_EMULATOR)
    gpulab_test_on_cards(tensor_kernels svd --only Jacobi -N 48)
endif()

target_link_libraries(GpuLabTensorKernels PRIVATE OpenBLAS::WithLapacke FFTW::FFTW)
foreach(user GpuLabTensorKernelsDriver tensor_kernels_emulated tensor_kernels_tests)
    if(TARGET ${user})
        target_link_libraries(${user} PRIVATE OpenBLAS::WithLapacke FFTW::FFTW)
    endif()
endforeach()
if(GPULAB_HAS_CUDA)
    target_link_libraries(GpuLabTensorKernels PRIVATE CUDA::cublas CUDA::cusolver CUDA::cufft)
endif()

# vcpkg puts only its own DLLs beside the executables.
if(WIN32 AND GPULAB_DRIVERS)
    find_file(OpenBLAS_DLL NAMES libopenblas.dll openblas.dll PATH_SUFFIXES bin)
    if(OpenBLAS_DLL)
        add_custom_command(TARGET GpuLabTensorKernelsDriver POST_BUILD VERBATIM
            COMMAND "${CMAKE_COMMAND}" -E make_directory "$<TARGET_FILE_DIR:tensor_kernels>"
            COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${OpenBLAS_DLL}" "$<TARGET_FILE_DIR:tensor_kernels>")
        if(GPULAB_INSTALL)
            install(FILES "${OpenBLAS_DLL}" TYPE BIN)
        endif()
    endif()
endif()
