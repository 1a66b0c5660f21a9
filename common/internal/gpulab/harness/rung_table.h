// The parts of a ladder whose rungs are functions of one Job, and of its problems.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <span>

#include <gpulab/detail/if_cuda.h>
#include <gpulab/harness/checked_array.h>

namespace GpuLab::Harness {

/// A row of a ladder.
template <class Job>
struct Rung {
    RungInfo info;
    void (*run)(const Job&) = nullptr;
    /// It is given the host's arrays, and its time includes allocation and transfers.
    bool startsOnHost = false;
};

template <class Row>
Ladder ladderOf(std::string key, std::string title, const std::vector<Row>& rungs) {
    Ladder ladder;
    ladder.key = std::move(key);
    ladder.title = std::move(title);
    ladder.rungs.resize(rungs.size());
    std::ranges::transform(rungs, ladder.rungs.begin(), &Row::info);
    return ladder;
}

/// 2^first, and so on up to 2^last.
inline std::vector<std::size_t> powersOfTwo(unsigned first, unsigned last, unsigned step) {
    std::vector<std::size_t> sizes;
    for (unsigned power = first; power <= last; power += step) {
        sizes.push_back(std::size_t{1} << power);
    }
    return sizes;
}

/// A sweep's cases: those of the sizes that are not above `largest`, or else that.
inline std::vector<Case> casesUpTo(const std::vector<std::size_t>& sizes, std::size_t largest) {
    std::vector<Case> cases;
    for (const std::size_t size : sizes) {
        if (size <= largest) {
            cases.push_back({"n = " + std::to_string(size), size});
        }
    }
    return cases.empty() ? std::vector<Case>{{"n = " + std::to_string(largest), largest}} : cases;
}

inline const Figure* findFigure(const std::vector<Figure>& figures, const std::string& rung,
                                std::size_t size) {
    const auto found = std::ranges::find_if(
        figures, [&](const Figure& figure) { return figure.rung == rung && figure.size == size; });
    return found == figures.end() ? nullptr : &*found;
}

/// Something for each processor, made when it is first asked for.
template <class T>
class OnEach {
public:
    explicit OnEach(std::function<T(Processor)> make) : make_(std::move(make)) {}

    T& operator[](Processor processor) {
        std::optional<T>& mine = made_.at(static_cast<std::size_t>(processor));
        return mine ? *mine : mine.emplace(make_(processor));
    }

private:
    std::function<T(Processor)> make_;
    std::array<std::optional<T>, 2> made_;
};

/// An input: a guarded copy on each processor, and the values that it must keep.
template <class T>
class Input {
public:
    /// `offset` moves the copies that many elements off their alignment.
    explicit Input(HostBuffer<T> values, std::size_t offset = 0)
        : size_(values.size()), reference_(std::move(values), size_),
          copies_([this, offset](Processor processor) {
              CheckedArray<T> copy(processor, size_, offset, true);
              copy.write(reference_.values());
              return copy;
          }) {}
    Input(const Input&) = delete;
    Input& operator=(const Input&) = delete;

    std::span<const T> values() const { return reference_.values(); }
    Reference<T>& reference() { return reference_; }
    const T* on(Processor processor) { return copies_[processor].data(); }
    void upload() { copies_[Processor::Gpu].write(values()); }

    /// A copy that was changed is mended for the next rung.
    Verdict check(Processor processor) {
        Verdict verdict = copies_[processor].compare(reference_);
        if (verdict.passed()) {
            return verdict;
        }
        copies_[processor].poison();
        copies_[processor].write(values());
        return Verdict::wrong("the input was changed: " + verdict.detail);
    }

private:
    std::size_t size_;
    Reference<T> reference_;
    OnEach<CheckedArray<T>> copies_;
};

/// An output of `size` elements on each processor.
template <class T>
class Output : public OnEach<CheckedArray<T>> {
public:
    explicit Output(std::size_t size, std::size_t offset = 0)
        : OnEach<CheckedArray<T>>(
              [=](Processor processor) { return CheckedArray<T>(processor, size, offset); }),
          size_(size) {}

    std::size_t size() const { return size_; }

    /// The values where the host can read them. The GPU's replace the CPU's.
    std::span<const T> onHost(Processor processor) {
        if (processor == Processor::Gpu) {
            download();
        }
        return {(*this)[Processor::Cpu].data(), size_};
    }

    void download() {
        GpuLab::download(DeviceSpan((*this)[Processor::Gpu].data(), size_),
                         std::span((*this)[Processor::Cpu].data(), size_));
    }

private:
    std::size_t size_;
};

template <class T>
HostBuffer<T> bufferOf(std::span<const T> values) {
    HostBuffer<T> copy(values.size());
    std::ranges::copy(values, copy.data());
    return copy;
}

/// The first that failed, if any did.
inline Verdict firstFailure(std::initializer_list<Verdict> verdicts) {
    const auto* const failed = std::ranges::find_if_not(verdicts, &Verdict::passed);
    return failed == verdicts.end() ? Verdict{} : *failed;
}

} // namespace GpuLab::Harness
