// Putting a submission's functions and emulated rungs to the test, from outside the workers that
// run them.
#pragma once

#include "worker.h"

namespace GpuLab::Harness {

/// The case that only a submission's rungs get. Ours get those sizes in the test suites.
inline constexpr const char* awkwardCase = "awkward sizes";

/// How to see a failure again.
struct Reproduction {
    std::optional<std::size_t> size; ///< The smallest that fails. None for a case of fixed size.
    std::string detail;              ///< The failure there.
    std::string command;
};

struct Examination {
    Logbook logbook;
    std::optional<Reproduction> reproduction{};
};

class Examiner {
public:
    /// Finds the submission, if there is one. Throws InputError if it is not a module, and
    /// FailedCheck if it dies as it is loaded.
    Examiner(const Options& options, std::span<const Ladder> ladders);

    bool defines(const RungInfo& rung) const;

    /// The driver's case of that name, which may be awkwardCase. Without one, the benchmark's
    /// problem of that size.
    Examination examine(const Ladder& ladder, std::size_t rung, const Case& posed,
                        bool isOfDriver) const;
    /// The same for any GPU rung, on the emulator. Several threads may call it at once.
    Examination emulate(const Ladder& ladder, std::size_t rung, const Case& posed) const;

private:
    Logbook run(const Errand& errand) const;
    Examination examine(const Ladder& ladder, Errand errand, bool isAwkward) const;
    Reproduction reproduce(const Ladder& ladder, Errand errand, Logbook failed) const;

    const Options& options_;
    std::span<const Ladder> ladders_;
    std::string module_;
    std::vector<std::string> functions_;
};

} // namespace GpuLab::Harness
