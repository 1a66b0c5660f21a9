// What the problems of all the ladders share: guarded arrays on both processors.
#pragma once

#include <deque>

#include <fmt/format.h>

#include <gpulab/detail/host_memory.h>
#include <gpulab/harness/preview.h>
#include <gpulab/harness/rung_table.h>
#include <gpulab/harness/submitted.h>

#include "core/call.h"
#include "core/openblas.h"
#include "driver/limits.h"

namespace TensorKernels::Driver {

using GpuLab::Harness::Processor;
using GpuLab::Harness::Verdict;

template <class T>
inline constexpr const char* typeName = sizeof(T) == 4 ? "float32" : "float64";

/// For a rung that calls the library as a user does.
inline detail::Target targetOf(detail::Place place) {
    return place.onGpu ? detail::Target(place.stream) : detail::Target(GpuLab::Device::Cpu);
}

template <class T>
class KernelProblem : public GpuLab::Harness::Problem {
public:
    double bytesMoved() const override { return bytes_; }

    std::optional<GpuLab::Harness::FlopCount> flopCount(Processor processor) const override {
        return GpuLab::Harness::FlopCount{flops(), arithmeticLimit<T>(processor)};
    }

    std::string preview() const override {
        const std::span<const T> values = inputs_.front().values();
        std::string text = description_ + " " + typeName<T> + "  [ ";
        for (const T value : values.first(std::min<std::size_t>(values.size(), 5))) {
            text += fmt::format("{:.3g} ", value);
        }
        return text + (values.size() > 5 ? "... ]" : "]");
    }

    void prepare(Processor processor) override {
        for (auto& each : inputs_) {
            each.on(processor);
        }
        for (auto& each : outputs_) {
            each[processor].poison();
        }
        if (processor == Processor::Cpu && !runsOnOurThreads()) {
            GpuLab::detail::releaseThreads();
        }
    }

    Verdict check(Processor processor) override {
        Verdict verdict = checkInputsAndGuards(processor);
        for (auto& each : outputs_) {
            each.onHost(processor);
        }
        verdict = verdict.passed() ? judge(processor) : verdict;
        if (processor == Processor::Gpu) {
            remember(verdict);
        }
        return verdict;
    }

    Verdict checkAgain(Processor processor) override {
        bool isAsJudged = processor == Processor::Gpu && !judged_.empty();
        for (std::size_t i = 0; isAsJudged && i < judged_.size(); ++i) {
            isAsJudged = outputs_[i][processor].startsWith(judged_[i].data(), judged_[i].size());
        }
        return isAsJudged
                   ? GpuLab::Harness::firstFailure({checkInputsAndGuards(processor), verdict_})
                   : check(processor);
    }

    void upload() override { std::ranges::for_each(inputs_, &GpuLab::Harness::Input<T>::upload); }
    void download() override {
        std::ranges::for_each(outputs_, &GpuLab::Harness::Output<T>::download);
    }

    const T* input(std::size_t i, Processor processor) { return inputs_[i].on(processor); }
    T* output(std::size_t i, Processor processor) { return outputs_[i][processor].data(); }

protected:
    /// `sizes` are those of the largest array, and are checked against memory.
    KernelProblem(std::string description, detail::Sizes sizes)
        : description_(std::move(description)) {
        if (detail::productOf(sizes) == 0) {
            throw GpuLab::InputError("-N must be at least 1");
        }
        detail::reserveBlasMemory("");
        constexpr std::size_t arraysHeld = 6;
        sizes.push_back(arraysHeld * sizeof(T));
        GpuLab::detail::requireHostMemory(detail::productOf(sizes), "testing " + description_);
    }

    virtual double flops() const = 0;
    /// Or else on those of OpenBLAS, which must have the cores to themselves.
    virtual bool runsOnOurThreads() const { return false; }
    /// Judges the outputs on the CPU. They were computed on `processor`.
    virtual Verdict judge(Processor processor) = 0;

    /// What an input is on both processors.
    const T* valuesOf(std::size_t input) const { return inputs_[input].values().data(); }

    void addInput(GpuLab::HostBuffer<T> values) {
        bytes_ += static_cast<double>(values.span().size_bytes());
        inputs_.emplace_back(std::move(values));
    }
    void addOutput(std::size_t size) {
        bytes_ += static_cast<double>(size * sizeof(T));
        outputs_.emplace_back(size);
    }

private:
    Verdict checkInputsAndGuards(Processor processor) {
        Verdict verdict;
        for (auto& each : inputs_) {
            verdict = GpuLab::Harness::firstFailure({verdict, each.check(processor)});
        }
        for (auto& each : outputs_) {
            verdict = GpuLab::Harness::firstFailure({verdict, each[processor].checkGuards()});
        }
        return verdict;
    }

    void remember(const Verdict& verdict) {
        verdict_ = verdict;
        for (std::size_t i = 0; i < outputs_.size(); ++i) {
            if (judged_.size() == i) {
                judged_.emplace_back(outputs_[i].size());
            }
            GpuLab::detail::copyDeviceBytes(outputs_[i][Processor::Gpu].data(), judged_[i].data(),
                                            judged_[i].size() * sizeof(T), nullptr);
        }
    }

    std::string description_;
    double bytes_ = 0;
    std::deque<GpuLab::Harness::Input<T>> inputs_;
    std::deque<GpuLab::Harness::Output<T>> outputs_;
    std::vector<GpuLab::DeviceBuffer<T>> judged_; // The GPU's outputs when they got verdict_.
    Verdict verdict_;
};

} // namespace TensorKernels::Driver
