# A submission is built as a module, which the drivers load in a child process. It shares no symbol
# with them, so it may use any names, and changing it rebuilds nothing else.
set(GPULAB_SUBMISSION "" CACHE PATH "A folder with your own implementations, to add as rungs")
set_property(GLOBAL PROPERTY GPULAB_ROOT "${CMAKE_CURRENT_LIST_DIR}/..")

function(gpulab_sources_in folder result)
    string(REGEX REPLACE "([[*?])" "[\\1]" literal "${folder}")
    file(GLOB found CONFIGURE_DEPENDS "${literal}/*.cpp" "${literal}/*.cu")
    set(${result} "${found}" PARENT_SCOPE)
endfunction()

include(GpuLabCourse)

# Code that does not compile then fails the functions that need it, and not the build.
function(gpulab_leave_out_broken_code target)
    set(tool "${CMAKE_BINARY_DIR}/tools/gpulab_emulate")
    foreach(language CXX CUDA)
        set_property(TARGET ${target} PROPERTY
                     ${language}_COMPILER_LAUNCHER "${tool}" fail ${CMAKE_${language}_COMPILER_LAUNCHER})
    endforeach()
    set_target_properties(${target} PROPERTIES CXX_LINKER_LAUNCHER "${tool};fail" LINKER_LANGUAGE CXX)
    get_target_property(sources ${target} SOURCES)
    set_source_files_properties(${sources} PROPERTIES OBJECT_DEPENDS "${tool}")
    add_dependencies(${target} gpulab_emulate)
endfunction()

