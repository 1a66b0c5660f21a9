// What the harness needs of the emulator, which runs kernels on the CPU. docs/emulation.md says how
// it works. Only a process that has loaded it has one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

namespace GpuLab::Emulator {

/// What fills memory that nothing has written. It is NaN as a float and as a double.
inline constexpr std::uint32_t poisonWord = 0x7FFA5A5A;

/// A request is one load, store or atomic of a warp.
struct Counts {
    std::uint64_t launches = 0;
    std::uint64_t sectors = 0;       ///< The 32-byte pieces of global memory, request by request.
    std::uint64_t bankConflicts = 0; ///< The further turns that requests to shared memory took.
    std::uint64_t requests = 0;
    std::uint64_t activeLanes = 0; ///< Of all the requests.
};

enum class Finding {
    Fault,      ///< A mistake, after which the program cannot go on.
    NotCovered, ///< Something that the emulator cannot run.
    Refusal,    ///< Why a call returned an error. The program goes on, and may handle it.
};

class Control {
public:
    using Listener = std::function<void(Finding, const std::string& message)>;

    /// If the listener returns from anything but a refusal, the message is printed, and the process
    /// aborts at the line that caused it.
    virtual void listen(Listener listener) = 0;
    /// Whether accesses are checked and counted, as they are at first.
    virtual void watch(bool isOn) = 0;
    virtual void allowGlobalRaces(bool isAllowed) = 0;
    /// Since the last call.
    virtual Counts takeCounts() = 0;
    /// Makes this part of an allocation all of it that watched code may touch, and fills the whole
    /// with poison.
    virtual void expose(const void* data, std::size_t bytes) = 0;
    /// Where the running kernel last touched memory, or nothing. Any thread may ask.
    virtual std::string whereabouts() = 0;

protected:
    ~Control() = default;
};

} // namespace GpuLab::Emulator

extern "C" GpuLab::Emulator::Control* gpulabEmulator();
