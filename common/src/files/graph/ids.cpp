#include "ids.h"

#include <bit>
#include <span>
#include <utility>

#include <gpulab/detail/host_memory.h>
#include <gpulab/detail/parallel.h>
#include <gpulab/detail/wide_vectors.h>
#include <gpulab/error.h>

#include "../text/text.h"

namespace GpuLab::Files {
namespace {

void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
#endif
}

template <class T>
std::vector<T> largeVector(std::size_t size) {
    std::vector<T> values;
    detail::reserveLarge(values, size);
    values.resize(size);
    return values;
}

std::uint64_t wordAt(const char* at) {
    std::uint64_t word = 0;
    std::memcpy(&word, at, sizeof(word));
    return word;
}

// A bit for each number that is an end of some edge, and its rank among them.
class UsedNumbers {
public:
    UsedNumbers(const std::vector<Edge>& edges, Vertex largest) : words_(largest / 64 + 1) {
        detail::parallelRanges(edges.size(), [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                mark(edges[i].from);
                mark(edges[i].to);
            }
        });
        for (std::size_t i = 0; i < words_.size(); ++i) {
            words_[i].before = static_cast<Vertex>(all_.size());
            for (std::uint64_t bits = words_[i].bits; bits != 0; bits &= bits - 1) {
                all_.push_back(static_cast<Vertex>(64 * i) +
                               static_cast<Vertex>(std::countr_zero(bits)));
            }
        }
    }

    const std::vector<Vertex>& all() const { return all_; }
    bool has(Vertex number) const { return (words_[number / 64].bits & bitOf(number)) != 0; }
    Vertex rankOf(Vertex number) const {
        const Word& word = words_[number / 64];
        return word.before + static_cast<Vertex>(std::popcount(word.bits & (bitOf(number) - 1)));
    }

private:
    struct Word {
        std::atomic<std::uint64_t> bits = 0;
        Vertex before = 0;
    };

    static std::uint64_t bitOf(Vertex number) { return std::uint64_t{1} << number % 64; }
    void mark(Vertex number) {
        if (!has(number)) { // Reading leaves the line in every core's cache.
            words_[number / 64].bits |= bitOf(number);
        }
    }

    std::vector<Word> words_;
    std::vector<Vertex> all_;
};

// Integers come first, by value; then names of digits alone, shortest first; then the rest.
struct SortedId {
    enum Kind : std::uint32_t { Integer, Digits, Name };

    std::uint64_t high = 0; // With `low`, enough of the id to decide most comparisons.
    std::uint64_t low = 0;
    Kind kind = Integer;
    Vertex rank = 0; // Of its provisional number.

    static constexpr std::uint64_t bias = std::uint64_t{1} << 63;
    std::int64_t value() const { return static_cast<std::int64_t>(high ^ bias); }
};

// Eight bytes from `at`, as a number that sorts as they do.
std::uint64_t sortKeyOf(std::string_view text, std::size_t at) {
    std::uint64_t key = 0;
    for (std::size_t i = at; i < at + sizeof(key); ++i) {
        key = key << 8 | (i < text.size() ? static_cast<unsigned char>(text[i]) : 0U);
    }
    return key;
}

// `texts` is by rank, and empty for a small integer.
std::vector<SortedId> sortIds(const std::vector<std::string_view>& texts,
                              const std::vector<Vertex>& numbers) {
    // Names such as URLs start alike.
    std::optional<std::string_view> shared;
    for (std::size_t i = 0; i < texts.size() && shared != ""; ++i) {
        prefetch(texts[std::min(i + 16, texts.size() - 1)].data());
        if (const std::string_view text = texts[i]; !text.empty()) {
            const auto end = std::ranges::mismatch(text, shared.value_or(text)).in1;
            shared = std::string_view(text.begin(), end);
        }
    }
    const std::size_t skip = shared.value_or("").size();

    std::vector<SortedId> ids = largeVector<SortedId>(texts.size());
    const auto isBefore = [&](const SortedId& a, const SortedId& b) {
        const auto order = std::tie(a.kind, a.high, a.low) <=> std::tie(b.kind, b.high, b.low);
        return order != 0 ? order < 0 : texts[a.rank] < texts[b.rank];
    };
    const detail::Chunks runs{ids.size(), ids.size() / detail::threadCount() + 4096};
    const auto startOf = [&](std::size_t run) { return ids.data() + runs.begin(run); };
    detail::parallelFor(runs.count(), [&](std::size_t run, std::size_t) {
        for (std::size_t i = runs.begin(run); i < runs.end(run); ++i) {
            prefetch(texts[std::min(i + 16, texts.size() - 1)].data());
            const std::string_view text = texts[i];
            const auto value = text.empty() ? std::int64_t{numbers[i] / 2} : integerId(text);
            ids[i] =
                value ? SortedId{static_cast<std::uint64_t>(*value) ^ SortedId::bias}
                : std::ranges::all_of(text, isDigit)
                    ? SortedId{text.size(), sortKeyOf(text, skip), SortedId::Digits}
                    : SortedId{sortKeyOf(text, skip), sortKeyOf(text, skip + 8), SortedId::Name};
            ids[i].rank = static_cast<Vertex>(i);
        }
        std::sort(startOf(run), startOf(run + 1), isBefore);
    });
    for (std::size_t step = 1; step < runs.count(); step *= 2) {
        detail::parallelFor((runs.count() + step - 1) / (2 * step),
                            [&](std::size_t pair, std::size_t) {
                                const std::size_t first = 2 * step * pair;
                                std::inplace_merge(startOf(first), startOf(first + step),
                                                   startOf(first + 2 * step), isBefore);
                            });
    }
    return ids;
}

} // namespace

