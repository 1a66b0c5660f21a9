#include "card.h"

#include <cstdlib>

#include "findings.h"

namespace GpuLab::Emulator {
namespace {

cudaDeviceProp described(int multiprocessors, std::size_t sharedKb, std::size_t memoryGb,
                         int floatsPerDouble) {
    cudaDeviceProp properties;
    properties.multiProcessorCount = multiprocessors;
    properties.sharedMemPerBlockOptin = properties.sharedMemPerMultiprocessor = sharedKb << 10;
    properties.totalGlobalMem = memoryGb << 30;
    properties.singleToDoublePrecisionPerfRatio = floatsPerDouble;
    return properties;
}

cudaDeviceProp cardNamed(const std::string& name) {
    if (name == "gtx1650") {
        return described(14, 64, 4, 32);
    }
    if (name == "rtx4060") {
        return described(24, 99, 8, 64);
    }
    if (name == "h200") {
        return described(132, 227, 139, 2);
    }
    stop(Finding::Fault, "GPULAB_EMULATED_GPU is " + name + "; it may be gtx1650, rtx4060 or h200");
}

} // namespace

const cudaDeviceProp& card() {
    static const char* const name = std::getenv("GPULAB_EMULATED_GPU");
    static const cudaDeviceProp properties = name != nullptr ? cardNamed(name) : cudaDeviceProp{};
    return properties;
}

} // namespace GpuLab::Emulator
