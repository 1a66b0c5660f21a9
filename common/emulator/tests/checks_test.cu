// What the emulator accuses, what it must not, and what it counts. submissions/mistakes has more.
#include "support.cuh"

namespace {

__global__ void leaveBeforeBarrier(int* out, unsigned size) {
    __shared__ int tile[64];
    if (threadIdx.x >= size) {
        return;
    }
    tile[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = tile[size - 1 - threadIdx.x];
}

// The first half of a warp passes values on through shared memory.
void passOnInHalfWarp(unsigned lanesThatMeet) {
    int* const out = zeros(16);
    inThreads(1, 32, [=](int i) {
        __shared__ int tile[32];
        tile[i] = i;
        __syncwarp((lanesThatMeet >> i & 1) != 0 ? lanesThatMeet : ~lanesThatMeet);
        if (i < 16) {
            out[i] = tile[15 - i];
        }
    });
    EXPECT_EQ(onHost(out, 16).front(), 15);
}

// Each block writes a part, and the one that comes last adds them up.
void sumInLastBlock(bool hasFence) {
    int* const parts = zeros(5);
    int* const done = zeros(1);
    inThreads(4, 1, [=](int i) {
        parts[i] = i + 1;
        if (hasFence) {
            __threadfence();
        }
        if (atomicAdd(done, 1) == 3) {
            parts[4] = parts[0] + parts[1] + parts[2] + parts[3];
        }
    });
    EXPECT_EQ(onHost(parts, 5).back(), 10);
}

void waitForAllBlocks(unsigned blocks, unsigned threads) {
    int* const arrived = zeros(1);
    int* const out = zeros(blocks);
    inThreads(blocks, threads, [=](int) {
        __shared__ int own;
        if (threadIdx.x == 0) {
            own = static_cast<int>(blockIdx.x);
            atomicAdd(arrived, 1);
            while (*static_cast<volatile int*>(arrived) < static_cast<int>(blocks)) {
            }
        }
        __syncthreads();
        out[blockIdx.x] = own + 1;
    });
    EXPECT_EQ(onHost(out, 3), (Ints{1, 2, 3}));
}

} // namespace

TEST(Races, AreNotFoundBetweenNeighbouringBytesOrEqualWrites) {
    auto* const bytes = onGpu(std::vector<char>(128));
    int* const flag = zeros(1);
    inThreads(2, 64, [=](int i) {
        bytes[i] = static_cast<char>(bytes[i] + i);
        *flag = 1;
    });
    EXPECT_EQ(onHost(bytes, 128).back(), 127);
    EXPECT_DEATH(inThreads(2, 1, [=](int i) { *flag = i; }),
                 "checks_test.cu:.* as blocks run in any order");
}

TEST(Races, AreFoundWhenTheWriterWasTheLastToRead) {
    int* const word = zeros(3);
    const auto work = [=](int i) {
        word[i + 1] = *word;
        if (i == 1) {
            *word = 7;
        }
    };
    EXPECT_DEATH(inThreads(1, 2, work), "thread 1 of block 0 writes .* thread 0 of block 0 reads");
}

TEST(Races, EndAtASyncwarpOnlyForItsLanes) {
    passOnInHalfWarp(0xFFFF);
    EXPECT_DEATH(passOnInHalfWarp(0xFF), "race in shared memory, with no .* or __syncwarp");
}

TEST(Races, EndAtAFenceAndAnAtomic) {
    sumInLastBlock(true);
    EXPECT_DEATH(sumInLastBlock(false), "a race in global memory");
}

TEST(Races, IncludeClearingWhatOthersAddTo) {
    int* const total = onGpu(Ints{9});
    const auto work = [=](int i) {
        if (i == 0) {
            *total = 0;
        }
        atomicAdd(total, 1);
    };
    EXPECT_DEATH(inThreads(2, 1, work), "a race in global memory");
}

TEST(Races, IncludeClearingBeforeABarrierOfOneBlock) {
    int* const total = onGpu(Ints{9});
    const auto work = [=](int i) {
        if (i == 0) {
            *total = 0;
        }
        __syncthreads();
        atomicAdd(total, 1);
    };
    inThreads(1, 64, work);
    EXPECT_DEATH(inThreads(2, 64, work), "which thread 0 of block 0 writes .* in any order");
}

TEST(Races, AreNotCuredByVolatileButByALock) {
    int* const words = zeros(2);
    volatile int* const total = words;
    EXPECT_DEATH(inThreads(2, 1, [=](int) { *total = *total + 1; }), "a race in global memory");
    inThreads(3, 1, [=](int) {
        while (atomicCAS(words + 1, 0, 1) != 0) {
        }
        ++*words;
        __threadfence();
        words[1] = 0;
    });
    EXPECT_EQ(onHost(words, 1), Ints{3});
}

TEST(Barriers, DoNotWaitForThreadsThatReturned) {
    int* const out = zeros(40);
    leaveBeforeBarrier<<<1, 64>>>(out, 40);
    EXPECT_EQ(onHost(out, 40), Ints(40, 1));
}

TEST(Barriers, MustBeTheSameForAll) {
    const auto work = [](int i) {
        if (i < 32) { // NOLINT(bugprone-branch-clone)
            __syncthreads();
        } else {
            __syncthreads();
        }
    };
    EXPECT_DEATH(inThreads(1, 64, work),
                 "not all threads reach: thread 32 of block 0 is at the one");
}

TEST(Waits, EndIfALaterBlockCanRun) {
    waitForAllBlocks(20, 64);
    EXPECT_DEATH(waitForAllBlocks(1000, 1024), "waits for ever");
}

TEST(Waits, NeverEndForALaneThatIsAtABarrier) {
    const auto work = [](int i) {
        if (i < 16) {
            __syncwarp();
        }
        __syncthreads();
    };
    EXPECT_DEATH(inThreads(1, 32, work), "waits for ever .* lane 16 of its mask is at the barrier");
}

TEST(Accesses, MustStayWithinALiveArray) {
    int* const data = zeros(8);
    static int host[1];
    EXPECT_DEATH(inThreads(1, 1, [=](int i) { data[i - 1] = 0; }),
                 "bytes -4 to -1 .* before the start");
    EXPECT_DEATH(inThreads(1, 1, [=](int) { *reinterpret_cast<int2*>(data + 1) = {}; }),
                 "misaligned");
    EXPECT_DEATH((leaveBeforeBarrier<<<1, 65>>>(zeros(65), 65)),
                 "shared array tile .* past the end");
    EXPECT_DEATH((leaveBeforeBarrier<<<1, 1>>>(host, 1)), "a host pointer");
    EXPECT_DEATH(inThreads(1, 1, [=](int) { data[threadIdx.x - 1] = 0; }),
                 "-4 to -1 .* wrapped around");
    EXPECT_DEATH(inThreads(1, 1, [=](int) { *data = 7 / data[1]; }), "checks_test.cu:.* by zero");
    cudaFree(data);
    EXPECT_DEATH(inThreads(1, 1, [=](int) { *data = 0; }), "which was freed");
}

TEST(Accesses, MayReadAnyValueThatTheHostSent) {
    int* const data = onGpu(Ints{GpuLab::Emulator::poisonWord});
    EXPECT_EQ(resultsOf(1, [=](int) { return *data; }), Ints{GpuLab::Emulator::poisonWord});
}

TEST(Counts, SectorsFollowTheStride) {
    int* const data = zeros(2048);
    const auto sectorsOf = [&](int offset, int stride) {
        return inThreads(2, 32, [=](int i) { data[offset + i * stride] = 0; }).sectors;
    };
    EXPECT_EQ(sectorsOf(0, 0), 2);
    EXPECT_EQ(sectorsOf(0, 1), 8);
    EXPECT_EQ(sectorsOf(1, 1), 10);
    EXPECT_EQ(sectorsOf(0, 2), 16);
    EXPECT_EQ(sectorsOf(0, 32), 64);
    auto* const vectors = reinterpret_cast<int4*>(data);
    EXPECT_EQ(inThreads(1, 32, [=](int i) { vectors[i] = vectors[i + 32]; }).sectors, 32);
}

TEST(Counts, BankConflictsFollowTheStride) {
    const auto conflictsOf = [](auto value, int stride) {
        const auto work = [=](int i) {
            __shared__ volatile decltype(value) tile[33 * 32];
            tile[i * stride] = value;
        };
        return inThreads(1, 32, work).bankConflicts;
    };
    EXPECT_EQ(conflictsOf(1, 0), 0);
    EXPECT_EQ(conflictsOf(1, 1), 0);
    EXPECT_EQ(conflictsOf(1, 2), 1);
    EXPECT_EQ(conflictsOf(1, 32), 31);
    EXPECT_EQ(conflictsOf(1, 33), 0);
    EXPECT_EQ(conflictsOf(1.0, 1), 0);
    EXPECT_EQ(conflictsOf(1.0, 2), 2);
}

TEST(Counts, LanesOfDifferentBranchesMakeRequestsOfTheirOwn) {
    int* const data = zeros(64);
    const auto counts = inThreads(1, 64, [=](int i) {
        if (i % 4 == 0) {
            data[i] = 1;
        }
    });
    EXPECT_EQ(counts.launches, 1);
    EXPECT_EQ(counts.requests, 2);
    EXPECT_EQ(counts.activeLanes, 16);
}
