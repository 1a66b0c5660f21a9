// Telling what was found, and on which line of the user's code.
#pragma once

#include <string>

#include <cuda_runtime_api.h>

#include <gpulab/detail/emulator.h>

namespace GpuLab::Emulator {

/// The address that a call returns to.
using Site = const void*;

#define GPULAB_CALLER __builtin_return_address(0)

/// Such as "scan.cu:12", or empty if the site is in no source file of the user's.
std::string lineOf(Site site);

bool isSameLine(Site first, Site second);

/// Whether one of the calls that led here is in Thrust.
bool isWithinThrust();

void setListener(Control::Listener listener);

/// These put the line that is running before the message.
[[noreturn]] void stop(Finding finding, const std::string& message);
/// Makes the error the calling thread's last one, and returns it.
cudaError_t refuse(cudaError_t error, const std::string& message);

/// A fault on that line.
[[noreturn]] void stopAt(Site site, const std::string& message);

cudaError_t& lastError();

} // namespace GpuLab::Emulator
