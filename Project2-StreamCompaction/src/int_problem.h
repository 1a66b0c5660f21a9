// An array of ints with its right answer: the problem that all three ladders pose.
#pragma once

#include <array>
#include <memory>
#include <span>

#include <gpulab/harness/checked_array.h>

#include "expected.h"
#include "job.h"

namespace StreamCompaction::Driver {

/// A row of a ladder. It has the one function that its arrays' memory calls for.
struct Rung {
    GpuLab::Harness::RungInfo info;
    void (*onCpu)(const detail::CpuJob&) = nullptr;
    void (*onGpu)(const detail::GpuJob&) = nullptr;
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
    struct Arrays {
        GpuLab::Harness::CheckedArray<int> in;
        GpuLab::Harness::CheckedArray<int> out;
        GpuLab::Harness::CheckedArray<std::uint64_t> count;
    };

    std::unique_ptr<Arrays>& on(Processor processor) {
        return arrays_.at(static_cast<std::size_t>(processor));
    }

    Operation operation_;
    std::span<const Rung> rungs_;
    Setup setup_;
    std::size_t size_;
    GpuLab::Harness::Reference<int> input_;
    GpuLab::Harness::Reference<int> expected_;
    std::array<std::unique_ptr<Arrays>, 2> arrays_;
    detail::HostScratch scratch_;
};

} // namespace StreamCompaction::Driver
