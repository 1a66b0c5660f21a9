#include <gpulab/harness/checked_array.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <vector>

#include <gpulab/detail/parallel.h>
#include <gpulab/detail/words.h>

#include "emulation.h"
#include "submission/system.h"

namespace GpuLab::Harness {
namespace {

using Emulator::poisonWord;

constexpr std::size_t guardWords = 1024;
constexpr std::size_t wordBytes = sizeof(std::uint32_t);

} // namespace

GuardedWords::GuardedWords(Processor processor, std::size_t size, std::size_t offset, bool isInput)
    : processor_(processor), size_(size), before_(guardWords + offset) {
    if (processor == Processor::Gpu) {
        device_ = DeviceBuffer<std::uint32_t>(before_ + size + (guardsEndsOnGpu ? guardWords : 0));
        data_ = device_.data() + before_;
    } else {
        const bool isFenced = isInput && fencesInputs;
        host_ = HostBuffer<std::uint32_t>(before_ + size +
                                          (isFenced ? 2 * pageBytes() / wordBytes : guardWords));
        if (isFenced) {
            const auto end = reinterpret_cast<std::uintptr_t>(host_.data() + before_ + size);
            before_ += (pageBytes() - end % pageBytes()) / wordBytes;
            fence_.reset(host_.data() + before_ + size);
            setReadable(fence_.get(), false);
        }
        data_ = host_.data() + before_;
    }
    poison();
}

void GuardedWords::poison() {
    if (processor_ == Processor::Cpu) {
        detail::parallelRanges(fence_ ? before_ + size_ : host_.size(),
                               [&](std::size_t begin, std::size_t end) {
                                   std::fill(host_.data() + begin, host_.data() + end, poisonWord);
                               });
    } else if (Emulator::Control* const emulator = ownEmulator()) {
        emulator->expose(data_, size_ * wordBytes);
    } else {
        detail::fillWordsOnGpu(device_.data(), device_.size(), poisonWord);
    }
}

void GuardedWords::write(const void* host, std::size_t words) {
    if (processor_ == Processor::Gpu) {
        detail::uploadBytes(host, data_, words * wordBytes, nullptr);
        return;
    }
    detail::parallelRanges(words, [&](std::size_t begin, std::size_t end) {
        std::memcpy(data_ + begin, static_cast<const std::uint32_t*>(host) + begin,
                    (end - begin) * wordBytes);
    });
}

void GuardedWords::read(std::size_t first, std::size_t words, void* host) const {
    if (processor_ == Processor::Gpu) {
        detail::downloadBytes(data_ + first, host, words * wordBytes, nullptr);
    } else {
        std::memcpy(host, data_ + first, words * wordBytes);
    }
}

std::optional<std::size_t> GuardedWords::firstDifference(const void* other,
                                                         std::size_t words) const {
    const auto* otherWords = static_cast<const std::uint32_t*>(other);
    std::size_t first = words;
    if (processor_ == Processor::Cpu) {
        std::mutex mutex;
        detail::parallelRanges(words, [&](std::size_t begin, std::size_t end) {
            if (std::memcmp(data_ + begin, otherWords + begin, (end - begin) * wordBytes) != 0) {
                const auto* found =
                    std::mismatch(data_ + begin, data_ + end, otherWords + begin).first;
                const std::scoped_lock lock(mutex);
                first = std::min(first, static_cast<std::size_t>(found - data_));
            }
        });
    } else {
        first = detail::firstDifferenceOnGpu(data_, otherWords, words);
    }
    return first < words ? std::optional(first) : std::nullopt;
}

void GuardedWords::Unfence::operator()(void* page) const noexcept {
    setReadable(page, true);
}

bool GuardedWords::isPoison(std::size_t word) const {
    std::uint32_t value = 0;
    read(word, 1, &value);
    return value == poisonWord;
}

Verdict GuardedWords::checkGuards() const {
    const auto isWhole = [&](const std::uint32_t* guard, std::size_t words) {
        const std::vector<std::uint32_t> copy = processor_ == Processor::Gpu
                                                    ? toHost(DeviceSpan(guard, words))
                                                    : std::vector(guard, guard + words);
        return std::ranges::all_of(copy, [](std::uint32_t word) { return word == poisonWord; });
    };
    if (!isWhole(data_ - before_, before_)) {
        return {Verdict::Kind::WrongValue, "wrote before the start of the array"};
    }
    const bool hasEndGuard = processor_ == Processor::Gpu ? guardsEndsOnGpu : !fence_;
    if (hasEndGuard && !isWhole(data_ + size_, guardWords)) {
        return {Verdict::Kind::WrongValue, "wrote past the end of the array"};
    }
    return {};
}

} // namespace GpuLab::Harness
