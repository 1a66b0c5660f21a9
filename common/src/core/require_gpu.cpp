#include <gpulab/device.h>
#include <gpulab/error.h>

namespace GpuLab {

void requireGpu(std::string_view call) {
    if (!hasGpu()) {
        throw DeviceError(std::string(call) + " needs a GPU: " + whyNoGpu());
    }
}

} // namespace GpuLab
