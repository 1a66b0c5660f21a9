# GpuLab::Common is what the libraries stand on, and needs no package but the CUDA runtime.
if(GPULAB_HAS_CUDA)
    gpulab_library(Common src/core/*.cpp src/cuda/*.cpp src/cuda/*.cu)
    target_compile_definitions(GpuLabCommon PUBLIC GPULAB_HAS_CUDA)
    target_link_libraries(GpuLabCommon PUBLIC CUDA::cudart_static)
else()
    gpulab_library(Common src/core/*.cpp src/no_cuda.cpp)
endif()
gpulab_publish(Common)

find_package(Threads REQUIRED)
target_link_libraries(GpuLabCommon PUBLIC Threads::Threads)
find_package(OpenMP COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
    target_link_libraries(GpuLabCommon PRIVATE OpenMP::OpenMP_CXX)
else()
    message(WARNING "GpuLab: without OpenMP the threaded CPU rungs use one thread")
endif()

if(NOT GPULAB_DRIVERS)
    return()
endif()

# GpuLab::Harness is what the executables stand on: files, plots, the driver and the benchmark.
# They link GpuLab::Common after it, or else the emulated one.
find_package(CLI11 2 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(glm REQUIRED)
find_package(ICU 65 REQUIRED COMPONENTS uc)
find_package(Stb REQUIRED)
find_package(ZLIB REQUIRED)
gpulab_library(Harness src/files/*.cpp src/plot/*.cpp src/harness/*.cpp)
target_include_directories(GpuLabHarness PUBLIC include)
target_compile_options(GpuLabHarness PRIVATE ${GPULAB_DRIVER_FLAGS})
# Optimising CLI11 would take a quarter of this library's build, to parse a few flags.
set_source_files_properties(src/harness/program.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>")
target_include_directories(GpuLabHarness SYSTEM PRIVATE "${Stb_INCLUDE_DIR}")
target_link_libraries(GpuLabHarness
    PUBLIC fmt::fmt nlohmann_json::nlohmann_json
    PRIVATE CLI11::CLI11 FastFloat::fast_float glm::glm ICU::uc ZLIB::ZLIB
            ${CMAKE_DL_LIBS})
target_compile_definitions(GpuLabHarness PRIVATE GPULAB_MODULE_SUFFIX="${CMAKE_SHARED_MODULE_SUFFIX}")

if(LINUX AND NOT GPULAB_SANITIZE)
    add_subdirectory(emulator)
endif()

if(NOT GPULAB_TESTS)
    return()
endif()

# GpuLab::Testing is the main() and the helpers of every test suite.
gpulab_library(Testing testing/*.cpp)
target_include_directories(GpuLabTesting PUBLIC testing/include)
target_compile_definitions(GpuLabTesting PRIVATE GPULAB_CASES_DIR="${CMAKE_CURRENT_SOURCE_DIR}/tests/cases")
target_link_libraries(GpuLabTesting PUBLIC GpuLab::Harness GpuLab::Common GTest::gtest)

gpulab_tests(common_tests tests/*.cpp tests/*.cu)
target_include_directories(common_tests PRIVATE src)
target_link_libraries(common_tests PRIVATE glm::glm ZLIB::ZLIB)
