// NumPy's .npy format, versions 1 to 3.
#pragma once

#include <string>
#include <string_view>

#include <gpulab/files/array.h>
#include <gpulab/files/file.h>

namespace GpuLab::Files {

/// By content. An empty file with such a name counts too, as one that was cut short.
bool isNpy(InputFile& file);

/// Takes either byte order, and C or Fortran order. bool is read as uint8, and float16 as float.
/// Throws InputError for other types and for a header that the data does not match.
Array readNpy(InputFile file);
Array parseNpy(std::string_view bytes, const std::string& name);

std::string formatNpy(const Array& array);

} // namespace GpuLab::Files
