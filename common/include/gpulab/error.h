// The one exception family. Every message names the call or the file, then the cause.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace GpuLab {

class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
    Error(std::string_view call, const std::string& cause)
        : runtime_error(call.empty() ? cause : std::string(call) + ": " + cause),
          causeAt_(call.empty() ? 0 : call.size() + 2) {}

    /// The message without the library call's name, if it has one.
    const char* cause() const noexcept { return what() + causeAt_; }

private:
    std::size_t causeAt_ = 0;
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
