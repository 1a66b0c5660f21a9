# Building .cu files as C++, for the emulator. Sets GPULAB_HAS_EMULATOR. A driver or submission gets
# a twin of the same name, in the folder `emulated` beside it.
set(GPULAB_EMULATOR AUTO CACHE STRING "Run kernels on the CPU too: AUTO (if the packages are there), ON or OFF")
set_property(CACHE GPULAB_EMULATOR PROPERTY STRINGS AUTO ON OFF)
set(GPULAB_HAS_EMULATOR OFF)

string(TOUPPER "${GPULAB_EMULATOR}" gpulab_emulator_mode)
if(NOT gpulab_emulator_mode MATCHES "^(AUTO|ON|OFF)$")
    message(FATAL_ERROR "GPULAB_EMULATOR is \"${GPULAB_EMULATOR}\"; it must be AUTO, ON or OFF")
elseif(gpulab_emulator_mode STREQUAL "OFF" OR NOT GPULAB_DRIVERS)
    return()
endif()

set(gpulab_obstacle "")
if(NOT LINUX OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    set(gpulab_obstacle "it needs Linux and GCC. On Windows, build in WSL")
elseif(GPULAB_SANITIZE OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    set(gpulab_obstacle "it cannot be combined with the sanitizers")
else()
    find_package(Boost 1.74 QUIET CONFIG COMPONENTS context)
    include(CheckIncludeFileCXX)
    check_include_file_cxx(backtrace.h GPULAB_HAS_BACKTRACE)
    if(NOT TARGET Boost::context OR NOT GPULAB_HAS_BACKTRACE)
        set(gpulab_obstacle "it needs Boost.Context and libbacktrace")
    endif()
endif()
if(gpulab_obstacle AND gpulab_emulator_mode STREQUAL "ON")
    message(FATAL_ERROR "GPULAB_EMULATOR is ON, but ${gpulab_obstacle}")
elseif(gpulab_obstacle)
    message(STATUS "GpuLab: leaving out the emulator: ${gpulab_obstacle}")
    return()
endif()
set(GPULAB_HAS_EMULATOR ON)

# Makes `target` one that is compiled against the stand-ins for CUDA's headers.
# common/emulator/compiler/main.cpp explains `on_failure`.
function(gpulab_emulate target on_failure)
    set(tool "${CMAKE_BINARY_DIR}/tools/gpulab_emulate" ${on_failure})
    set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER ${tool} ${CMAKE_CXX_COMPILER_LAUNCHER})
    set_target_properties(${target} PROPERTIES
        CXX_LINKER_LAUNCHER "${tool}"
        CXX_SCAN_FOR_MODULES OFF
        POSITION_INDEPENDENT_CODE ON
        UNITY_BUILD OFF)
    add_dependencies(${target} gpulab_emulate)
    target_compile_options(${target} PRIVATE -fno-strict-aliasing)
    target_link_libraries(${target} PRIVATE GpuLabEmulator)
    set(map "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../common/emulator/nothing_exported.map")
    target_link_options(${target} PRIVATE
        "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-Wl,--version-script=${map}>")
endfunction()

# Adds the files to such a target, as the one file `name`. If that ends in .cu, it is translated.
# With WATCHED the emulator sees their every load and store; any other words are compiler flags.
function(gpulab_emulated_unit target name files)
    set(text "")
    if(name MATCHES "\\.cu$")
        set(text "#include <gpulab/emulator/prelude.h>\n")
    endif()
    foreach(file IN LISTS files)
        string(APPEND text "#include \"${file}\"\n")
    endforeach()
    set(unit "${CMAKE_CURRENT_BINARY_DIR}/${target}.units/${name}.cpp")
    file(GENERATE OUTPUT "${unit}" CONTENT "${text}")
    target_sources(${target} PRIVATE "${unit}")

    # The last two keep a structure's copy one access, and each access at one place in the code.
    set(watched -O1 -g1 -fsanitize=thread -U__SANITIZE_THREAD__ -fno-threadsafe-statics
        --param=tsan-distinguish-volatile=1 --param=tsan-instrument-func-entry-exit=0
        -fno-tree-sra -fno-thread-jumps)
    string(REPLACE WATCHED "${watched}" flags "${ARGN}")
    set_source_files_properties("${unit}" PROPERTIES
        COMPILE_OPTIONS "${flags}" OBJECT_DEPENDS "${CMAKE_BINARY_DIR}/tools/gpulab_emulate")
endfunction()

# Adds our own files of those patterns. The drivers are timed, not their twins, so these are barely
# optimised. A file that calls NVIDIA's libraries is left out, and the link makes up for it.
function(gpulab_emulated_sources target name)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS ${ARGN})
    set(files "")
    foreach(file IN LISTS found)
        gpulab_calls_vendor("${file}" vendor)
        if(NOT vendor)
            list(APPEND files "${file}")
        endif()
    endforeach()
    if(name MATCHES "\\.cu$")
        gpulab_emulated_unit(${target} ${name} "${files}" -w WATCHED)
    else()
        gpulab_emulated_unit(${target} ${name} "${files}" -w -O0 -ffp-contract=off)
    endif()
