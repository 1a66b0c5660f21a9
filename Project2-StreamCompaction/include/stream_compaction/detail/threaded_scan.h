// Threaded scan. A thread cannot scan a chunk without the sum of all before it, but it can add the
// chunk up. So it does that, takes the running total from the chunk before, hands it on, and scans
// the chunk while that is still in its cache. Twice the additions, and the same memory traffic.
#pragma once

#include <array>
#include <optional>

#include <stream_compaction/detail/calls.h>
#include <stream_compaction/detail/functions.h>
#include <stream_compaction/detail/relay.h>

namespace StreamCompaction::detail {

/// An assignment that a type with const members allows too.
template <class T, class From>
void replace(T& target, const From& value) {
    std::construct_at(&target, static_cast<T>(value));
}

/// `size` is not 0.
template <class Sum, class In, class Op>
Sum addUp(const In* in, std::size_t size, const Op& op) {
    auto sum = static_cast<Sum>(in[0]);
    for (std::size_t i = 1; i < size; ++i) {
        detail::replace(sum, op(sum, static_cast<Sum>(in[i])));
    }
    return sum;
}

/// Eight independent sums: the compiler may not reorder floating-point additions by itself.
template <class Sum, class In>
Sum addUp(const In* in, std::size_t size, Plus plus) {
    std::array<Sum, 8> partial{};
    std::size_t i = 0;
    for (; i + partial.size() <= size; i += partial.size()) {
        for (std::size_t k = 0; k < partial.size(); ++k) {
            partial[k] = plus(partial[k], static_cast<Sum>(in[i + k]));
        }
    }
    Sum sum{};
    for (; i < size; ++i) {
        sum = plus(sum, static_cast<Sum>(in[i]));
    }
    for (const Sum part : partial) {
        sum = plus(sum, part);
    }
    return sum;
}

template <class Sum, class In, class T, class Op>
void scanFrom(Sum sum, const In* in, T* out, std::size_t size, const Op& op, bool inclusive) {
    for (std::size_t i = 0; i < size; ++i) {
        const auto next = static_cast<Sum>(op(sum, static_cast<Sum>(in[i])));
        detail::replace(out[i], inclusive ? next : sum);
        detail::replace(sum, next);
    }
}

/// Only an inclusive scan may lack `first`. `in` may equal `out`.
template <class In, class T, class Op>
void scanOnCpu(const In* in, T* out, std::size_t size, const std::optional<T>& first, const Op& op,
               ScanKind kind) {
    // A float sum stops growing once it is 2^24 times its terms.
    using Sum = std::conditional_t<std::is_same_v<T, float> && std::is_same_v<Op, Plus>, double, T>;
    using Total = std::optional<Sum>;
    const Chunks chunks{size, relayChunk<T>};
    relay(
        chunks.count(), Total(first),
        [&](std::size_t chunk, std::size_t) {
            return addUp<Sum>(in + chunks.begin(chunk), chunks.end(chunk) - chunks.begin(chunk),
                              op);
        },
        [&](const Total& before, const Sum& sum) {
            return before ? static_cast<Sum>(op(*before, sum)) : sum;
        },
        [&](std::size_t chunk, std::size_t, const Total& before, const Sum&) {
            std::size_t i = chunks.begin(chunk);
            const Sum start = before ? *before : static_cast<Sum>(in[i]);
            if (!before) {
                detail::replace(out[i++], start);
            }
            scanFrom(start, in + i, out + i, chunks.end(chunk) - i, op,
                     kind == ScanKind::Inclusive);
        });
}

} // namespace StreamCompaction::detail
