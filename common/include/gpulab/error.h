// The one exception family. Every message names the call or the file, then the cause.
#pragma once

#include <stdexcept>

namespace GpuLab {

class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A bad argument or a bad file. Executables exit with status 2.
class InputError : public Error {
public:
    using Error::Error;
};

/// No usable GPU, or a CUDA call failed. Executables exit with status 3.
class DeviceError : public Error {
public:
    using Error::Error;
};

/// Host or GPU memory ran out. The GPU stays usable. Executables exit with status 3.
class OutOfMemoryError : public DeviceError {
public:
    using DeviceError::DeviceError;
};

} // namespace GpuLab
