#include "ids.h"

#include <bit>
#include <utility>

#include <gpulab/detail/host_memory.h>
#include <gpulab/detail/parallel.h>
#include <gpulab/detail/wide_vectors.h>
#include <gpulab/error.h>

#include "../text/unicode.h"

namespace GpuLab::Files {
namespace {

struct Id {
    const IdKey* key = nullptr; // A small integer has none.

    std::string_view name() const { return key != nullptr ? key->name() : ""; }
};

std::uint64_t joinHash(std::uint64_t hash, std::uint64_t word) {
    return std::rotl(hash * 0x9E3779B97F4A7C15, 29) ^ word;
}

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

// A bit for each number that is an end of some edge, and its rank among them.
class UsedNumbers {
public:
    // Lists half of each in `halves`, which for a small integer is its value.
    UsedNumbers(const std::vector<Edge>& edges, Vertex largest, std::vector<std::int64_t>& halves)
        : before_(largest / 64 + 1) {
        // Threads would fight over one bitmap, so each has its own, if the edges outweigh those.
        const detail::Chunks runs{
            edges.size(), std::max(edges.size() / detail::threadCount(), before_.size()) + 1};
        std::vector<std::vector<std::uint64_t>> maps(runs.count());
        detail::parallelFor(maps.size(), [&](std::size_t run, std::size_t) {
            maps[run] = largeVector<std::uint64_t>(before_.size());
            for (const Edge& edge :
                 std::span(edges).first(runs.end(run)).subspan(runs.begin(run))) {
                maps[run][edge.from / 64] |= bitOf(edge.from);
                maps[run][edge.to / 64] |= bitOf(edge.to);
            }
        });
        bits_.resize(before_.size());
        for (const std::vector<std::uint64_t>& map : maps) {
            std::ranges::transform(bits_, map, bits_.begin(), std::bit_or());
        }
        for (std::size_t i = 0; i < bits_.size(); ++i) {
            before_[i] = static_cast<Vertex>(halves.size());
            for (std::uint64_t bits = bits_[i]; bits != 0; bits &= bits - 1) {
                halves.push_back(static_cast<std::int64_t>(32 * i) + std::countr_zero(bits) / 2);
            }
        }
    }

    bool has(Vertex number) const {
        return number / 64 < bits_.size() && (bits_[number / 64] & bitOf(number)) != 0;
    }
    Vertex rankOf(Vertex number) const {
        return before_[number / 64] +
               static_cast<Vertex>(std::popcount(bits_[number / 64] & (bitOf(number) - 1)));
    }

private:
    static std::uint64_t bitOf(Vertex number) { return std::uint64_t{1} << number % 64; }

