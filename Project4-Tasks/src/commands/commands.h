#pragma once

#include <gpulab/harness/program.h>

namespace Tasks::Driver {

GpuLab::Harness::Command sumCommand();
GpuLab::Harness::Command addCommand();
GpuLab::Harness::Command componentsCommand();
GpuLab::Harness::Command diceCommand();

/// Returns work(). Its InputError gets `subject` in place of the library call's name.
template <class Work>
auto rephrased(const std::string& subject, Work work) {
    try {
        return work();
    } catch (const GpuLab::InputError& error) {
        const std::string message = error.what();
        throw GpuLab::InputError(subject + message.substr(message.find(": ") + 2));
    }
}

inline const char* nameOf(GpuLab::Device device) {
    return device == GpuLab::Device::Gpu ? "gpu" : "cpu";
}

} // namespace Tasks::Driver
