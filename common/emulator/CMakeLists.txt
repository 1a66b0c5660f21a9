# docs/emulation.md describes the three parts: the compiler's helper, the stand-ins, and the runtime.
gpulab_executable(gpulab_emulate compiler/*.cpp)
set_target_properties(gpulab_emulate PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "$<1:${CMAKE_BINARY_DIR}/tools>" UNITY_BUILD ON)
target_compile_options(gpulab_emulate PRIVATE -O1)
if(NOT GPULAB_HAS_EMULATOR) # The helper serves every submission's build.
    return()
endif()

# One copy serves a twin and its submission. It is one unit, so that the checks are inlined.
add_library(GpuLabEmulator SHARED)
gpulab_set_up(GpuLabEmulator runtime/*.cpp)
gpulab_output_folder("${CMAKE_BINARY_DIR}/bin" output)
set_target_properties(GpuLabEmulator PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${output}/emulated"
    CXX_VISIBILITY_PRESET hidden
    INSTALL_RPATH_USE_LINK_PATH ON
    UNITY_BUILD ON
    UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(GpuLabEmulator PRIVATE -O3 -fno-semantic-interposition -Wno-subobject-linkage)
set_target_properties(GpuLabEmulator PROPERTIES INTERFACE_COMPILE_FEATURES "") # Submissions are C++17.

# The rest of CUDA's usual headers, which also hide a toolkit's. Those of the second kind are empty, so a
# file that includes one and uses nothing of it still runs.
foreach(header cuda_device_runtime_api.h crt/device_functions.h crt/host_defines.h device_atomic_functions.h
        device_functions.h driver_types.h host_defines.h math_functions.h sm_20_atomic_functions.h
        sm_20_intrinsics.h sm_30_intrinsics.h sm_60_atomic_functions.h vector_functions.h)
    file(CONFIGURE OUTPUT "other_headers/${header}" CONTENT "#include <cuda_runtime.h>\n")
endforeach()
foreach(header cooperative_groups.h cooperative_groups/reduce.h cooperative_groups/scan.h cub/cub.cuh
        cublas_v2.h cuComplex.h cuda/atomic cuda/barrier cuda/pipeline cuda_bf16.h cuda_fp16.h
        cuda_profiler_api.h cufft.h cusolverDn.h cusparse.h math_constants.h mma.h nvToolsExt.h
        nvtx3/nvToolsExt.h)
    file(CONFIGURE OUTPUT "uncovered_headers/${header}" CONTENT "// The emulator does not cover this.\n")
endforeach()
target_include_directories(GpuLabEmulator SYSTEM PUBLIC
    include "${CMAKE_CURRENT_BINARY_DIR}/other_headers" "${CMAKE_CURRENT_BINARY_DIR}/uncovered_headers")
target_link_libraries(GpuLabEmulator PRIVATE Boost::context backtrace)
if(GPULAB_INSTALL)
    install(TARGETS GpuLabEmulator DESTINATION "${CMAKE_INSTALL_BINDIR}/emulated")
endif()

# GpuLab::Common as it is with a toolkit, but on the emulator. Its kernels serve the harness, unwatched.
add_library(GpuLabEmulatedCommon STATIC)
gpulab_emulate(GpuLabEmulatedCommon stop)
file(GLOB host CONFIGURE_DEPENDS ../src/core/*.cpp ../src/cuda/*.cpp)
file(GLOB kernels CONFIGURE_DEPENDS ../src/cuda/*.cu)
gpulab_emulated_unit(GpuLabEmulatedCommon host "${host}" -w -O0)
gpulab_emulated_unit(GpuLabEmulatedCommon kernels.cu "${kernels}" -w -O1)
target_compile_definitions(GpuLabEmulatedCommon PUBLIC GPULAB_HAS_CUDA)
target_compile_features(GpuLabEmulatedCommon PUBLIC cxx_std_20)
target_include_directories(GpuLabEmulatedCommon PUBLIC ../include ../internal)
target_link_libraries(GpuLabEmulatedCommon PUBLIC Threads::Threads
                      PRIVATE $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)

if(GPULAB_TESTS)
    add_executable(emulator_tests)
    gpulab_emulate(emulator_tests stop)
    file(GLOB tests CONFIGURE_DEPENDS tests/*.cu)
    gpulab_emulated_unit(emulator_tests tests.cu "${tests}" WATCHED)
    target_compile_features(emulator_tests PRIVATE cxx_std_17)
    target_include_directories(emulator_tests PRIVATE ../include ../internal)
    target_link_libraries(emulator_tests PRIVATE GTest::gtest_main)
    set_target_properties(emulator_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${output}/emulated")
    gtest_discover_tests(emulator_tests TEST_PREFIX emulator. DISCOVERY_MODE PRE_TEST)
endif()
