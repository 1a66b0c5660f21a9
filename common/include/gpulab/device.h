// Which GPU there is, and streams on it. Needs no CUDA header, and links in a CPU-only build, where
// everything that needs a GPU throws DeviceError.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include <gpulab/error.h>

struct CUstream_st; // NOLINT(readability-identifier-naming): CUDA's own name

namespace GpuLab {

#ifdef GPULAB_HAS_CUDA
inline constexpr bool builtWithCuda = true;
#else
inline constexpr bool builtWithCuda = false;
#endif

/// The same type as cudaStream_t. nullptr is the default stream.
using Stream = CUstream_st*;

/// Where work on host data runs. Auto takes whichever is faster, transfers included.
enum class Device { Auto, Cpu, Gpu };

struct GpuInfo {
    std::string name;
    std::string toolkit; ///< The CUDA version of this build, such as "13.0".
    std::size_t memoryBytes = 0;
    std::size_t l2Bytes = 0;
    std::size_t sharedBytesPerBlock = 0; ///< The most that a kernel can opt in to.
    unsigned multiprocessors = 0;
};

/// Why no kernel can run on the calling thread's current GPU, or an empty string if one can. The
/// first call for a GPU starts CUDA on it.
const std::string& whyNoGpu();

inline bool hasGpu() {
    return whyNoGpu().empty();
}

/// Throws a DeviceError that names `call` unless there is a GPU.
void requireGpu(std::string_view call);

/// The calling thread's current GPU.
const GpuInfo& gpuInfo();

/// Waits for the stream's work. Throws DeviceError if any of it failed.
void synchronize(Stream stream = nullptr);

/// Library calls keep their temporary GPU memory for the next call. This waits for the current
/// GPU and frees it. An allocation that runs out of memory does so by itself.
void releaseScratch();

namespace detail {
struct StreamDeleter {
    void operator()(Stream stream) const noexcept;
};
} // namespace detail

using OwnedStream = std::unique_ptr<CUstream_st, detail::StreamDeleter>;

/// A new stream that does not wait for the default one.
OwnedStream makeStream();

} // namespace GpuLab
