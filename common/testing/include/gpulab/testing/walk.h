// Running a ladder's rungs in a test.
#pragma once

#include <gpulab/harness/ladder.h>
#include <gpulab/testing/testing.h>

namespace GpuLab::Harness {

using Testing::holds;
using Testing::throwsWith;

inline Verdict verdictOfRung(Problem& problem, std::size_t rung, Processor processor) {
    problem.plan(rung);
    problem.prepare(processor);
    problem.run(rung, defaultBlockSize);
    return problem.check(processor);
}

/// Those of the device, of which there must be some.
inline testing::AssertionResult allRungsPass(const Ladder& ladder, Problem& problem,
                                             Device device) {
    const Processor processor = device == Device::Gpu ? Processor::Gpu : Processor::Cpu;
    bool anyRan = false;
    for (std::size_t rung = 0; rung < ladder.rungs.size(); ++rung) {
        if (const RungInfo& info = ladder.rungs[rung];
            info.processor == processor && info.isOrdinary() && problem.suits(rung)) {
            anyRan = true;
            if (const Verdict verdict = verdictOfRung(problem, rung, processor);
                !verdict.passed()) {
                return testing::AssertionFailure() << info.name << ": " << verdict.detail;
            }
        }
    }
    return testing::AssertionResult(anyRan);
}

/// Every case of the driver, at that size.
inline testing::AssertionResult allCasesPass(const Ladder& ladder, std::size_t size,
                                             Device device) {
    for (const Case& posed : ladder.cases(size)) {
        const auto problem =
            (posed.makeProblem ? posed.makeProblem : ladder.makeProblem)(posed.size, size);
        if (testing::AssertionResult result = allRungsPass(ladder, *problem, device); !result) {
            return result << " (" << posed.name << ", " << size << ")";
        }
    }
    return testing::AssertionSuccess();
}

} // namespace GpuLab::Harness
