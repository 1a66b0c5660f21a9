#error "A leftover, which the folder's own CMakeLists.txt does not name, must not be built."
