// Arrays that let a verdict fail. Comparisons run where the data is, so that checking every timed
// run of a gigabyte costs a millisecond.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include <gpulab/harness/ladder.h>
#include <gpulab/transfer.h>

namespace GpuLab::Harness {

/// 32-bit words on one processor, between two guard zones.
class GuardedWords {
public:
    /// `offset` moves the start that many words off its alignment.
    GuardedWords(Processor processor, std::size_t size, std::size_t offset, bool isInput = false);

    /// While set, an input on the CPU ends at a page that cannot be read, wherever it then starts.
    static inline bool fencesInputs = false;
    /// Unless set, an array on the GPU ends with its allocation, where compute-sanitizer watches.
    static inline bool guardsEndsOnGpu = true;

    std::uint32_t* data() const { return data_; }
    /// Fills the words and the guards with a pattern that is NaN as float and as double.
    void poison();
    void write(const void* host, std::size_t words);
    void read(std::size_t first, std::size_t words, void* host) const;
    /// `other` is on the same processor.
    std::optional<std::size_t> firstDifference(const void* other, std::size_t words) const;
    bool isPoison(std::size_t word) const;
    Verdict checkGuards() const;

private:
    struct Unfence {
        void operator()(void* page) const noexcept;
    };

    Processor processor_;
    std::size_t size_;
    std::size_t before_;
    HostBuffer<std::uint32_t> host_;
    std::unique_ptr<void, Unfence> fence_;
    DeviceBuffer<std::uint32_t> device_;
    std::uint32_t* data_ = nullptr;
};

/// Values that no rung can touch, with a GPU copy made on first use.
template <class T>
class Reference {
public:
    /// The first `size` of `values`.
    Reference(HostBuffer<T> values, std::size_t size) : host_(std::move(values)), size_(size) {}

    std::span<const T> values() const { return host_.span().first(size_); }

    const T* dataOn(Processor processor) {
        if (processor == Processor::Gpu && device_.size() != size_) {
            device_ = toGpu(values());
        }
        return processor == Processor::Gpu ? device_.data() : host_.data();
    }

private:
    HostBuffer<T> host_;
    std::size_t size_;
    DeviceBuffer<T> device_;
};

/// An input or output of a rung. It starts poisoned.
template <class T>
class CheckedArray {
    static constexpr std::size_t words = sizeof(T) / 4;
    static_assert(words * sizeof(std::uint32_t) == sizeof(T));

public:
    CheckedArray(Processor processor, std::size_t size, std::size_t offset = 0,
                 bool isInput = false)
        : processor_(processor), words_(processor, size * words, offset * words, isInput) {}

    T* data() const { return reinterpret_cast<T*>(words_.data()); }
    void poison() { words_.poison(); }
    void write(std::span<const T> values) { words_.write(values.data(), values.size() * words); }

    T at(std::size_t index) const {
        T value{};
        words_.read(index * words, words, &value);
        return value;
    }

    Verdict checkGuards() const { return words_.checkGuards(); }

    /// Whether it starts with those bits, which are on the same processor.
    bool startsWith(const T* values, std::size_t size) const {
        return !words_.firstDifference(values, size * words);
    }

    /// Passes if the array starts with exactly the bits expected, and both guards are whole.
    Verdict compare(Reference<T>& expected) const {
        const std::span<const T> values = expected.values();
        const auto word =
            words_.firstDifference(expected.dataOn(processor_), values.size() * words);
        if (!word) {
            return checkGuards();
        }
        const std::size_t i = *word / words;
        const std::string index = "[" + std::to_string(i) + "]";
        std::string detail = "a" + index;
        if constexpr (std::is_arithmetic_v<T>) {
            detail +=
                " = " + std::to_string(values[i]) + ", b" + index + " = " + std::to_string(at(i));
        } else {
            detail += " and b" + index + " differ at byte " + std::to_string(*word % words * 4);
        }
        return {Verdict::Kind::WrongValue,
                detail + (words_.isPoison(*word) ? ", which was never written" : "")};
    }

private:
    Processor processor_;
    GuardedWords words_;
};

} // namespace GpuLab::Harness
