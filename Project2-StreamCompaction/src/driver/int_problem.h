// An array of ints with its right answer: the problem that the scan, compaction and sort ladders
// pose.
#pragma once

#include <span>

#include <gpulab/harness/rung_table.h>

#include "driver/reference.h"
#include "job.h"

namespace StreamCompaction::Driver {

/// A row of a ladder. It has the one function that its arrays' memory calls for.
struct Rung {
    GpuLab::Harness::RungInfo info;
    void (*onCpu)(const detail::CpuJob&) = nullptr;
    void (*onGpu)(const detail::GpuJob&) = nullptr;
    /// The same rung for a TypedProblem, if it takes other types.
    void (*onAnyType)(const detail::Arrays& keys, const detail::Arrays& values) = nullptr;
};

class IntProblem final : public GpuLab::Harness::Problem {
    using Processor = GpuLab::Harness::Processor;

public:
    struct Setup {
        unsigned keyBits = 32;
        std::size_t inOffset = 0; ///< Elements by which the arrays are off their alignment.
        std::size_t outOffset = 0;
    };

    /// Throws OutOfMemoryError if the arrays of a problem of that size cannot all fit.
    static void requireMemory(std::size_t size);

    /// `rungs` must outlive the problem.
    IntProblem(Operation operation, std::span<const Rung> rungs, GpuLab::HostBuffer<int> input,
               Setup setup);

    double bytesMoved() const override;
    std::string preview() const override;
    void prepare(Processor processor) override;
    void run(std::size_t rung, unsigned blockSize) override;
    GpuLab::Harness::Verdict check(Processor processor) override;
    void upload() override;
    void download() override;

private:
    /// By its first entries.
    bool isInclusive(const GpuLab::Harness::CheckedArray<int>& found) const;

    Operation operation_;
    std::span<const Rung> rungs_;
    Setup setup_;
    std::size_t size_;
    GpuLab::Harness::Input<int> input_;
    GpuLab::Harness::Reference<int> expected_;
    GpuLab::Harness::Output<int> out_{size_, setup_.outOffset};
    GpuLab::Harness::Output<std::uint64_t> count_{1};
    detail::HostScratch scratch_;
};

} // namespace StreamCompaction::Driver
