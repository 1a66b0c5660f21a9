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

/// Whether the driver's cases at the default size, which it holds all at once, fit a GTX 1650, the
/// smallest of the described cards. Their inputs and outputs may take a quarter of its 4 GB, which
/// leaves the rest for scratch, CUDA and the desktop.
inline testing::AssertionResult defaultCasesFitEveryCard(const std::vector<Ladder>& ladders) {
    for (const Ladder& ladder : ladders) {
        if (!ladder.isDriven()) {
            continue;
        }
        double bytes = 0;
        for (const Case& posed : ladder.cases(ladder.driverSize)) {
            const ProblemMaker& make = posed.makeProblem ? posed.makeProblem : ladder.makeProblem;
            bytes += make(posed.size, 1)->bytesMoved();
        }
        if (bytes > 1e9) {
            return testing::AssertionFailure() << ladder.key << " holds " << bytes << " bytes";
        }
    }
    return testing::AssertionSuccess();
}

} // namespace GpuLab::Harness
