#pragma once

namespace GpuLab::detail {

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
