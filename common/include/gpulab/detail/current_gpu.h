#pragma once

namespace GpuLab::detail {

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
