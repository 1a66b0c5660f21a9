// A block's threads, as fibers. A thread runs until it ends or must wait, and the lanes of a warp
// go as far as they can before the next warp starts.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "memory.h"

namespace GpuLab::Emulator {

inline constexpr unsigned lanesInWarp = 32;
inline constexpr unsigned mostThreadsInBlock = 1024;

/// It moves on at each launch, barrier and fence. An access is ordered before what follows one of
/// those if its time is less.
inline std::uint32_t now = 1;

struct Fiber;
class Block;

/// Each mask has a bit for a lane, and a live lane is in one of the other four.
struct Warp {
    std::uint32_t live = 0;
    std::uint32_t ready = 0;
    std::uint32_t polling = 0;
    std::uint32_t meeting = 0; ///< At a shuffle, a vote or __syncwarp.
    std::uint32_t atBarrier = 0;
    std::array<std::uint64_t, lanesInWarp> offered{};
    std::array<std::uint64_t, lanesInWarp> exchanged{};
    std::uint32_t allMetAt = 0;
    std::vector<std::uint32_t> pairsMetAt{}; ///< Lane by lane, once only some of them have met.

    std::uint32_t metAt(unsigned first, unsigned second) const {
        return pairsMetAt.empty() ? allMetAt
                                  : std::max(allMetAt, pairsMetAt[first * lanesInWarp + second]);
    }
};

struct Thread {
    Block* block = nullptr;
    Warp* warp = nullptr;
    std::uint32_t id =
        0; ///< Its place in the block, plus mostThreadsInBlock for each block before.
    uint3 index{};
    Fiber* fiber = nullptr;
    std::uintptr_t stackBottom = 0;
    Site waitsAt = nullptr;
    std::uint32_t partners = 0; ///< The lanes that it waits for, and then those that came.
    std::uint32_t polls = 0;
    bool hasEntered = false; ///< Until then it copies the arguments.
    bool hasReturned = false;

    unsigned lane() const { return id % lanesInWarp; }
    bool owns(const void* address) const;
};

/// Null in host code.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local Thread* running = nullptr;

class Block {
public:
    /// Makes this the launch's block of that number, with no thread started.
    void start(const Launch& launch, std::uint64_t number);
    /// Until each thread has ended, which returns true, or waits for another's write.
    bool run();

    /// One block's shared memory is in the arena at a time.
    void use(Array& shared);
    void putAside();
    void takeUp();

    // For the running thread.
    unsigned waitAtBarrier(Site site, bool vote);
    /// Returns the lanes that met. With no mask, they are those that are at the same site.
    std::uint32_t meet(Site site, std::uint32_t mask, std::uint64_t value);
    void letOthersRun(Site site);

    /// A thread that waits for a write.
    const Thread& poller() const;

    std::uint32_t barrierAt = 0;
    std::uint32_t listenedAt = 0; ///< Its last atomic or volatile read.

private:
    struct SavedArray {
        Array* array;
        std::vector<std::byte> bytes;
        std::vector<History> histories;
    };

    Thread& threadOf(const Warp& warp, std::uint32_t lanes);
    void resume(Thread& thread);
    void runWarp(Warp& warp);
    void endMeetings(Warp& warp);
    void openBarrier();
    void clearShared();

    uint3 index_{};
    std::vector<Thread> threads_;
    std::vector<Warp> warps_;
    unsigned votes_ = 0;
    unsigned votesOfLastBarrier_ = 0;
    std::vector<Array*> shared_;
    std::vector<SavedArray> saved_;
};

} // namespace GpuLab::Emulator
