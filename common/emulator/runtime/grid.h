// A launch. Its blocks run one after the other, unless one waits for a write: then later ones get
// their turn, as many as a large GPU would hold.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "block.h"

namespace GpuLab::Emulator {

class Grid {
public:
    explicit Grid(const Launch& launch) : launch_(launch) {}

    void run();

    const Launch& launch() const { return launch_; }

    /// Memory has changed, so a wait may end.
    void noteChange() { vainPolls_ = 0; }
    /// The running thread reads again what has not changed since it was last read.
    void notePoll(Site site);

    void noteFence(std::uint32_t thread);
    /// The last of the block of that thread.
    std::uint32_t fencedAt(std::uint32_t thread) const;

    const char* kernel = "a kernel";
    const std::uint32_t startedAt = ++now;

private:
    bool runAWhile(Block& block);

    const Launch& launch_;
    std::uint64_t vainPolls_ = 0;
    std::vector<std::uint32_t> fencedAt_;
};

/// The one that is running.
inline Grid* grid = nullptr;

/// What a block may have. The emulator cannot tell kernels apart, so one's opting in serves all.
inline std::size_t sharedBytesAllowed = cudaDeviceProp{}.sharedMemPerBlock;

inline std::uint64_t volumeOf(dim3 shape) {
    return std::uint64_t{shape.x} * shape.y * shape.z;
}
uint3 indexIn(dim3 shape, std::uint64_t place);

/// Such as "thread 3 of block (0, 1)".
std::string describeThread(std::uint32_t id);

/// Stops at a mistake of the running thread, or of another. `what` goes on from "thread 3 ...".
[[noreturn]] void fail(const std::string& what);
[[noreturn]] void failAt(Site site, std::uint32_t thread, const std::string& what);

} // namespace GpuLab::Emulator