endfunction()

# The twin of a subproject's driver, which runs each emulated case for it.
function(gpulab_emulated_driver name executable)
    set(twin ${executable}_emulated)
    add_executable(${twin})
    gpulab_emulate(${twin} stop)
    # The kernels come first, since of each inline function the linker keeps the first copy.
    gpulab_emulated_sources(${twin} kernels.cu lib/*.cu)
    gpulab_emulated_sources(${twin} library lib/*.cpp)
    if(GPULAB_HAS_CUDA) # The driver's own code names the GPU rungs, and so serves the twin too.
        gpulab_emulated_sources(${twin} driver src/main.cpp)
        target_sources(${twin} PRIVATE "$<TARGET_OBJECTS:GpuLab${name}Driver>")
        add_dependencies(${twin} GpuLab${name}Driver)
    else()
        gpulab_emulated_sources(${twin} driver src/*.cpp)
    endif()
    target_include_directories(${twin} PRIVATE include lib src)
    target_link_libraries(${twin} PRIVATE GpuLab::Harness GpuLabEmulatedCommon)
    gpulab_output_folder("${CMAKE_BINARY_DIR}/bin" output)
    set_target_properties(${twin} PROPERTIES
        OUTPUT_NAME ${executable} RUNTIME_OUTPUT_DIRECTORY "${output}/emulated")
    add_dependencies(${executable} ${twin})
    if(GPULAB_INSTALL)
        set_target_properties(${twin} PROPERTIES INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH ON)
        install(TARGETS ${twin} DESTINATION "${CMAKE_INSTALL_BINDIR}/emulated")
    endif()
endfunction()

# Runs a file of a subproject's GPU tests on the emulator, with the library as its driver's twin has it.
function(gpulab_emulated_tests executable file)
    set(suite ${executable}_emulated_tests)
    add_executable(${suite})
    gpulab_emulate(${suite} stop)
    gpulab_emulated_unit(${suite} tests.cu "${CMAKE_CURRENT_SOURCE_DIR}/${file}" -w WATCHED)
    target_include_directories(${suite} PRIVATE include lib)
    add_dependencies(${suite} ${executable}_emulated)
    target_link_libraries(${suite} PRIVATE GpuLabEmulatedCommon GTest::gtest_main)
    target_sources(${suite} PRIVATE "$<FILTER:$<TARGET_OBJECTS:${executable}_emulated>,INCLUDE,(kernels.cu|library).cpp>")
    gpulab_output_folder("${CMAKE_BINARY_DIR}/bin" output)
    set_target_properties(${suite} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${output}/emulated")
    gtest_discover_tests(${suite} TEST_PREFIX emulated. DISCOVERY_MODE PRE_TEST)
endfunction()

# Gives a submission's module its files. `kernels` is "watched" or "translated", and each .cu file
# comes after the header `first`, if that is named.
function(gpulab_emulated_submission target files kernels first)
    set(flags "")
    if(kernels STREQUAL "watched")
        set(flags WATCHED -U_FORTIFY_SOURCE)
        target_link_options(${target} PRIVATE LINKER:--wrap=memcpy,--wrap=memmove,--wrap=memset)
    endif()
    if(GPULAB_HAS_CUDA)
        gpulab_emulate(${target} skip)
    else()
        gpulab_emulate(${target} fail-or-skip)
    endif()
    set(number 0) # Two folders may have files of one name.
    foreach(file IN LISTS files)
        math(EXPR number "${number} + 1")
        get_filename_component(extension "${file}" LAST_EXT)
        if(extension STREQUAL ".cu")
            list(PREPEND file ${first})
        endif()
        gpulab_emulated_unit(${target} ${number}${extension} "${file}" ${flags})
    endforeach()
endfunction()

# Tests that the launches of a driver with those flags fit each of three cards, and give right results.
# Only rungs that ask the card for its shared memory need it: every driver's own test runs with the
# limits of the smallest card.
function(gpulab_test_on_cards driver name)
    foreach(card gtx1650 rtx4060 h200)
        set(test ${driver}.emulated.${name}.${card})
        add_test(NAME ${test} COMMAND ${driver} --device emulated -r 1 ${ARGN})
        set_tests_properties(${test} PROPERTIES ENVIRONMENT GPULAB_EMULATED_GPU=${card})
    endforeach()
endfunction()
