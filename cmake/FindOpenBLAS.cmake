# OpenBLAS with LAPACKE, as OpenBLAS::WithLapacke. OpenBLAS's own CMake package differs between
# systems, and knows nothing of a LAPACKE that is packaged apart, as Debian's is.
find_path(OpenBLAS_INCLUDE_DIR openblas_config.h PATH_SUFFIXES openblas)
find_path(OpenBLAS_LAPACKE_INCLUDE_DIR lapacke.h PATH_SUFFIXES openblas)
find_library(OpenBLAS_LIBRARY NAMES openblas libopenblas)
find_library(OpenBLAS_LAPACKE_LIBRARY NAMES lapacke openblas libopenblas)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(OpenBLAS
    REQUIRED_VARS OpenBLAS_LIBRARY OpenBLAS_INCLUDE_DIR OpenBLAS_LAPACKE_INCLUDE_DIR
    REASON_FAILURE_MESSAGE "Project 5 needs it: run `make dependencies`, or leave that out with -DGPULAB_PROJECTS")
if(OpenBLAS_FOUND AND NOT TARGET OpenBLAS::WithLapacke)
    add_library(OpenBLAS::WithLapacke INTERFACE IMPORTED)
    target_include_directories(OpenBLAS::WithLapacke
        INTERFACE "${OpenBLAS_INCLUDE_DIR}" "${OpenBLAS_LAPACKE_INCLUDE_DIR}")
    # OpenBLAS comes first, so that its LAPACK is the one that LAPACKE calls.
    target_link_libraries(OpenBLAS::WithLapacke
        INTERFACE "${OpenBLAS_LIBRARY}" "${OpenBLAS_LAPACKE_LIBRARY}")
endif()
