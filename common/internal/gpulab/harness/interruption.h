#pragma once

namespace GpuLab::Harness {

/// While any of these lives, Ctrl-C and the like wait, so that destructors can remove what is half
/// made. The last one to end then lets the signal take its course.
class DelayedInterruption {
public:
    /// Throws as check() does.
    DelayedInterruption();
    DelayedInterruption(const DelayedInterruption&) = delete;
    DelayedInterruption& operator=(const DelayedInterruption&) = delete;
    ~DelayedInterruption();

    /// Throws Error if a signal is waiting.
    static void check();
};

} // namespace GpuLab::Harness
