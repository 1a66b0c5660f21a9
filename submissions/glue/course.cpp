// Part of a submission that has a CIS 565 stream_compaction folder. It gives the course's functions
// names that the driver can find, and reports the times of the student's own timers, which leave
// out allocation and transfers.
#include <gpulab/submission.h>

#ifdef GPULAB_COURSE_CPU
#include "cpu.h"
#endif
#ifdef GPULAB_COURSE_NAIVE
#include "naive.h"
#endif
#ifdef GPULAB_COURSE_EFFICIENT
#include "efficient.h"
#endif
#ifdef GPULAB_COURSE_THRUST
#include "thrust.h"
#endif

namespace {

double ownMs = 0;

// As the function returns, notes the time that `readTimer` gives.
struct TimeNote {
    float (*readTimer)();
    ~TimeNote() { ownMs = readTimer(); }
};

} // namespace

extern "C" GPULAB_SUBMITTED double takeOwnMs() {
    const double ms = ownMs;
    ownMs = 0;
    return ms;
}

#define GPULAB_COURSE_FUNCTION(Result, Space, name, Timer)                                         \
    extern "C" GPULAB_SUBMITTED Result name##Of##Space(int n, int* out, const int* in) {           \
        const TimeNote note{[] {                                                                   \
            return StreamCompaction::Space::timer().get##Timer##ElapsedTimeForPreviousOperation(); \
        }};                                                                                        \
        return StreamCompaction::Space::name(n, out, in);                                          \
    }

#ifdef GPULAB_COURSE_CPU
GPULAB_COURSE_FUNCTION(void, CPU, scan, Cpu)
GPULAB_COURSE_FUNCTION(int, CPU, compactWithoutScan, Cpu)
GPULAB_COURSE_FUNCTION(int, CPU, compactWithScan, Cpu)
#endif
#ifdef GPULAB_COURSE_NAIVE
GPULAB_COURSE_FUNCTION(void, Naive, scan, Gpu)
#endif
#ifdef GPULAB_COURSE_EFFICIENT
GPULAB_COURSE_FUNCTION(void, Efficient, scan, Gpu)
GPULAB_COURSE_FUNCTION(int, Efficient, compact, Gpu)
#endif
#ifdef GPULAB_COURSE_THRUST
GPULAB_COURSE_FUNCTION(void, Thrust, scan, Gpu)
#endif
