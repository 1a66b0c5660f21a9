# `cmake --install` and CPack: the drivers, and the libraries with a package for find_package(GpuLab).
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# A library whose public headers are in this directory's include folder. Each has an export of its
# own, so that a program needs only the packages of those that it links.
function(gpulab_publish name)
    target_include_directories(GpuLab${name} PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
    if(NOT GPULAB_INSTALL)
        return()
    endif()
    set_target_properties(GpuLab${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS GpuLab${name} EXPORT ${name} COMPONENT libraries INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
    install(EXPORT ${name} NAMESPACE GpuLab:: COMPONENT libraries DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/GpuLab")
    install(DIRECTORY include/ TYPE INCLUDE COMPONENT libraries)
endfunction()

if(NOT GPULAB_INSTALL)
    return()
endif()

find_package(OpenMP QUIET COMPONENTS CXX)
configure_file("${CMAKE_CURRENT_LIST_DIR}/GpuLabConfig.cmake.in" package/GpuLabConfig.cmake @ONLY)
write_basic_package_version_file(package/GpuLabConfigVersion.cmake
    VERSION ${GPULAB_VERSION} COMPATIBILITY AnyNewerVersion)
install(FILES "${CMAKE_CURRENT_LIST_DIR}/FindFFTW.cmake" "${CMAKE_CURRENT_LIST_DIR}/FindOpenBLAS.cmake"
              "${CMAKE_CURRENT_BINARY_DIR}/package/GpuLabConfig.cmake"
              "${CMAKE_CURRENT_BINARY_DIR}/package/GpuLabConfigVersion.cmake"
        COMPONENT libraries DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/GpuLab")

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_PACKAGE_NAME GpuLab)
    set(CPACK_PACKAGE_VERSION ${GPULAB_VERSION})
    set(CPACK_GENERATOR TGZ)
    if(WIN32)
        set(CPACK_GENERATOR ZIP)
    endif()
    set(CPACK_STRIP_FILES ON)
    include(CPack)
endif()
