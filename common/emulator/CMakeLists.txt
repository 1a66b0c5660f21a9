# docs/emulation.md describes the three parts: the compiler's helper, the stand-ins, and the runtime.
gpulab_executable(gpulab_emulate compiler/*.cpp)
set_target_properties(gpulab_emulate PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "$<1:${CMAKE_BINARY_DIR}/tools>" UNITY_BUILD ON)
target_compile_options(gpulab_emulate PRIVATE -O1)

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
target_include_directories(GpuLabEmulator SYSTEM PUBLIC include)
target_link_libraries(GpuLabEmulator PRIVATE Boost::context backtrace)
if(GPULAB_INSTALL)
    install(TARGETS GpuLabEmulator DESTINATION "${CMAKE_INSTALL_BINDIR}/emulated")
endif()

# GpuLab::Common as it is with a toolkit, but on the emulator. Its kernels serve the harness, unwatched.
add_library(GpuLabEmulatedCommon STATIC)
gpulab_emulate(GpuLabEmulatedCommon never)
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
    gpulab_emulate(emulator_tests never)
    file(GLOB tests CONFIGURE_DEPENDS tests/*.cu)
    gpulab_emulated_unit(emulator_tests tests.cu "${tests}" WATCHED)
    target_compile_features(emulator_tests PRIVATE cxx_std_17)
    target_include_directories(emulator_tests PRIVATE ../include ../internal)
    target_link_libraries(emulator_tests PRIVATE GTest::gtest_main)
    set_target_properties(emulator_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${output}/emulated")
    gtest_discover_tests(emulator_tests TEST_PREFIX emulator. DISCOVERY_MODE PRE_TEST)
endif()
