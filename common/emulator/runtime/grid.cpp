#include "grid.h"

#include <algorithm>
#include <csignal>
#include <list>
#include <span>

#include "accesses.h"
#include "counters.h"

#pragma GCC visibility push(default)
extern "C" {
dim3 blockDim;
dim3 gridDim;
}
#pragma GCC visibility pop

namespace GpuLab::Emulator {
namespace {

constexpr std::uint64_t mostResidentThreads = 16384;
// Every resident thread has had several turns by then.
constexpr std::uint64_t mostVainPolls = 1 << 22;
constexpr std::uint32_t pollsInTurn = 16;
constexpr unsigned mostTurnsInARow = 1024;

std::string describeIndex(dim3 shape, uint3 index) {
    const std::string x = std::to_string(index.x);
    return shape.y == 1 && shape.z == 1
               ? x
               : "(" + x + ", " + std::to_string(index.y) +
                     (shape.z == 1 ? "" : ", " + std::to_string(index.z)) + ")";
}

std::string describeShape(dim3 shape) {
    return describeIndex(shape, shape);
}

// Why a GPU would refuse the launch, or nothing.
std::string flawOf(const Launch& launch) {
    const cudaDeviceProp& gpu = card();
    const auto fits = [](dim3 shape, const int (&most)[3]) {
        return volumeOf(shape) > 0 && shape.x <= 0U + most[0] && shape.y <= 0U + most[1] &&
               shape.z <= 0U + most[2];
    };
    if (!fits(launch.block, gpu.maxThreadsDim) || volumeOf(launch.block) > mostThreadsInBlock) {
        return "a block has from 1 to 1024 threads, and up to 64 in z, not " +
               describeShape(launch.block);
    }
    if (!fits(launch.grid, gpu.maxGridSize)) {
        return "a grid has from 1 to 2^31 - 1 blocks in x, and to 65535 in y and z, not " +
               describeShape(launch.grid);
    }
    return "";
}

// A crash outside a kernel comes again after the handler, and is then the program's.
void catchCrashes() {
    thread_local std::vector<std::byte> stack;
    if (!stack.empty()) {
        return;
    }
    stack.resize(1 << 20);
    const stack_t spare{.ss_sp = stack.data(), .ss_flags = 0, .ss_size = stack.size()};
    sigaltstack(&spare, nullptr);
    struct sigaction action{};
    action.sa_flags = static_cast<int>(SA_ONSTACK | SA_RESETHAND);
    action.sa_handler = [](int signal) {
        if (running != nullptr) {
            fail(signal == SIGFPE ? "divides an integer by zero"
                                  : "crashes: its own arrays may be too large, or overrun");
        }
    };
    for (const int signal : {SIGFPE, SIGSEGV, SIGBUS}) {
        sigaction(signal, &action, nullptr);
    }
}

} // namespace

uint3 indexIn(dim3 shape, std::uint64_t place) {
    return {static_cast<unsigned>(place % shape.x),
            static_cast<unsigned>(place / shape.x % shape.y),
            static_cast<unsigned>(place / shape.x / shape.y)};
}

std::string describeThread(std::uint32_t id) {
    return "thread " + describeIndex(blockDim, indexIn(blockDim, id % mostThreadsInBlock)) +
           " of block " + describeIndex(gridDim, indexIn(gridDim, id / mostThreadsInBlock));
}

void fail(const std::string& what) {
    stop(Finding::Fault,
         std::string("in ") + grid->kernel + ", " + describeThread(running->id) + " " + what);
}

void failAt(Site site, std::uint32_t thread, const std::string& what) {
    stopAt(site, std::string("in ") + grid->kernel + ", " + describeThread(thread) + " " + what);
}

void Grid::notePoll(Site site) {
    // The longer nothing happens, the less often the blocks change places.
    if (++running->polls >= pollsInTurn + ++vainPolls_ / mostResidentThreads) {
        running->polls = 0;
        running->block->letOthersRun(site);
    }
}

void Grid::noteFence(std::uint32_t thread) {
    const std::size_t block = thread / mostThreadsInBlock;
    fencedAt_.resize(std::max(fencedAt_.size(), block + 1));
    fencedAt_[block] = ++now;
}

std::uint32_t Grid::fencedAt(std::uint32_t thread) const {
    const std::size_t block = thread / mostThreadsInBlock;
    return block < fencedAt_.size() ? fencedAt_[block] : 0;
}

// Returns whether the block has ended. Otherwise it has had a turn in which nothing changed.
bool Grid::runAWhile(Block& block) {
    for (unsigned turn = 0; turn < mostTurnsInARow; ++turn) {
        const std::uint64_t before = ++vainPolls_;
        if (block.run()) {
            noteChange();
            return true;
        }
        if (vainPolls_ >= mostVainPolls) {
            const Thread& poller = block.poller();
            failAt(poller.waitsAt, poller.id,
                   "waits for ever: it keeps reading what no thread that can run will change");
        }
        if (vainPolls_ > before && turn > 0) {
            break;
        }
    }
    return false;
}

void Grid::run() {
    const std::uint64_t blocks = volumeOf(launch_.grid);
    const std::uint64_t mostResident = mostResidentThreads / volumeOf(launch_.block);
    std::list<Block> waiting;
    std::list<Block> current(1);
    for (std::uint64_t next = 0; next < blocks || !waiting.empty();) {
        if (next < blocks && waiting.size() < mostResident) {
            current.resize(1);
            current.front().start(launch_, next++);
        } else {
            current.clear();
            current.splice(current.end(), waiting, waiting.begin());
            current.front().takeUp();
        }
        if (!runAWhile(current.front())) {
            current.front().putAside();
            waiting.splice(waiting.end(), current);
        }
    }
}

int launch(const Launch& launch) {
    if (running != nullptr) {
        notCovered("a launch from a kernel");
    }
    const auto lock = lockGpu();
    if (const std::string flaw = flawOf(launch); !flaw.empty()) {
        return refuse(cudaErrorInvalidConfiguration, "invalid launch: " + flaw);
    }
    if (launch.sharedBytes > sharedBytesAllowed) {
        return refuse(cudaErrorInvalidValue,
                      "invalid launch: a block may have " + std::to_string(sharedBytesAllowed) +
                          " bytes of shared memory, not " + std::to_string(launch.sharedBytes));
    }
    for (const void* pointer : std::span(launch.pointers, launch.arguments)) {
        if (const std::string flaw = flawOfHostsPointer(pointer); !flaw.empty()) {
            stop(Finding::Fault, "the kernel is given " + flaw);
        }
    }
    catchCrashes();
    dynamicSharedArray().size = dynamicSharedArray().end = launch.sharedBytes;
    blockDim = launch.block;
    gridDim = launch.grid;
    if (isWatching) {
        counters.countLaunch();
    }
    Grid own(launch);
    grid = &own;
    own.run();
    grid = nullptr;
    return cudaSuccess;
}

} // namespace GpuLab::Emulator
