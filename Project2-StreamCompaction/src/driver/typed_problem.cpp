#include "driver/typed_problem.h"

#include <numeric>

#include <gpulab/detail/host_memory.h>
#include <gpulab/harness/preview.h>
#include <gpulab/philox.h>

#include "driver/ladders.h"

namespace StreamCompaction::Driver {
namespace {

using namespace detail;
using namespace GpuLab::Harness;
using GpuLab::HostBuffer;
using Index = std::uint32_t;

// A float is a 32-bit integer's nearest, since CUB orders NaNs and zeros in its own way.
template <class Key>
HostBuffer<Key> keysOf(Spread spread, std::size_t size, std::uint64_t seed) {
    requireHostMemory(byteCount(size, 8 * (sizeof(Key) + sizeof(Index))),
                      fmt::format("a test of {} elements", size));
    using Integer = std::conditional_t<sizeof(Key) == 4, std::int32_t, std::int64_t>;
    HostBuffer<Key> keys(size);
    parallelRanges(size, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            std::uint64_t bits = spread == Spread::Few ? 63 : UINT64_MAX;
            for (unsigned draw = 0; draw < (spread == Spread::Skewed ? 4 : 1); ++draw) {
                const GpuLab::PhiloxBlock block = GpuLab::philox(seed, draw, i);
                bits &= std::uint64_t{block.word[0]} << 32 | block.word[1];
            }
            keys.data()[i] = static_cast<Key>(static_cast<Integer>(bits));
        }
    });
    if (spread == Spread::Sorted) {
        sortInParallel(keys.span());
    }
    return keys;
}

template <class Key>
struct Answer {
    HostBuffer<Key> keys;
    HostBuffer<Index> values;
};

template <class Key>
Answer<Key> sorted(std::span<const Key> keys, bool hasValues) {
    if (!hasValues) {
        Answer<Key> answer{bufferOf(keys), {}};
        sortInParallel(answer.keys.span());
        return answer;
    }
    struct Pair {
        Key key;
        Index index;

        auto operator<=>(const Pair&) const = default;
    };
    HostBuffer<Pair> pairs(keys.size());
    parallelRanges(keys.size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            pairs.data()[i] = {keys[i], static_cast<Index>(i)};
        }
    });
    sortInParallel(pairs.span());
    Answer<Key> answer{HostBuffer<Key>(keys.size()), HostBuffer<Index>(keys.size())};
    parallelRanges(keys.size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            answer.keys.data()[i] = pairs.data()[i].key;
            answer.values.data()[i] = pairs.data()[i].index;
        }
    });
    return answer;
}

HostBuffer<Index> indicesBelow(std::size_t size) {
    HostBuffer<Index> indices(size);
    std::iota(indices.data(), indices.data() + size, Index{0});
    return indices;
}

template <class Key>
class TypedProblem final : public Problem {
public:
    TypedProblem(Operation operation, HostBuffer<Key> keys, Answer<Key> answer)
        : rungs_(rungsOf(operation)), keysOut_(keys.size()), valuesOut_(answer.values.size()),
          keys_(std::move(keys)), values_(indicesBelow(valuesOut_.size())),
          expectedKeys_(std::move(answer.keys), keysOut_.size()),
          expectedValues_(std::move(answer.values), valuesOut_.size()) {}

    double bytesMoved() const override {
        return 2.0 *
               static_cast<double>(keys_.values().size_bytes() + values_.values().size_bytes());
    }
    std::string preview() const override { return previewOf(keys_.values()); }
    bool suits(std::size_t rung) const override { return rungs_[rung].onAnyType != nullptr; }

    void prepare(Processor processor) override {
        keys_.on(processor);
        values_.on(processor);
        keysOut_[processor].poison();
        valuesOut_[processor].poison();
    }

    void run(std::size_t rung, unsigned) override {
        const Processor memory = rungs_[rung].info.memory();
        const auto arraysOf = [&](auto& in, auto& out) {
            const std::span to(out[memory].data(), out.size());
            return describe(std::span(in.on(memory), out.size()), to);
        };
        rungs_[rung].onAnyType(arraysOf(keys_, keysOut_),
                               valuesOut_.size() > 0 ? arraysOf(values_, valuesOut_) : Arrays{});
    }

    Verdict check(Processor processor) override {
        return firstFailure({keys_.check(processor), values_.check(processor),
                             keysOut_[processor].compare(expectedKeys_),
                             valuesOut_[processor].compare(expectedValues_)});
    }

    void upload() override {
        keys_.upload();
        values_.upload();
    }

    void download() override {
        keysOut_.download();
        valuesOut_.download();
    }

private:
    const std::vector<Driver::Rung>& rungs_;
    Output<Key> keysOut_;
    Output<Index> valuesOut_;
    Input<Key> keys_;
    Input<Index> values_;
    Reference<Key> expectedKeys_;
    Reference<Index> expectedValues_;
};

} // namespace

template <class Key>
ProblemMaker sortsOf(Spread spread, bool hasValues) {
    return [=](std::size_t size, std::uint64_t seed) {
        HostBuffer<Key> keys = keysOf<Key>(spread, size, seed);
        Answer<Key> answer = sorted<Key>(keys.span(), hasValues);
        return std::make_unique<TypedProblem<Key>>(Operation::Sort, std::move(keys),
                                                   std::move(answer));
    };
}

template ProblemMaker sortsOf<int>(Spread, bool);
template ProblemMaker sortsOf<std::int64_t>(Spread, bool);
template ProblemMaker sortsOf<float>(Spread, bool);

ProblemMaker scansOfInt64() {
    return [](std::size_t size, std::uint64_t seed) {
        HostBuffer<std::int64_t> terms = keysOf<std::int64_t>(Spread::Few, size, seed);
        Answer<std::int64_t> answer{HostBuffer<std::int64_t>(size), {}};
        std::exclusive_scan(terms.data(), terms.data() + size, answer.keys.data(), std::int64_t{0});
        return std::make_unique<TypedProblem<std::int64_t>>(Operation::Scan, std::move(terms),
                                                            std::move(answer));
    };
}

} // namespace StreamCompaction::Driver