    std::vector<std::uint64_t> bits_;
    std::vector<Vertex> before_;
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

// `numbers` is by rank too, and has the small integers.
std::vector<SortedId> sortIds(const std::vector<Id>& byRank,
                              const std::vector<std::int64_t>& numbers) {
    std::optional<std::string_view> shared; // Names such as URLs start alike.
    for (std::size_t i = 0; i < byRank.size() && shared != ""; ++i) {
        prefetch(byRank[std::min(i + 16, byRank.size() - 1)].key);
        if (const std::string_view name = byRank[i].name(); !name.empty()) {
            shared = {name.begin(), std::ranges::mismatch(name, shared.value_or(name)).in1};
        }
    }
    const std::size_t skip = shared.value_or("").size();

    std::vector<SortedId> ids = largeVector<SortedId>(byRank.size());
    const auto isBefore = [&](const SortedId& a, const SortedId& b) {
        const auto order = std::tie(a.kind, a.high, a.low) <=> std::tie(b.kind, b.high, b.low);
        return order != 0 ? order < 0 : byRank[a.rank].name() < byRank[b.rank].name();
    };
    const detail::Chunks runs{ids.size(), ids.size() / detail::threadCount() + 4096};
    const auto startOf = [&](std::size_t run) { return ids.data() + runs.begin(run); };
    detail::parallelFor(runs.count(), [&](std::size_t run, std::size_t) {
        for (std::size_t i = runs.begin(run); i < runs.end(run); ++i) {
            prefetch(byRank[std::min(i + 16, byRank.size() - 1)].key);
            const std::string_view name = byRank[i].name();
            ids[i] =
                name.empty()
                    ? SortedId{(byRank[i].key != nullptr ? byRank[i].key->words[1]
                                                         : static_cast<std::uint64_t>(numbers[i])) ^
                               SortedId::bias}
                : std::ranges::all_of(name, isDigit)
                    ? SortedId{name.size(), sortKeyOf(name, skip), SortedId::Digits}
                    : SortedId{sortKeyOf(name, skip), sortKeyOf(name, skip + 8), SortedId::Name};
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

std::string_view IdKey::name() const {
    if (isLong()) {
        return {std::bit_cast<const char*>(words[1]), words[0] >> 8};
    }
    const std::string_view padded(reinterpret_cast<const char*>(words.data()), sizeof(words));
    return padded.substr(0, padded.find('\0'));
}

void IdBatch::addKey(std::uint64_t first, std::uint64_t second, std::uint64_t third) {
    IdKey& key = keys_.emplace_back();
    key.words = {first, second, third};
    key.number = ends_;
    addEnd(0);
}

bool IdBatch::add(std::string_view id) {
    const auto value = isDigit(id[0]) || id[0] == '-' ? integerId(id) : std::nullopt;
    value ? add(*value) : addName(id);
    return value.has_value();
}

void IdBatch::addName(std::string_view id) {
    // With zeros past the end.
    const auto wordAt = [&](std::size_t at) {
        std::uint64_t word = 0;
        std::memcpy(&word, id.data() + at, sizeof(word));
        const std::size_t count = std::clamp(id.size(), at, at + 8) - at;
        return word & ~(~std::uint64_t{0} << 4 * count << 4 * count);
    };
    if (id.size() <= sizeof(IdKey::words)) {
        addKey(wordAt(0), wordAt(8), wordAt(16));
        return;
    }
    std::uint64_t hash = 0;
    for (std::size_t at = 0; at < id.size(); at += 8) {
        hash = joinHash(hash, wordAt(at));
    }
    addKey(id.size() << 8, std::bit_cast<std::uint64_t>(id.data()), hash);
}

void IdBatch::clear() {
    edges.clear();
    keys_.clear();
    copies_.clear();
    ends_ = 0;
}

inline IdKey& IdTable::Shard::slotFor(const IdKey& key) {
    for (std::size_t place = key.hash;; ++place) {
        Line& line = lineAt(place);
        // Which of the two it is cannot be foreseen, so nothing branches on that.
        IdKey& likely = line[line[1].hash == key.hash ? 1 : 0];
        if (likely.number != 0 &&
            ((likely.words[0] ^ key.words[0]) | (likely.words[1] ^ key.words[1]) |
             (likely.words[2] ^ key.words[2])) == 0) {
            return likely;
        }
        for (IdKey& slot : line) {
            if (slot.number == 0 ||
                (slot.hash == key.hash &&
                 (key.isLong() ? slot.name() == key.name() : slot.words == key.words))) {
                return slot;
            }
        }
    }
}

// With several shards to a thread, few threads wait for one.
IdTable::IdTable(std::string name)
    : name_(std::move(name)), shards_(std::bit_ceil(2 * detail::threadCount())) {}

void IdTable::grow(Shard& shard) const {
    const std::size_t size = std::max<std::size_t>(2 * shard.lines.size(), 32);
    if (size * shards_.size() > maxVertices / 4 + 1) {
        throw InputError(name_ + ": a graph may have at most a billion names or large ids");
    }
    detail::requireHostMemory(size * shards_.size() * sizeof(Line), name_);
    for (const Line& line : std::exchange(shard.lines, largeVector<Line>(size))) {
        for (const IdKey& key : line) {
            if (key.number != 0) {
                shard.slotFor(key) = key;
            }
        }
    }
}

// Lines are far apart in memory, so a key takes three steps, each well after the last: ask for its
// line; ask for the next lines if it is not in that one, or else for its long name; and look it up.
void IdTable::lookUpIn(std::size_t index, std::span<const IdKey* const> keys, IdBatch& batch) {
    constexpr std::size_t ahead = 24;
    Shard& shard = shards_[index];
    for (std::size_t first = 0; first < keys.size() + 2 * ahead; ++first) {
        if (shard.count >= shard.lines.size()) {
            grow(shard);
        }
        if (first < keys.size()) {
            prefetch(&shard.lineAt(keys[first]->hash));
        }
        if (first - ahead < keys.size()) {
            const IdKey& next = *keys[first - ahead];
            const Line& line = shard.lineAt(next.hash);
            const IdKey& likely = line[line[1].hash == next.hash ? 1 : 0];
            const std::size_t step = likely.hash != next.hash ? 1 : 0;
            prefetch(&shard.lineAt(next.hash + step));
            prefetch(&shard.lineAt(next.hash + 2 * step));
            if (next.isLong() && likely.isLong()) {
                prefetch(&likely.name().front());
                prefetch(&likely.name().back());
            }
        }
        if (first < 2 * ahead) {
            continue;
        }
        const IdKey& key = *keys[first - 2 * ahead];
        IdKey& slot = shard.slotFor(key);
        if (slot.number == 0) {
            slot = key;
            slot.number = static_cast<Vertex>(2 * (shard.count++ * shards_.size() + index) + 1);
            if (key.isLong()) {
                const std::string_view name = key.name();
                slot.words[1] = std::bit_cast<std::uint64_t>(std::memcpy(
                    shard.longNames.allocate(name.size(), 1), name.data(), name.size()));
            }
        }
        Edge& edge = batch.edges[key.number / 2];
        *std::array{&edge.from, &edge.to}[key.number % 2] = slot.number;
    }
}

void IdTable::lookUp(IdBatch& batch) {
    std::vector<std::vector<const IdKey*>> keysByShard(shards_.size());
    for (std::vector<const IdKey*>& keys : keysByShard) {
        keys.reserve(batch.keys_.size() / shards_.size() * 5 / 4);
    }
    for (IdKey& key : batch.keys_) {
        const auto [first, second, third] = key.words;
        key.hash = static_cast<std::uint32_t>(
            mixBits(key.isLong() ? third : joinHash(joinHash(first, second), third)));
    }
    for (const IdKey& key : batch.keys_) { // The hash's low bits are for the line.
        keysByShard[key.hash * shards_.size() >> 32].push_back(&key);
    }
    // First the shards that are free, and then the others.
    for (const bool waits : {false, true}) {
        for (std::size_t index = 0; index < shards_.size(); ++index) {
            std::unique_lock lock(shards_[index].mutex, std::defer_lock);
            if (!keysByShard[index].empty() && (waits ? lock.lock(), true : lock.try_lock())) {
                lookUpIn(index, std::exchange(keysByShard[index], {}), batch);
            }
        }
    }
    Vertex bits = 0;
    for (const Edge& edge : batch.edges) {
        bits |= edge.from | edge.to;
    }
    bits_ |= bits;
}

VertexIds IdTable::finish(std::vector<Edge>& edges) const {
    VertexIds ids;
    const UsedNumbers used(edges, bits_, ids.numbers);
    ids.count = ids.numbers.size();
    std::vector<Vertex> vertexOfRank;
    if (bits_ % 2 == 1 && ids.count > 0) {
        auto byRank = largeVector<Id>(ids.count);
        detail::parallelFor(shards_.size(), [&](std::size_t index, std::size_t) {
            for (const Line& line : shards_[index].lines) {
                for (const IdKey& key : line) {
                    if (key.number != 0 && used.has(key.number)) {
                        byRank[used.rankOf(key.number)].key = &key;
                    }
                }
            }
        });
        const std::vector<SortedId> sorted = sortIds(byRank, ids.numbers);
        vertexOfRank = largeVector<Vertex>(ids.count);
        if (sorted.back().kind != SortedId::Integer) {
            ids.numbers = std::vector<std::int64_t>();
            ids.names = largeVector<std::string>(ids.count);
        }
        detail::parallelRanges(ids.count, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                const SortedId& id = sorted[i];
                vertexOfRank[id.rank] = static_cast<Vertex>(i);
                if (!ids.areNames()) {
                    ids.numbers[i] = id.value();
                } else if (id.kind == SortedId::Integer) {
                    ids.names[i] = std::to_string(id.value());
                } else {
                    prefetch(&byRank[sorted[std::min(i + 32, end - 1)].rank]);
                    prefetch(byRank[sorted[std::min(i + 16, end - 1)].rank].key);
                    ids.names[i] = std::string(byRank[id.rank].name());
                }
            }
        });
    }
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
        auto found = std::ranges::find(names, text);
        found = found == names.end() && value ? std::ranges::find(names, std::to_string(*value))
                                              : found;
        place = static_cast<std::size_t>(found - names.begin());
    } else if (value && !numbers.empty()) {
        place = static_cast<std::size_t>(std::ranges::find(numbers, *value) - numbers.begin());
    } else if (value >= first) {
        place = static_cast<std::size_t>(*value - first);
    }
    return place < count ? std::optional(static_cast<Vertex>(place)) : std::nullopt;
}

} // namespace GpuLab::Files
