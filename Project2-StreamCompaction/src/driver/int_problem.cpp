#include "driver/int_problem.h"

#include <algorithm>

#include <gpulab/detail/host_memory.h>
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
      input_(std::move(input), setup.inOffset),
      expected_(expectedResult(operation, input_.values())) {}

double IntProblem::bytesMoved() const {
    return static_cast<double>(input_.values().size_bytes() + expected_.values().size_bytes());
}

std::string IntProblem::preview() const {
    return GpuLab::Harness::previewOf(input_.values());
}

void IntProblem::prepare(Processor processor) {
    input_.on(processor);
    out_[processor].poison();
    count_[processor].poison();
}

void IntProblem::run(std::size_t rung, unsigned blockSize) {
    const Rung& row = rungs_[rung];
    const Processor memory = row.info.memory();
    const int* const in = input_.on(memory);
    int* const out = out_[memory].data();
    std::uint64_t* const count = count_[memory].data();
    if (memory == Processor::Cpu) {
        row.onCpu({{in, size_}, {out, size_}, scratch_, count, setup_.keyBits});
    } else {
        row.onGpu({in, out, size_, count, setup_.keyBits, nullptr, blockSize});
    }
}

Verdict IntProblem::check(Processor processor) {
    if (Verdict input = input_.check(processor); !input.passed()) {
        return input;
    }
    if (operation_ == Operation::Compact) {
        const std::uint64_t count = count_[processor].at(0);
        if (count != expected_.values().size()) {
            return {Verdict::Kind::WrongCount,
                    fmt::format("expected {} elements, got {}{}", expected_.values().size(),
                                static_cast<std::int64_t>(count),
                                count + 1 == expected_.values().size()
                                    ? ": an exclusive scan leaves out the last flag"
                                    : "")};
        }
    }
    Verdict verdict = out_[processor].compare(expected_);
    if (!verdict.passed() && operation_ == Operation::Scan && isInclusive(out_[processor])) {
        verdict.detail += ": this is an inclusive scan, so shift it right by one";
    }
    return verdict;
}

bool IntProblem::isInclusive(const GpuLab::Harness::CheckedArray<int>& found) const {
    const std::span<const int> exclusive = expected_.values();
    std::size_t i = 0;
    while (i + 1 < std::min<std::size_t>(size_, 32) && found.at(i) == exclusive[i + 1]) {
        ++i;
    }
    return size_ > 1 && i + 1 == std::min<std::size_t>(size_, 32) && exclusive[i] != 0;
}

void IntProblem::upload() {
    input_.upload();
}

void IntProblem::download() {
    std::size_t size = size_;
    if (operation_ == Operation::Compact) {
        size = std::min<std::size_t>(size, count_.onHost(Processor::Gpu).front());
    }
    GpuLab::download(GpuLab::DeviceSpan(out_[Processor::Gpu].data(), size),
                     std::span(out_[Processor::Cpu].data(), size));
}

} // namespace StreamCompaction::Driver
