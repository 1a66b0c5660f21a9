// The child process that runs a submission's function or an emulated rung, and what passes between
// it and the harness.
//
// It is this executable or its emulated twin, started with `workerFlag` and a folder. It reads an
// Errand from there, and writes its Logbook there after each step, so that the last one tells what
// it was doing if it dies.
#pragma once

#include <map>
#include <span>

#include <gpulab/harness/program.h>

#include "../measure.h"

namespace GpuLab::Harness {

inline constexpr const char* workerFlag = "--run-submission";

struct Errand {
    std::string module; ///< None for a rung of ours.
    double timeoutSeconds = 0;
    std::string ladder; ///< If empty, it just lists the functions.
    std::size_t rung = 0;
    std::optional<std::string> caseName{}; ///< Without one, the benchmark's problem.
    std::vector<std::size_t> sizes{};      ///< As -N gives them. It stops at the first failure.
    std::uint64_t seed = 0;
    std::optional<unsigned> repeats{};
    bool runsOnce = false;
    bool isEmulated = false;
    unsigned blockSize = defaultBlockSize;
    std::optional<unsigned> variant{};
    bool triesOtherData = false; ///< Once more after each size, which a remembered answer fails.
    std::string sanitizerTool{}; ///< To run it under, if any.
};

struct Logbook {
    std::vector<std::string> functions{}; ///< Those of this executable's that the module has.
    std::map<std::string, std::vector<std::string>> variants{}; ///< Their labels, by function.
    std::string buildErrors{}; ///< Of the code that it was built without.
    bool wasPosed = false;     ///< Whether the rung suited any of the problems.
    std::size_t flagSize = 0;  ///< The last of the errand's sizes that it began, or 0.
    std::size_t size = 0;      ///< That problem's own.
    Measurement measured{};
    std::optional<double> answer{};
    std::string refusal{};    ///< Why the emulator's first failed call of that size failed.
    std::string notCovered{}; ///< Why the case was skipped, by the emulator or the function.
    bool isWhole = false;
    std::string sanitizerFinding{}; ///< Not from the worker, but from the tool around it.
};

/// Starts a worker, and waits. If it dies, the verdict says how.
Logbook sendWorker(const Errand& errand);

/// The same work without a child, for a debugger.
Logbook runErrandHere(const Errand& errand, std::span<const Ladder> ladders);

/// The child's main().
[[noreturn]] void runWorker(const Program& program, const std::string& folder);

} // namespace GpuLab::Harness
