// What the stand-ins for CUDA's headers call in the emulator's library. These headers are C++17, as
// submissions are.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <vector_types.h>

/// For a stand-in that passes a call on, so that the emulator sees the line of its caller.
#define GPULAB_STAND_IN [[gnu::always_inline]] inline

#pragma GCC visibility push(default)
namespace GpuLab::Emulator {

enum class Space { Global, Constant, Shared, Managed, Pinned };

struct Launch {
    dim3 grid;
    dim3 block;
    std::size_t sharedBytes;
    void (*runThread)(void* closure);
    void* closure;
    const void* const* pointers; ///< The arguments that are pointers, and null for the others.
    std::size_t arguments;
};

/// Runs the whole grid. Returns the cudaError_t, which also becomes the last error.
int launch(const Launch& launch);
void enterKernel(const char* name);
/// The result only lets it stand before `return` as one statement.
int returnEarly();
[[noreturn]] void notCovered(const char* what);

/// With 0 bytes, the dynamic shared memory.
void* placeShared(std::size_t bytes, const char* name);
void* placeVariable(const void* image, std::size_t bytes, const char* name, Space space);

/// Its address, which the host may use only once it has asked for it.
void* revealVariable(const volatile void* variable);
int copyVariable(void* to, const void* from, std::size_t bytes, int kind);

/// The block's barrier. Returns how many threads voted yes.
unsigned waitForBlock(bool vote);
/// These wait for the lanes of the mask, and give the value of the lane `source`, or the lanes
/// whose value is `wanted`. Without a mask, the lanes are those that come to the same call.
std::uint64_t shuffle(unsigned mask, std::uint64_t value, unsigned source);
unsigned lanesWith(unsigned mask, std::uint64_t value, std::uint64_t wanted);
unsigned activeLanes();
unsigned ownLane();
void fence();

/// The two halves of an atomic. No other thread runs between them.
std::uint64_t startAtomic(const void* address, std::size_t bytes);
void finishAtomic(void* address, std::size_t bytes, std::uint64_t value);

template <class To, class From>
GPULAB_STAND_IN To bitsAs(From from) {
    To to{};
    __builtin_memcpy(&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
    return to;
}

} // namespace GpuLab::Emulator
#pragma GCC visibility pop
