# The kinds of target. Each takes files or patterns such as lib/*.cpp, so a new file needs no
# edit here. Without CUDA, .cu files are left out.

# Whether a file includes Thrust, CUB or another of NVIDIA's libraries that the emulator lacks.
function(gpulab_calls_vendor file result)
    file(STRINGS "${file}" lines REGEX "^#include .(.*vendor\\.cuh|cub/|cufft|peers/.*\\.cuh)")
    set(${result} "${lines}" PARENT_SCOPE)
endfunction()

# Replaces the .cu files in a list by two that include them all: one of the library's own kernels,
# which gets GPULAB_KERNEL_FLAGS, and one of the rest. Most of nvcc's time goes on headers, which it
# reads once for each architecture and once more for the host. A file with SKIP_UNITY_BUILD_INCLUSION
# stays apart.
function(gpulab_join_kernels target list_name)
    set(result "")
    foreach(source IN LISTS ${list_name})
        get_source_file_property(is_left_out "${source}" HEADER_FILE_ONLY)
        get_source_file_property(stays_apart "${source}" SKIP_UNITY_BUILD_INCLUSION)
        if(NOT source MATCHES "\\.cu$")
            list(APPEND result "${source}")
        elseif(stays_apart)
            list(APPEND result "${source}")
            set_property(SOURCE "${source}" APPEND PROPERTY COMPILE_OPTIONS ${GPULAB_KERNEL_FLAGS})
        elseif(NOT is_left_out)
            gpulab_calls_vendor("${source}" calls_vendor)
            if(calls_vendor OR target MATCHES "_tests$")
                string(APPEND text_rest "#include \"${source}\"\n")
            else()
                string(APPEND text_own "#include \"${source}\"\n")
            endif()
        endif()
    endforeach()
    set(flags_own ${GPULAB_KERNEL_FLAGS})
    foreach(part own rest)
        if(text_${part})
            set(joined "${CMAKE_CURRENT_BINARY_DIR}/${target}_${part}.cu")
            file(CONFIGURE OUTPUT "${joined}" CONTENT "${text_${part}}" @ONLY)
            set_source_files_properties("${joined}" PROPERTIES
                SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "${flags_${part}}")
            list(APPEND result "${joined}")
        endif()
    endforeach()
    set(${list_name} ${result} PARENT_SCOPE)
endfunction()