std::string_view IdTable::Key::text() const {
    if (isLong()) {
        return {std::bit_cast<const char*>(tail), static_cast<std::uint32_t>(head >> 8)};
    }
    const std::string_view padded(reinterpret_cast<const char*>(this), 2 * sizeof(head));
    return padded.substr(0, padded.find('\0'));
}

// With several shards to a thread, few threads wait for one.
IdTable::IdTable(std::string name)
    : name_(std::move(name)), shards_(std::bit_ceil(2 * detail::threadCount())) {}

void IdTable::start(Batch& batch) const {
    batch.edges.clear();
    batch.texts.clear();
    batch.largest = 0;
    batch.keysByShard.resize(shards_.size());
    for (std::vector<Key>& keys : batch.keysByShard) {
        keys.clear();
    }
}

std::string_view IdTable::keep(Batch& batch, std::string text) {
    const std::size_t size = text.size();
    return {batch.texts.emplace_back(std::move(text.append(sizeof(Key), ' '))).data(), size};
}

void IdTable::add(Batch& batch, std::int64_t from, std::int64_t to) const {
    if (static_cast<std::uint64_t>(from | to) >= smallLimit) {
        add(batch, keep(batch, std::to_string(from)), keep(batch, std::to_string(to)));
        return;
    }
    const Edge edge{static_cast<Vertex>(2 * from), static_cast<Vertex>(2 * to)};
    batch.edges.push_back(edge);
    batch.largest = std::max({batch.largest, edge.from, edge.to});
}

void IdTable::addKey(Batch& batch, std::string_view id, std::uint32_t end) const {
    Key key{.number = end};
    std::uint64_t hash = id.size();
    if (id.size() <= 16) {
        const auto firstBytes = [](std::uint64_t word, std::size_t count) {
            return word & ~(~std::uint64_t{0} << 4 * count << 4 * count);
        };
        const std::size_t inHead = std::min<std::size_t>(id.size(), 8);
        key.head = firstBytes(wordAt(id.data()), inHead);
        key.tail = firstBytes(wordAt(id.data() + 8), id.size() - inHead);
        hash = mixBits(key.head ^ std::rotl(key.tail * 0x9E3779B97F4A7C15, 29));
    } else {
        for (std::size_t at = 0; at < id.size(); at += 8) {
            hash = mixBits(hash ^ wordAt(id.data() + std::min(at, id.size() - 8)));
        }
        key.head = hash >> 40 << 40 | id.size() << 8;
        key.tail = std::bit_cast<std::uint64_t>(id.data());
    }
    key.hash = static_cast<std::uint32_t>(hash);
    batch.keysByShard[hash >> 32 & (shards_.size() - 1)].push_back(key);
}

void IdTable::grow(Shard& shard) const {
    const std::size_t size = std::max<std::size_t>(2 * shard.slots.size(), 64);
    if (size * shards_.size() > maxVertices / 2 + 1) {
        throw InputError(name_ + ": a graph may have at most a billion names or large ids");
    }
    detail::requireHostMemory(size * shards_.size() * sizeof(Key), name_);
    for (const Key& key : std::exchange(shard.slots, largeVector<Key>(size))) {
        if (key.head != 0) {
            shard.slotFor(key) = key;
        }
    }
}

// Slots are far apart in memory, so each is asked for well before it is needed,
// and then the long name that it points to.
void IdTable::lookUpIn(std::size_t index, Batch& batch) {
    constexpr std::size_t ahead = 12;
    Shard& shard = shards_[index];
    const std::vector<Key>& keys = batch.keysByShard[index];
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (2 * shard.count >= shard.slots.size()) {
            grow(shard);
        }
        const std::size_t mask = shard.slots.size() - 1;
        if (i + 2 * ahead < keys.size()) {
            const Key* const home = &shard.slots[keys[i + 2 * ahead].hash & mask];
            prefetch(home);
            prefetch(reinterpret_cast<const char*>(home + 1) + sizeof(Key) - 1);
            if (keys[i + ahead].isLong()) {
                prefetch(std::bit_cast<const char*>(shard.slots[keys[i + ahead].hash & mask].tail));
            }
        }
        const Key& key = keys[i];
        Key& slot = shard.slotFor(key);
        if (slot.head == 0) {
            slot = {key.head, key.tail, key.hash, numberOf(index, shard.count++)};
            if (key.isLong()) {
                const std::string_view text = key.text();
                slot.tail = std::bit_cast<std::uint64_t>(std::memcpy(
                    shard.longNames.allocate(text.size(), 1), text.data(), text.size()));
            }
        }
        Edge& edge = batch.edges[key.number / 2];
        (key.number % 2 == 0 ? edge.from : edge.to) = slot.number;
    }
    batch.largest = std::max(batch.largest, numberOf(index, shard.count));
}

