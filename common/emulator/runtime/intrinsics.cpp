// What a kernel's threads call to wait for each other.
#include "grid.h"

namespace GpuLab::Emulator {
namespace {

std::uint32_t meetLanes(Site site, unsigned mask, std::uint64_t value) {
    if ((mask >> ownLane() & 1) == 0) {
        fail("is not in the mask that it gives to a shuffle, vote or __syncwarp()");
    }
    return running->block->meet(site, mask, value);
}

Thread& runningThread() {
    if (running == nullptr) {
        stop(Finding::Fault, "the host calls a function that only a kernel may call");
    }
    return *running;
}

} // namespace

void enterKernel(const char* name) {
    if (running == nullptr || running->hasEntered) {
        stop(Finding::Fault, std::string("the kernel ") + name + " is called without <<<...>>>");
    }
    running->hasEntered = true;
    grid->kernel = name;
}

int returnEarly() {
    if (running != nullptr) {
        running->hasReturned = true;
    }
    return 0;
}

void notCovered(const char* what) {
    stop(Finding::NotCovered, std::string("the emulator does not cover ") + what);
}

unsigned waitForBlock(bool vote) {
    return runningThread().block->waitAtBarrier(GPULAB_CALLER, vote);
}

unsigned ownLane() {
    return runningThread().lane();
}

// What a GPU gives for a lane that is not there is undefined, and usually 0.
std::uint64_t shuffle(unsigned mask, std::uint64_t value, unsigned source) {
    const std::uint32_t came = meetLanes(GPULAB_CALLER, mask, value);
    return (came >> source & 1) != 0 ? running->warp->exchanged[source] : 0;
}

unsigned lanesWith(unsigned mask, std::uint64_t value, std::uint64_t wanted) {
    const std::uint32_t came = meetLanes(GPULAB_CALLER, mask, value);
    std::uint32_t found = 0;
    for (unsigned lane = 0; lane < lanesInWarp; ++lane) {
        found |= (running->warp->exchanged[lane] == wanted ? 1U : 0U) << lane;
    }
    return found & came;
}

unsigned activeLanes() {
    return runningThread().block->meet(GPULAB_CALLER, 0, 0);
}

void fence() {
    const std::uint32_t thread = runningThread().id;
    grid->noteFence(thread);
}

} // namespace GpuLab::Emulator