# Where a generator has several configurations, Release goes in the folder itself and each other in one
# below it, so that none is taken for another.
function(gpulab_output_folder folder result)
    get_property(has_several GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
    set(${result} "${folder}$<$<AND:$<BOOL:${has_several}>,$<NOT:$<CONFIG:Release>>>:/$<CONFIG>>" PARENT_SCOPE)
endfunction()

function(gpulab_set_up target)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
    if(SKBUILD) # Only the drivers call Thrust and CUB, which would take most of the time of `pip install`.
        list(FILTER sources EXCLUDE REGEX "/lib/(course/.*|.*/(cub|thrust|peers)\\.cu|sum/vendor\\.cu)$")
    endif()
    if(NOT GPULAB_HAS_CUDA)
        list(FILTER sources EXCLUDE REGEX "\\.cu$")
    elseif(GPULAB_QUICK_COMPILE)
        gpulab_join_kernels(${target} sources)
    endif()
    target_sources(${target} PRIVATE ${sources})
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../common/internal")
    target_compile_features(${target} PUBLIC cxx_std_20)
    gpulab_output_folder("${CMAKE_BINARY_DIR}/bin" output)
    set_target_properties(${target} PROPERTIES
        CXX_EXTENSIONS OFF
        CXX_SCAN_FOR_MODULES OFF
        CUDA_STANDARD 20
        CUDA_STANDARD_REQUIRED ON
        POSITION_INDEPENDENT_CODE ON
        COMPILE_WARNING_AS_ERROR ${GPULAB_WERROR}
        RUNTIME_OUTPUT_DIRECTORY "${output}")

    if(MSVC)
        # C4190: lapacke.h declares C functions that return std::complex. We call none of them.
        set(host_flags /W3 /wd4190 /bigobj /Zc:preprocessor /Zc:__cplusplus /utf-8)
        target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>")
        target_compile_definitions(${target} PRIVATE NOMINMAX _CRT_SECURE_NO_WARNINGS)
    else()
        set(host_flags -Wall -Wextra)
        if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
            list(APPEND host_flags -Wno-restrict) # GCC 12 warns wrongly of "text" + std::string.
        endif()
        target_compile_options(${target} PRIVATE
            "$<$<COMPILE_LANGUAGE:CXX>:-Wpedantic;-Wshadow>"
            "$<$<CONFIG:>:-O3>") # Within a project that chose no build type.
    endif()
    list(JOIN host_flags "," nvcc_host_flags)
    target_compile_options(${target} PRIVATE
        "$<$<COMPILE_LANGUAGE:CXX>:${host_flags}>"
        "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${nvcc_host_flags};-lineinfo>")

    if(GPULAB_QUICK_COMPILE)
        set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
        # GCC takes the included files for headers, and warns of their unnamed namespaces.
        target_compile_options(${target} PRIVATE
            "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>"
            "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<CXX_COMPILER_ID:GNU>>:-Xcompiler=-Wno-subobject-linkage>")
        if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
            target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-Ofc=max>")
        endif()
    endif()

    if(GPULAB_SANITIZE AND MSVC)
        target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:/fsanitize=address>")
    elseif(GPULAB_SANITIZE)
        set(flags -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
        target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${flags}>")
        target_link_options(${target} PUBLIC -fsanitize=address -fsanitize=undefined)
    endif()
endfunction()

# A static library, which others link as GpuLab::<name>.
function(gpulab_library name)
    add_library(GpuLab${name} STATIC)
    add_library(GpuLab::${name} ALIAS GpuLab${name})
    gpulab_set_up(GpuLab${name} ${ARGN})
endfunction()

function(gpulab_executable name)
    add_executable(${name})
    gpulab_set_up(${name} ${ARGN})
    if(MSVC)
        target_sources(${name} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/utf8.manifest")
    endif()
endfunction()

# A Google Test suite, with each test known to CTest. The name ends in _tests.
function(gpulab_tests name)
    gpulab_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE GpuLab::Testing)
    target_compile_options(${name} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${GPULAB_TEST_FLAGS}>")
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

# A subproject: the library GpuLab::<name> from lib, the executable from src, and the suite from tests.
# Any further arguments are the flags for a short run of the driver, which is a test too.
function(gpulab_subproject name executable)
    gpulab_library(${name} lib/*.cpp lib/*.cu)
    gpulab_publish(${name})
    target_include_directories(GpuLab${name} PRIVATE lib)
    target_link_libraries(GpuLab${name} PUBLIC GpuLab::Common)
    if(NOT GPULAB_DRIVERS)
        return()
    endif()

    # All of the executable but main(), so that the tests walk the same ladders.
    gpulab_library(${name}Driver src/commands/*.cpp src/driver/*.cpp)
    target_include_directories(GpuLab${name}Driver PUBLIC lib src)
    target_link_libraries(GpuLab${name}Driver PUBLIC GpuLab::Harness GpuLab::${name})
    target_compile_options(GpuLab${name}Driver PRIVATE ${GPULAB_DRIVER_FLAGS})

    gpulab_executable(${executable} src/main.cpp)
    target_link_libraries(${executable} PRIVATE GpuLab::${name}Driver)
    if(GPULAB_INSTALL)
        set_target_properties(${executable} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
        install(TARGETS ${executable})
    endif()
    if(GPULAB_HAS_EMULATOR)
        gpulab_emulated_driver(${name} ${executable})
    endif()
    if(TARGET submission)
        add_dependencies(${executable} submission)
    endif()

    if(GPULAB_TESTS)
        gpulab_tests(${executable}_tests tests/*.cpp tests/*.cu)
        target_link_libraries(${executable}_tests PRIVATE GpuLab::${name}Driver)
        add_test(NAME ${executable}.driver COMMAND ${executable} ${ARGN})
        if(GPULAB_HAS_EMULATOR) # No rung may be left out for want of a GPU.
            set_tests_properties(${executable}.driver PROPERTIES FAIL_REGULAR_EXPRESSION "skipped .no GPU")
        endif()
        gpulab_test_submissions(${executable})
    endif()
endfunction()