# The module `target`, in `directory`, from a source file or a folder of them, which become the
# caller's `sources`. Its .cu files go to
#   nvcc;
#   translated: the emulator's compiler, for their CPU functions, which are timed;
#   watched: the same, with every access checked;
#   none: nowhere, but for a course folder's cpu.cu.
function(gpulab_module target path directory kernels)
    get_property(root GLOBAL PROPERTY GPULAB_ROOT)
    get_filename_component(path "${path}" ABSOLUTE) # Ninja refuses one file under two spellings.
    add_library(${target} MODULE)
    set(sources "${path}")
    gpulab_find_course("${path}" course)
    if(course STREQUAL path)
        set(sources "")
    elseif(IS_DIRECTORY "${path}")
        gpulab_sources_in("${path}" sources)
    endif()

    set(first "")
    if(course)
        gpulab_course_sources("${course}" own)
        set(parts cpu naive efficient thrust)
        if(kernels STREQUAL "none")
            set(own "${root}/submissions/glue/no_cuda/cpu.cpp")
            set(parts cpu)
            target_include_directories(${target} PRIVATE "${root}/submissions/glue/no_cuda")
        endif()
        set(made "${CMAKE_CURRENT_BINARY_DIR}/${target}.course")
        set(first "${made}/course_first.h")
        gpulab_adapt_course("${course}" "${parts}" "${made}")
        list(APPEND sources "${root}/submissions/glue/course.cpp" "${made}/course_globals.cpp" ${own})
        target_include_directories(${target} PRIVATE "${made}" "${course}" "${course}/..")
    endif()
    if(kernels STREQUAL "none" AND sources MATCHES "\\.cu(;|$)")
        message(STATUS "GpuLab: with neither CUDA nor the emulator, the .cu files of ${path} are left out")
        list(FILTER sources EXCLUDE REGEX "\\.cu$")
    endif()
    if(NOT sources)
        message(FATAL_ERROR "The submission ${path} has nothing to build. It needs .cpp files, or with "
                            "CUDA or the emulator .cu files, or a CIS 565 stream_compaction folder")
    endif()
    set(sources "${sources}" PARENT_SCOPE)
    if(IS_DIRECTORY "${path}")
        list(APPEND sources "${root}/submissions/glue/support.cpp")
    endif()

    if(NOT sources MATCHES "\\.cu(;|$)" AND NOT kernels STREQUAL "watched")
        target_sources(${target} PRIVATE ${sources})
    elseif(kernels STREQUAL "nvcc")
        target_sources(${target} PRIVATE ${sources} "${root}/submissions/glue/finish_gpu_work.cpp")
        target_link_libraries(${target} PRIVATE CUDA::cudart_static)
        target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo;--extended-lambda>")
        if(first)
            target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:SHELL:-include \"${first}\">")
        endif()
    else()
        gpulab_emulated_submission(${target} "${sources};${root}/submissions/glue/finish_gpu_work.cpp"
                                   ${kernels} "${first}")
    endif()
    get_target_property(launcher ${target} CXX_LINKER_LAUNCHER)
    if(NOT launcher MATCHES gpulab_emulate AND TARGET gpulab_emulate AND IS_DIRECTORY "${path}")
        gpulab_leave_out_broken_code(${target})
    endif()

    target_include_directories(${target} PRIVATE "${root}/common/include")
    target_compile_features(${target} PRIVATE cxx_std_17)
    gpulab_output_folder("${directory}" output)
    if(kernels STREQUAL "watched")
        string(APPEND output /emulated)
    endif()
    set_target_properties(${target} PROPERTIES
        PREFIX ""
        LIBRARY_OUTPUT_DIRECTORY "${output}"
        CXX_VISIBILITY_PRESET hidden
        CUDA_VISIBILITY_PRESET hidden
        CUDA_STANDARD 17)
    target_compile_options(${target} PRIVATE -UNDEBUG) # A student's assertions stay on.
    if(MSVC) # By default it takes an extern "C" function for one that never throws.
        target_compile_options(${target} PRIVATE
            "$<$<COMPILE_LANGUAGE:CXX>:/EHc->" "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=/Zc:preprocessor,/EHc->")
    else()
        target_compile_options(${target} PRIVATE -g)
        target_link_options(${target} PRIVATE "$<HOST_LINK:LINKER:--no-undefined>")
    endif()
    find_package(Threads REQUIRED)
    find_package(OpenMP QUIET COMPONENTS CXX)
    target_link_libraries(${target} PRIVATE Threads::Threads $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
endfunction()

# Such a module, with a twin for the emulator if it has .cu files.
function(gpulab_submission target path directory)
    set(kernels none)
    if(GPULAB_HAS_CUDA)
        set(kernels nvcc)
    elseif(GPULAB_HAS_EMULATOR)
        set(kernels translated)
    endif()
    gpulab_module(${target} "${path}" "${directory}" ${kernels})
    if(GPULAB_HAS_EMULATOR AND sources MATCHES "\\.cu(;|$)")
        gpulab_module(${target}_emulated "${path}" "${directory}" watched)
        set_target_properties(${target}_emulated PROPERTIES OUTPUT_NAME ${target})
        add_dependencies(${target} ${target}_emulated)
    endif()
endfunction()

# Tests that `driver` gives the module a verdict whose output matches `pattern`.
function(gpulab_test_verdict name driver module pattern)
    add_test(NAME ${name} COMMAND ${driver} --submission "$<TARGET_FILE:${module}>" -r 1 ${ARGN})
    set_tests_properties(${name} PROPERTIES LABELS submissions PASS_REGULAR_EXPRESSION "${pattern}"
                         SKIP_REGULAR_EXPRESSION "\n0 passed, 0 failed, [1-9]|--device gpu needs a GPU")
endfunction()

# The right submissions must pass. Each planted mistake has the line "// Run: DRIVER FLAGS". It must
# fail with output that matches "// Says: PATTERN", on the emulator "// Emulated: PATTERN", and with
# --sanitize "// Sanitizer: PATTERN".
function(gpulab_test_submissions driver)
    get_property(root GLOBAL PROPERTY GPULAB_ROOT)
    set(directory "${CMAKE_BINARY_DIR}/submissions")
    set(all_pass "\n[1-9][0-9]* passed, 0 failed")
    set(some_fail ".*, [1-9][0-9]* failed")
    if(NOT TARGET example_submission)
        gpulab_submission(example_submission "${root}/submissions/example" "${directory}")
        gpulab_submission(right_submission "${root}/submissions/tests/right" "${directory}")
        add_custom_target(test_submissions)
        add_dependencies(test_submissions example_submission right_submission)
    endif()
    set(size 4096)
    if(driver MATCHES "robust_gd")
        set(size 1)
    elseif(driver MATCHES "tensor_kernels")
        set(size 16)
        gpulab_test_verdict(${driver}.left_out ${driver} right_submission
                            "does not cover this -N.: my cpu fft.*${all_pass}, 1 skipped" --only "my cpu fft" -N 12)
    elseif(driver MATCHES "tasks" AND GPULAB_HAS_EMULATOR)
        gpulab_module(uncovered_submission "${root}/submissions/tests/uncovered" "${directory}" watched)
        add_dependencies(test_submissions uncovered_submission)
        gpulab_test_verdict(${driver}.emulated.uncovered ${driver} uncovered_submission
                            "library.cu does not compile: .*cub.*: my gpu sum.*ptx.cu:7: .* inline PTX.*${all_pass}"
                            --only "my " -N ${size} --device emulated)
    elseif(driver MATCHES "stream_compaction")
        gpulab_submission(course_submission "${root}/submissions/tests/course" "${directory}")
        add_dependencies(test_submissions course_submission)
        gpulab_test_verdict(${driver}.course ${driver} course_submission
                            "my CPU::compactWithScan.*${all_pass}" --only "my " -N ${size})
        gpulab_module(empty_timer "${root}/submissions/tests/empty_timer" "${directory}" none)
        add_dependencies(test_submissions empty_timer)
        gpulab_test_verdict(${driver}.empty_timer ${driver} empty_timer "times the speed of a copy${some_fail}"
                            --only "my CPU::scan" -N 2^23)
        if(GPULAB_HAS_EMULATOR)
            gpulab_test_verdict(${driver}.emulated.course ${driver} course_submission
                                "\"device\": \"emulated\",[^}]*\"passed\": true,[^}]*\"ms\": null,[^}]*\"launches\": 12,"
                                --only "my Naive" -N ${size} --device emulated --json)
        endif()
        if(TARGET gpulab_emulate)
            gpulab_submission(broken_submission "${root}/submissions/tests/broken" "${directory}")
            add_dependencies(test_submissions broken_submission)
            gpulab_test_verdict(${driver}.broken ${driver} broken_submission
                "scan.cpp does not compile: .*misspelt.*both define kept.*sort .fast.*unknown.*\n3 passed, [0-9]+ failed"
                --only "my cpu" -N ${size})
        endif()
        set(one_typo "scanInBlock in typo.cu does not compile: .*__syncThreads.*\n3 passed, 3 failed, 0 skipped")
        if(GPULAB_HAS_EMULATOR)
            gpulab_test_verdict(${driver}.emulated.misspelt ${driver} broken_submission
                                "${one_typo}" --only "my gpu" -N ${size} --device emulated)
        endif()
        if(GPULAB_HAS_CUDA AND TARGET gpulab_emulate)
            gpulab_test_verdict(${driver}.misspelt ${driver} broken_submission
                                "${one_typo}" --only "my gpu" -N ${size} --device gpu)
        endif()
        if(GPULAB_HAS_CUDA OR GPULAB_HAS_EMULATOR)
            gpulab_test_verdict(${driver}.variant ${driver} right_submission
                                "my gpu scan .naive.*${all_pass}" --only "(naive)" -N ${size})
            gpulab_submission(forms_submission "${root}/submissions/tests/forms" "${directory}")
            add_dependencies(test_submissions forms_submission)
            gpulab_test_verdict(${driver}.forms ${driver} forms_submission
                "scan .true.*inclusive scan.*inline int compactWithScan.*\n7 passed, 7 failed, 0 skipped" --only "my CPU" -N ${size})
        endif()
        gpulab_module(quick_when_repeated "${root}/submissions/tests/quick_when_repeated.cpp" "${directory}" none)
        add_dependencies(test_submissions quick_when_repeated)
        gpulab_test_verdict(${driver}.fresh_data_is_timed ${driver} quick_when_repeated
                            "elapsed time: ([3-9]|[1-9][0-9]+)[0-9][.m].*${all_pass}" --only "my " -N 64)
        gpulab_test_verdict(${driver}.json ${driver} scan_of_one_block "\"smallest_failing_n\": 1025,"
                            --only "my " -N ${size} --json)
        gpulab_test_verdict(${driver}.bench ${driver} scan_of_one_block "bench --only \"my cpu scan\" -N 1025 "
                            bench --only "my " -N ${size} --out "${directory}/results")
        gpulab_test_verdict(${driver}.no_size_zero ${driver} example_submission
                            "does not cover this -N.: my cpu scan" --only "my cpu scan" -N 0)
        gpulab_test_verdict(${driver}.stop_at_timeout ${driver} scan_hangs "\n0 passed, 1 failed, 2 skipped"
                            --only "my cpu scan" -N ${size} --timeout 0.2)
        set_tests_properties(${driver}.stop_at_timeout PROPERTIES ENVIRONMENT GPULAB_STOP_AT_TIMEOUT=1)
        gpulab_test_verdict(${driver}.in_process ${driver} example_submission "${all_pass}"
                            --only "my " -N ${size} --in-process)
    endif()
    if(driver MATCHES "tasks" AND GPULAB_HAS_CUDA)
        gpulab_module(other_stream "${root}/submissions/tests/other_stream.cu" "${directory}" nvcc)
        add_dependencies(test_submissions other_stream)
        gpulab_test_verdict(${driver}.other_stream ${driver} other_stream
                            "elapsed time: ([3-9]|[1-9][0-9]+)[0-9][.m].*${all_pass}" --only "my " -N 32 --device gpu)
        gpulab_test_verdict(${driver}.sanitized.right ${driver} right_submission "${all_pass}"
                            --only "my gpu sum" -N ${size} --device gpu --sanitize)
    endif()
    gpulab_test_verdict(${driver}.right ${driver} right_submission "${all_pass}" --only "my " -N ${size})
    if(NOT driver MATCHES "robust_gd")
        gpulab_test_verdict(${driver}.example ${driver} example_submission "${all_pass}" --only "my " -N ${size})
    endif()

    file(GLOB mistakes CONFIGURE_DEPENDS "${root}/submissions/mistakes/*.cpp" "${root}/submissions/mistakes/*.cu")
    foreach(file IN LISTS mistakes)
        file(READ "${file}" text)
        if(NOT text MATCHES "// Run: ${driver} ([^\r\n]*)")
            continue()
        endif()
        separate_arguments(flags UNIX_COMMAND "${CMAKE_MATCH_1}")
        get_filename_component(name "${file}" NAME_WE)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
        set(device gpu)
        if(file MATCHES "\\.cpp$")
            set(device cpu)
        endif()
        if((GPULAB_HAS_CUDA OR device STREQUAL "cpu") AND text MATCHES "// Says: ([^\r\n]*)")
            gpulab_test_verdict(${driver}.${name} ${driver} ${name} "${CMAKE_MATCH_1}${some_fail}"
                                --only "my " --device ${device} ${flags})
        endif()
        if(GPULAB_HAS_CUDA AND text MATCHES "// Sanitizer: ([^\r\n]*)")
            gpulab_test_verdict(${driver}.sanitized.${name} ${driver} ${name} "${CMAKE_MATCH_1}${some_fail}"
                                --only "my " --device gpu --sanitize ${flags})
        endif()
        if(TEST ${driver}.${name} OR TEST ${driver}.sanitized.${name})
            gpulab_module(${name} "${file}" "${directory}" nvcc)
            add_dependencies(test_submissions ${name})
        endif()
        if(GPULAB_HAS_EMULATOR AND text MATCHES "// Emulated: ([^\r\n]*)")
            set(pattern "${CMAKE_MATCH_1}")
            string(REGEX REPLACE ";--timeout;[^;]*" "" flags "${flags}") # It sees by itself what cannot end.
            gpulab_test_verdict(${driver}.emulated.${name} ${driver} ${name}_emulated
                                "${pattern}${some_fail}" --only "my " --device emulated ${flags})
            gpulab_module(${name}_emulated "${file}" "${directory}" watched)
            add_dependencies(test_submissions ${name}_emulated)
        endif()
    endforeach()
endfunction()

if(NOT GPULAB_SUBMISSION)
    foreach(folder . ${CMAKE_CONFIGURATION_TYPES})
        file(REMOVE "${CMAKE_BINARY_DIR}/bin/${folder}/submission${CMAKE_SHARED_MODULE_SUFFIX}"
                    "${CMAKE_BINARY_DIR}/bin/${folder}/emulated/submission${CMAKE_SHARED_MODULE_SUFFIX}")
    endforeach()
elseif(NOT EXISTS "${GPULAB_SUBMISSION}")
    message(FATAL_ERROR "GPULAB_SUBMISSION names ${GPULAB_SUBMISSION}, which does not exist. "
                        "Name a folder, or give -DGPULAB_SUBMISSION= for none")
else()
    gpulab_submission(submission "${GPULAB_SUBMISSION}" "${CMAKE_BINARY_DIR}/bin")
endif()
