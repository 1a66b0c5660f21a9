# stb ships no CMake package. Sets Stb_INCLUDE_DIR, as vcpkg's module of this name does.
find_path(Stb_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Stb REQUIRED_VARS Stb_INCLUDE_DIR)
