#include "block.h"

#include <algorithm>
#include <bit>
#include <utility>

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

#include "counters.h"
#include "grid.h"
#include "races.h"

#pragma GCC visibility push(default)
extern "C" {
uint3 threadIdx;
uint3 blockIdx;
}
#pragma GCC visibility pop

namespace GpuLab::Emulator {

constexpr std::size_t stackBytes = 1 << 20; // A GPU gives a thread 512 KB at most.

/// It runs one thread after another, and is never destroyed.
struct Fiber {
    boost::context::fiber own;
    boost::context::fiber scheduler;
    std::uintptr_t stackBottom = 0;
    bool isIdle = false;

    Fiber() {
        boost::context::protected_fixedsize_stack stacks(stackBytes);
        const boost::context::stack_context stack = stacks.allocate();
        stackBottom = reinterpret_cast<std::uintptr_t>(stack.sp) - stackBytes;
        own = {std::allocator_arg, boost::context::preallocated(stack.sp, stack.size, stack),
               stacks, [this](boost::context::fiber&& caller) -> boost::context::fiber {
                   for (scheduler = std::move(caller);; leave()) {
                       grid->launch().runThread(grid->launch().closure);
                       isIdle = true;
                   }
               }};
    }

    void enter() { own = std::move(own).resume(); }
    void leave() { scheduler = std::move(scheduler).resume(); }
};

namespace {

auto& idleFibers = *new std::vector<Fiber*>;

// The running thread joins those lanes of its warp, and comes back when it is ready again.
void waitAmong(std::uint32_t Warp::* lanes, Site site) {
    running->warp->*lanes |= 1U << running->lane();
    running->waitsAt = site;
    running->fiber->leave();
}

} // namespace

bool Thread::owns(const void* address) const {
    return reinterpret_cast<std::uintptr_t>(address) - stackBottom < stackBytes;
}

void Block::start(const Launch& launch, std::uint64_t number) {
    const dim3 shape = launch.block;
    index_ = indexIn(launch.grid, number);
    barrierAt = listenedAt = 0;
    warps_.assign((volumeOf(shape) + lanesInWarp - 1) / lanesInWarp, {});
    threads_.clear();
    for (unsigned z = 0; z < shape.z; ++z) {
        for (unsigned y = 0; y < shape.y; ++y) {
            for (unsigned x = 0; x < shape.x; ++x) {
                const std::size_t place = threads_.size();
                Warp& warp = warps_[place / lanesInWarp];
                warp.ready = warp.live |= 1U << place % lanesInWarp;
                const auto id = static_cast<std::uint32_t>(number * mostThreadsInBlock + place);
                threads_.push_back({this, &warp, id, {x, y, z}});
            }
        }
    }
}

bool Block::run() {
    blockIdx = index_;
    for (;;) {
        std::uint32_t live = 0;
        std::uint32_t polling = 0;
        for (Warp& warp : warps_) {
            runWarp(warp);
            live |= warp.live;
            polling |= warp.polling;
        }
        if (live == 0) {
            clearShared();
            return true;
        }
        if (polling != 0) {
            return false;
        }
        openBarrier();
    }
}

void Block::runWarp(Warp& warp) {
    warp.ready |= std::exchange(warp.polling, 0);
    while (warp.ready != 0) {
        for (std::uint32_t lanes = std::exchange(warp.ready, 0); lanes != 0; lanes &= lanes - 1) {
            resume(threadOf(warp, lanes));
        }
        counters.settle();
        endMeetings(warp);
    }
}

// Of the lowest of the lanes.
Thread& Block::threadOf(const Warp& warp, std::uint32_t lanes) {
    return threads_[(&warp - warps_.data()) * lanesInWarp + std::countr_zero(lanes)];
}

void Block::resume(Thread& thread) {
    if (thread.fiber == nullptr) {
        if (idleFibers.empty()) {
            idleFibers.push_back(new Fiber);
        }
        thread.fiber = idleFibers.back();
        idleFibers.pop_back();
        thread.fiber->isIdle = false;
        thread.stackBottom = thread.fiber->stackBottom;
    }
    threadIdx = thread.index;
    counters.startTurn();
    running = &thread;
    thread.fiber->enter();
    judgeLastWrite();
    running = nullptr;
    if (thread.fiber->isIdle) {
        idleFibers.push_back(thread.fiber);
        thread.warp->live &= ~(1U << thread.lane());
    }
}

std::uint32_t Block::meet(Site site, std::uint32_t mask, std::uint64_t value) {
    running->warp->offered[running->lane()] = value;
    running->partners = mask;
    waitAmong(&Warp::meeting, site);
    return running->partners;
}

// A meeting ends when each lane of its mask has come with that mask, or has ended.
void Block::endMeetings(Warp& warp) {
    for (std::uint32_t rest = warp.meeting; rest != 0;) {
        const Thread& first = threadOf(warp, rest);
        const std::uint32_t awaited = first.partners & warp.live;
        std::uint32_t came = 0;
        for (std::uint32_t lanes = rest; lanes != 0; lanes &= lanes - 1) {
            const Thread& other = threadOf(warp, lanes);
            if ((other.partners & warp.live) == awaited &&
                (awaited != 0 || other.waitsAt == first.waitsAt)) {
                came |= 1U << other.lane();
            }
        }
        rest &= ~came;
        if (awaited != 0 && came != awaited) {
            continue;
        }
        const bool isOfSome = awaited != 0 && came != warp.live;
        warp.pairsMetAt.resize(isOfSome ? lanesInWarp * lanesInWarp : warp.pairsMetAt.size());
        ++now;
        warp.allMetAt = awaited == warp.live ? now : warp.allMetAt;
        for (std::uint32_t lanes = came; lanes != 0; lanes &= lanes - 1) {
            const unsigned lane = std::countr_zero(lanes);
            warp.exchanged[lane] = warp.offered[lane];
            threadOf(warp, lanes).partners = came;
            for (std::uint32_t others = isOfSome ? came : 0; others != 0; others &= others - 1) {
                warp.pairsMetAt[lane * lanesInWarp + std::countr_zero(others)] = now;
            }
        }
        warp.meeting &= ~came;
        warp.ready |= came;
    }
}

unsigned Block::waitAtBarrier(Site site, bool vote) {
    running->hasReturned = false; // It was from a function that the kernel called.
    votes_ += vote ? 1 : 0;
    waitAmong(&Warp::atBarrier, site);
    return votesOfLastBarrier_;
}

// No thread can run. Unless all that have not returned are at one barrier, none ever will.
void Block::openBarrier() {
    for (const Warp& warp : warps_) {
        if (warp.meeting != 0) {
            const Thread& stuck = threadOf(warp, warp.meeting);
            const std::uint32_t absent = stuck.partners & warp.live & ~warp.meeting;
            failAt(stuck.waitsAt, stuck.id,
                   "waits for ever at a shuffle, vote or __syncwarp(): " +
                       (absent == 0 ? "the lanes of its mask gave different masks"
                                    : "lane " + std::to_string(std::countr_zero(absent)) +
                                          " of its mask is at the barrier at " +
                                          lineOf(threadOf(warp, absent).waitsAt)));
        }
    }
    const auto isLive = [](const Thread& thread) {
        return (thread.warp->live >> thread.lane() & 1) != 0;
    };
    const Thread& first = *std::ranges::find_if(threads_, isLive);
    for (const Thread& thread : threads_) {
        // The compiler may have made copies of one call.
        if (isLive(thread)
                ? thread.waitsAt != first.waitsAt && !isSameLine(thread.waitsAt, first.waitsAt)
                : !thread.hasReturned) {
            failAt(first.waitsAt, first.id,
                   "waits at a barrier that not all threads reach: " + describeThread(thread.id) +
                       (isLive(thread) ? " is at the one at " + lineOf(thread.waitsAt)
                                       : " passed it by"));
        }
    }
    for (Warp& warp : warps_) {
        warp.ready = std::exchange(warp.atBarrier, 0);
    }
    votesOfLastBarrier_ = std::exchange(votes_, 0);
    barrierAt = ++now;
}

void Block::letOthersRun(Site site) {
    waitAmong(&Warp::polling, site);
}

const Thread& Block::poller() const {
    return *std::ranges::find_if(threads_, [](const Thread& thread) {
        return (thread.warp->polling >> thread.lane() & 1) != 0;
    });
}

void Block::use(Array& shared) {
    shared.isUsedByBlock = true;
    shared_.push_back(&shared);
    std::size_t fixedBytes = 0;
    for (const Array* array : shared_) {
        fixedBytes += array->name != nullptr ? array->size : 0;
    }
    const std::size_t bytes = fixedBytes + grid->launch().sharedBytes;
    if (fixedBytes > card().sharedMemPerBlock || bytes > sharedBytesAllowed) {
        fail("needs " + std::to_string(bytes) +
             " bytes of shared memory, more than a block may have");
    }
}

void Block::clearShared() {
    for (Array* array : shared_) {
        array->forget();
        array->isUsedByBlock = false;
    }
    shared_.clear();
}

void Block::putAside() {
    for (Array* array : shared_) {
        saved_.push_back({array,
                          {array->data, array->data + array->size},
                          {array->histories, array->histories + array->words()}});
    }
    clearShared();
}

void Block::takeUp() {
    for (const auto& [array, bytes, histories] : std::exchange(saved_, {})) {
        std::ranges::copy(bytes, array->data);
        std::ranges::copy(histories, array->histories);
        array->isUsedByBlock = true;
        shared_.push_back(array);
    }
}

} // namespace GpuLab::Emulator
