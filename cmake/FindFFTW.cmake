# FFTW 3 in both precisions, with threads, as FFTW::FFTW. Debian ships no CMake package for it.
find_path(FFTW_INCLUDE_DIR fftw3.h)
set(fftw_libraries "")
foreach(name fftw3 fftw3f)
    find_library(FFTW_${name} ${name})
    # The OpenMP build cannot lock its planner. On Windows the threads are in the main library.
    find_library(FFTW_${name}_pthreads NAMES ${name}_threads ${name})
    list(APPEND fftw_libraries "${FFTW_${name}_pthreads}" "${FFTW_${name}}")
endforeach()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(FFTW REQUIRED_VARS FFTW_fftw3 FFTW_fftw3f FFTW_INCLUDE_DIR
    REASON_FAILURE_MESSAGE "Project 5 needs it: run `make dependencies`, or leave that out with -DGPULAB_PROJECTS")
if(FFTW_FOUND AND NOT TARGET FFTW::FFTW)
    add_library(FFTW::FFTW INTERFACE IMPORTED)
    target_include_directories(FFTW::FFTW INTERFACE "${FFTW_INCLUDE_DIR}")
    target_link_libraries(FFTW::FFTW INTERFACE ${fftw_libraries})
endif()