void IdTable::lookUp(Batch& batch) {
    // First the shards that are free, and then the others.
    for (const bool waits : {false, true}) {
        for (std::size_t index = 0; index < shards_.size(); ++index) {
            std::unique_lock lock(shards_[index].mutex, std::defer_lock);
            if (!batch.keysByShard[index].empty() &&
                (waits ? lock.lock(), true : lock.try_lock())) {
                lookUpIn(index, batch);
                batch.keysByShard[index].clear();
            }
        }
    }
    for (Vertex seen = largest_;
         seen < batch.largest && !largest_.compare_exchange_weak(seen, batch.largest);) {
    }
}

VertexIds IdTable::finish(std::vector<Edge>& edges) const {
    const UsedNumbers used(edges, largest_);
    const std::vector<Vertex>& numbers = used.all();
    VertexIds ids;
    std::vector<Vertex> vertexOfRank;
    if (std::ranges::all_of(numbers, [](Vertex number) { return number % 2 == 0; })) {
        ids.numbers.resize(numbers.size());
        std::ranges::transform(numbers, ids.numbers.begin(), [](Vertex one) { return one / 2; });
    } else {
        auto texts = largeVector<std::string_view>(numbers.size());
        detail::parallelFor(shards_.size(), [&](std::size_t index, std::size_t) {
            for (const Key& key : shards_[index].slots) {
                if (key.head != 0 && key.number <= largest_ && used.has(key.number)) {
                    texts[used.rankOf(key.number)] = key.text();
                }
            }
        });
        std::vector<SortedId> sorted = sortIds(texts, numbers);
        // An integer may have had several spellings.
        vertexOfRank = largeVector<Vertex>(sorted.size());
        std::size_t count = 0;
        for (const SortedId& id : sorted) {
            if (count == 0 || id.kind != SortedId::Integer || id.high != sorted[count - 1].high) {
                sorted[count++] = id;
            }
            vertexOfRank[id.rank] = static_cast<Vertex>(count - 1);
        }
        if (sorted[count - 1].kind == SortedId::Integer) {
            ids.numbers.resize(count);
        } else {
            ids.names = largeVector<std::string>(count);
        }
        detail::parallelRanges(count, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                prefetch(&texts[sorted[std::min(i + 32, end - 1)].rank]);
                prefetch(texts[sorted[std::min(i + 16, end - 1)].rank].data());
                if (!ids.areNames()) {
                    ids.numbers[i] = sorted[i].value();
                } else if (sorted[i].kind == SortedId::Integer) {
                    ids.names[i] = std::to_string(sorted[i].value());
                } else {
                    ids.names[i] = texts[sorted[i].rank];
                }
            }
        });
    }
    ids.count = ids.numbers.size() + ids.names.size();
    detail::parallelRanges(edges.size(), [&](std::size_t begin, std::size_t end) {
        const std::span<Edge> part = std::span(edges).subspan(begin, end - begin);
        detail::withWideVectors([&] { // For its instruction that counts bits.
            for (Edge& edge : part) {
                edge = {used.rankOf(edge.from), used.rankOf(edge.to)};
            }
        });
        // In a loop of its own, many of these wait for memory at once.
        for (Edge& edge : vertexOfRank.empty() ? part.first(0) : part) {
            edge = {vertexOfRank[edge.from], vertexOfRank[edge.to]};
        }
    });
    return ids;
}

std::string VertexIds::textOf(Vertex vertex) const {
    return areNames() ? names[vertex] : std::to_string(numberOf(vertex));
}

std::optional<Vertex> VertexIds::find(std::string_view id) const {
    const std::string text = tidyText(trim(id));
    const std::optional<std::int64_t> value = integerId(text);
    std::size_t place = count;
    if (areNames()) {
        place = static_cast<std::size_t>(
            std::ranges::find(names, value ? std::to_string(*value) : text) - names.begin());
    } else if (value && !numbers.empty()) {
        place = static_cast<std::size_t>(std::ranges::find(numbers, *value) - numbers.begin());
    } else if (value >= first) {
        place = static_cast<std::size_t>(*value - first);
    }
    return place < count ? std::optional(static_cast<Vertex>(place)) : std::nullopt;
}

} // namespace GpuLab::Files
