# The compiled part of the Python package. `pip install` builds it, by way of pyproject.toml.
cmake_minimum_required(VERSION 3.25)
project(GpuLabPython LANGUAGES CXX)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
function(gpulab_ask_python result)
    execute_process(COMMAND "${Python_EXECUTABLE}" ${ARGN} OUTPUT_VARIABLE answer
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    set(${result} "${answer}" PARENT_SCOPE)
endfunction()
gpulab_ask_python(nanobind_ROOT -m nanobind --cmake_dir)
find_package(nanobind CONFIG REQUIRED)
find_package(OpenMP COMPONENTS CXX)

if(GpuLab_ROOT) # `make test` names the libraries that it has built already.
    find_package(GpuLab REQUIRED COMPONENTS LinReg StreamCompaction RobustGD Tasks TensorKernels)
else()
    gpulab_ask_python(GPULAB_SCIPY_OPENBLAS -c "import scipy_openblas32 as blas\nprint(blas.__path__[0])")
    add_subdirectory(.. libraries)
    find_package(CUDAToolkit QUIET)
endif()

nanobind_add_module(_core NB_STATIC src/binding.cpp src/module.cpp src/lines.cpp src/lists.cpp src/robust.cpp)
target_link_libraries(_core PRIVATE GpuLab::LinReg GpuLab::StreamCompaction GpuLab::RobustGD GpuLab::Tasks
                      $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
nanobind_add_module(_dense NB_STATIC src/binding.cpp src/tensors.cpp)
target_link_libraries(_dense PRIVATE GpuLab::TensorKernels)
set_target_properties(_dense PROPERTIES INSTALL_RPATH "${CUDAToolkit_LIBRARY_DIR}")

foreach(module _core _dense)
    set_target_properties(${module} PROPERTIES UNITY_BUILD ON COMPILE_WARNING_AS_ERROR "${GPULAB_WERROR}")
    # PyTorch and CuPy load CUDA runtimes of their own, whose symbols must not meet ours.
    target_link_options(${module} PRIVATE "$<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>")
    install(TARGETS ${module} LIBRARY DESTINATION gpulab)
endforeach()
