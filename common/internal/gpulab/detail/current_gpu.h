#pragma once

#include <cstddef>
#include <string_view>

namespace GpuLab::detail {

/// Whether this library has started CUDA yet, which takes a good part of a second.
bool hasCudaStarted();
std::size_t freeGpuBytes();
/// How much GPU memory this library has allocated so far, freed or not. Other programs do not
/// change it.
std::size_t allocatedGpuBytes();

/// Clears the error that an earlier CUDA call of this thread has left, and throws it as checkCuda
/// does. Without a GPU every such call fails, which is no error here.
void checkPendingError(std::string_view before);

/// The number of the calling thread's GPU.
int currentDevice();

/// Makes a GPU the calling thread's current one while this lives.
class CurrentGpu {
public:
    explicit CurrentGpu(int device);
    CurrentGpu(const CurrentGpu&) = delete;
    CurrentGpu& operator=(const CurrentGpu&) = delete;
    ~CurrentGpu();

private:
    int before_ = 0;
};

} // namespace GpuLab::detail
