#include "int_problem.h"

#include <algorithm>

#include <gpulab/harness/preview.h>

namespace StreamCompaction::Driver {

using GpuLab::Harness::Verdict;

void IntProblem::requireMemory(std::size_t size) {
    // The input and the answer, a rung's copies of both, and twice the input as scratch.
    detail::requireHostMemory(detail::byteCount(size, 6 * sizeof(int)),
                              fmt::format("a test of {} elements", size));
}

IntProblem::IntProblem(Operation operation, std::span<const Rung> rungs,
                       GpuLab::HostBuffer<int> input, Setup setup)
    : operation_(operation), rungs_(rungs), setup_(setup), size_(input.size()),
      input_(std::move(input), size_), expected_(expectedResult(operation, input_.values())) {}

double IntProblem::bytesMoved() const {
    return static_cast<double>(input_.values().size_bytes() + expected_.values().size_bytes());
}

std::string IntProblem::preview() const {
    return GpuLab::Harness::previewOf(input_.values());
}

void IntProblem::prepare(Processor processor) {
    std::unique_ptr<Arrays>& arrays = on(processor);
    if (!arrays) {
        arrays = std::make_unique<Arrays>(Arrays{{processor, size_, setup_.inOffset},
                                                 {processor, size_, setup_.outOffset},
                                                 {processor, 1}});
        arrays->in.write(input_.values());
    }
    arrays->out.poison();
    arrays->count.poison();
}

void IntProblem::run(std::size_t rung, unsigned blockSize) {
    const Rung& row = rungs_[rung];
    const Processor memory = row.info.takesHostArrays ? Processor::Cpu : row.info.processor;
    const Arrays& arrays = *on(memory);
    if (memory == Processor::Cpu) {
        row.onCpu({{arrays.in.data(), size_},
                   {arrays.out.data(), size_},
                   scratch_,
                   arrays.count.data(),
                   setup_.keyBits});
    } else {
        row.onGpu({arrays.in.data(), arrays.out.data(), size_, arrays.count.data(), setup_.keyBits,
                   nullptr, blockSize});
    }
}

Verdict IntProblem::check(Processor processor) {
    const Arrays& arrays = *on(processor);
    if (const Verdict input = arrays.in.compare(input_); !input.passed()) {
        on(processor).reset(); // The next rung gets a fresh copy.
        return {Verdict::Kind::WrongValue, "the input was changed: " + input.detail};
    }
    if (operation_ == Operation::Compact) {
        const std::uint64_t count = arrays.count.at(0);
        if (count != expected_.values().size()) {
            return {Verdict::Kind::WrongCount,
                    fmt::format("expected {} elements, got {}", expected_.values().size(),
                                static_cast<std::int64_t>(count))};
        }
    }
    return arrays.out.compare(expected_);
}

void IntProblem::upload() {
    on(Processor::Gpu)->in.write(input_.values());
}

void IntProblem::download() {
    const Arrays& from = *on(Processor::Gpu);
    const Arrays& to = *on(Processor::Cpu);
    std::size_t size = size_;
    if (operation_ == Operation::Compact) {
        *to.count.data() = from.count.at(0);
        size = std::min<std::size_t>(size, *to.count.data());
    }
    GpuLab::download(GpuLab::DeviceSpan(from.out.data(), size), std::span(to.out.data(), size));
}

} // namespace StreamCompaction::Driver
