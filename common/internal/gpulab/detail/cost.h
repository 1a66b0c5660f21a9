// What Device::Auto means: the processor on which a rough estimate of the time is less.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace GpuLab::detail {

/// A GPU, as its attributes describe it.
struct Card {
    int multiprocessors = 0;
    int coresEach = 0; ///< For floats.
    int clockKhz = 0;
    int floatsPerDouble = 0; ///< How many times as long a double takes.
    int memoryClockKhz = 0;
    int memoryBusBits = 0;

    /// Cards made for graphics take 32 or 64 times as long over a double as over a float.
    bool hasFastDoubles() const { return floatsPerDouble <= 2; }
};

/// The calling thread's, if there is one. This makes no context on it.
std::optional<Card> currentCard();

struct Cost {
    double cpuMs = 0;                 ///< On one core.
    std::size_t mostCores = SIZE_MAX; ///< More do not make it faster.

    // The GPU's time is the sum of the rest.
    double latencyMs = 0; ///< What a faster card does not shorten.
    double flops = 0;     ///< As many as a tuned kernel would do in the same time.
    bool isOfDoubles = false;
    double memoryBytes = 0; ///< Likewise, read and written in the GPU's memory.
    double busBytes = 0;    ///< To the GPU and back.
    bool isPinned = false;  ///< Those then need no core to stage them.
};

struct Host {
    std::size_t threads = 1;
    bool hasCudaStarted = false;
};

bool isGpuFaster(const Cost& cost, Host host, const Card& card);

/// On this machine. Work that is too short to repay starting CUDA does not start it.
bool isGpuFaster(const Cost& cost);

} // namespace GpuLab::detail
