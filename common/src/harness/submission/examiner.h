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
    /// Finds the submission, if there is one. Throws InputError if it is no file.
    Examiner(const Options& options, std::span<const Ladder> ladders);

    /// Those that it was given, with a further rung for each variant.
    std::span<const Ladder> ladders() const { return ladders_; }
    /// Why none of the submission's functions can be run, or nothing.
    const std::string& failureOfAll() const { return failureOfAll_; }
    bool defines(const RungInfo& rung) const;

    /// The driver's case of that name, which may be awkwardCase. Without one, the benchmark's
    /// problem of that size.
    Examination examine(const Ladder& ladder, std::size_t rung, const Case& posed,
                        unsigned blockSize, bool isOfDriver) const;
    /// The same for any GPU rung, on the emulator. Several threads may call it at once.
    Examination emulate(const Ladder& ladder, std::size_t rung, const Case& posed) const;

private:
    Logbook run(const Errand& errand) const;
    Examination examine(const Ladder& ladder, Errand errand, bool isAwkward) const;
    std::optional<Logbook> failureUnderSanitizer(const Ladder& ladder, Errand errand) const;
    Reproduction reproduce(const Ladder& ladder, const std::string& name, Errand errand,
                           Logbook failed) const;

    const Options& options_;
    std::vector<Ladder> ladders_;
    std::string module_;
    std::vector<std::string> functions_;
    std::string buildErrors_;
    std::string failureOfAll_;
};

} // namespace GpuLab::Harness
