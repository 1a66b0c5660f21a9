#include "ids.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <utility>

#include <gpulab/detail/parallel.h>
#include <gpulab/error.h>

#include "../table/names.h"

namespace GpuLab::Files {
namespace {

void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
#endif
}

[[noreturn]] void refuseTooMany() {
    throw InputError("a graph may have at most 2^32 - 1 vertices");
}

// Numbers keys as they first occur, by open addressing. Its slots are far apart in memory, so the
// keys of a batch are worked out, and their slots asked for, before the first is looked at.
template <class KeyOf>
std::vector<Vertex> numberAsMet(std::size_t count, KeyOf keyOf, std::vector<std::size_t>& firsts) {
    struct Slot {
        std::uint64_t key = 0;
        Vertex number = UINT32_MAX;
    };
    constexpr std::size_t batch = 64;
    std::vector<Slot> slots(1024);
    const auto homeOf = [&](std::uint64_t key) { return mixBits(key) & (slots.size() - 1); };
    const auto slotFor = [&](std::uint64_t key) -> Slot& {
        std::size_t place = homeOf(key);
        while (slots[place].number != UINT32_MAX && slots[place].key != key) {
            place = (place + 1) & (slots.size() - 1);
        }
        return slots[place];
    };

    std::vector<Vertex> numbers = largeVector<Vertex>(count);
    std::uint64_t keys[batch];
    for (std::size_t first = 0; first < count; first += batch) {
        if (2 * (firsts.size() + batch) > slots.size()) {
            for (const Slot& slot : std::exchange(slots, largeVector<Slot>(2 * slots.size()))) {
                if (slot.number != UINT32_MAX) {
                    slotFor(slot.key) = slot;
                }
            }
        }
        const std::size_t size = std::min(batch, count - first);
        for (std::size_t k = 0; k < size; ++k) {
            keys[k] = keyOf(first + k);
            prefetch(&slots[homeOf(keys[k])]);
        }
        for (std::size_t k = 0; k < size; ++k) {
            Slot& slot = slotFor(keys[k]);
            if (slot.number == UINT32_MAX) {
                if (firsts.size() == maxVertices) {
                    refuseTooMany();
                }
                slot = {keys[k], static_cast<Vertex>(firsts.size())};
                firsts.push_back(first + k);
            }
            numbers[first + k] = slot.number;
        }
    }
    return numbers;
}

// Sorts the ids, joins equal ones, and renumbers the vertices to match.
template <class Id>
std::vector<Id> putInOrder(std::vector<std::pair<Id, Vertex>> ids, std::vector<Vertex>& vertices) {
    std::ranges::sort(ids);
    std::vector<Id> distinct;
    std::vector<Vertex> ranks(ids.size());
    for (auto& [id, number] : ids) {
        if (distinct.empty() || distinct.back() != id) {
            distinct.push_back(std::move(id));
        }
        ranks[number] = static_cast<Vertex>(distinct.size() - 1);
    }
    detail::parallelRanges(vertices.size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            vertices[i] = ranks[vertices[i]];
        }
    });
    return distinct;
}

// For ids with few gaps: a bit for each that occurs, whose rank is its vertex.
std::vector<Vertex> numberByBits(std::span<const std::int64_t> given, std::int64_t least,
                                 std::uint64_t range, VertexIds& ids) {
    struct Word {
        std::uint64_t bits = 0;
        std::uint64_t before = 0;
    };
    std::vector<Word> words(range / 64 + 1);
    for (const std::int64_t id : given) {
        const auto place = static_cast<std::uint64_t>(id - least);
        words[place / 64].bits |= std::uint64_t{1} << place % 64;
    }
    for (std::size_t i = 0; i < words.size(); ++i) {
        words[i].before = ids.numbers.size();
        for (std::uint64_t bits = words[i].bits; bits != 0; bits &= bits - 1) {
            ids.numbers.push_back(least + static_cast<std::int64_t>(64 * i) +
                                  std::countr_zero(bits));
        }
    }
    if (ids.numbers.size() > maxVertices) {
        refuseTooMany();
    }
    std::vector<Vertex> vertices = largeVector<Vertex>(given.size());
    detail::parallelRanges(given.size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const auto place = static_cast<std::uint64_t>(given[i] - least);
            const Word& word = words[place / 64];
            vertices[i] = static_cast<Vertex>(
                word.before + std::popcount(word.bits & ((std::uint64_t{1} << place % 64) - 1)));
        }
    });
    return vertices;
}

constexpr std::size_t bytesInKey = 7;

// A short name is its own key, after its length. A longer one's is a hash.
std::uint64_t keyOfName(std::string_view name, std::uint64_t seed) {
    std::uint64_t key = name.size();
    if (name.size() <= bytesInKey) {
        for (const char letter : name) {
            key = key << 8 | static_cast<unsigned char>(letter);
        }
        return key;
    }
    key = mixBits(key + (seed << 32));
    for (std::size_t at = 0; at < name.size(); at += sizeof(key)) {
        std::uint64_t word = 0;
        std::memcpy(&word, name.data() + std::min(at, name.size() - sizeof(key)), sizeof(key));
        key = mixBits(key ^ word);
    }
    return key | std::uint64_t{1} << 63;
}

// Whether two names got one number. Apart from the numbering, this can run on all cores, and ask
// for many names at once.
bool hasCollision(std::span<const std::string_view> given, std::span<const Vertex> numbers,
                  std::span<const std::size_t> firsts) {
    std::atomic<bool> found = false;
    detail::parallelRanges(given.size(), [&](std::size_t begin, std::size_t end) {
        std::array<std::string_view, 64> others;
        for (std::size_t first = begin; first < end; first += others.size()) {
            const std::size_t size = std::min(others.size(), end - first);
            for (std::size_t k = 0; k < size; ++k) {
                others[k] = given[given[first + k].size() > bytesInKey ? firsts[numbers[first + k]]
                                                                       : first + k];
                prefetch(others[k].data());
            }
            if (!std::ranges::equal(given.subspan(first, size), std::span(others).first(size))) {
                found = true;
            }
        }
    });
    return found;
}

// Integers come first, by value; then names of digits alone, shortest first; then the rest.
struct NameKey {
    int kind = 0;
    std::int64_t value = 0;
    std::string text;

    explicit NameKey(std::string_view cell) {
        if (const std::optional<std::int64_t> integer = integerId(cell)) {
            value = *integer;
            text = std::to_string(value);
            return;
        }
        text = std::ranges::all_of(cell, [](unsigned char letter) { return letter < 0x80; })
                   ? std::string(cell)
                   : composeAccents(std::string(cell));
        for (std::size_t at = text.find("\"\""); at != nowhere; at = text.find("\"\"", at + 1)) {
            text.erase(at, 1);
        }
        kind = std::ranges::all_of(text, isDigit) ? 1 : 2;
        value = kind == 1 ? static_cast<std::int64_t>(text.size()) : 0;
    }

    auto operator<=>(const NameKey&) const = default;
};

} // namespace

std::optional<std::int64_t> integerId(std::string_view text) {
    const std::size_t sign = text.starts_with('-') ? 1 : 0;
    if (text.size() == sign || !isDigit(text[sign]) ||
        (text[sign] == '0' && text.size() > sign + 1 && isDigit(text[sign + 1]))) {
        return std::nullopt;
    }
    const char* const end = text.data() + text.size();
    std::int64_t value = 0;
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error != std::errc{} || stop == end) {
        return error == std::errc{} ? std::optional(value) : std::nullopt;
    }
    // A float, as NumPy, pandas and R write one. 12e3 may well be a name in hexadecimal.
    double real = 0;
    const bool isFloat = (*stop == '.' || text.find("e+") != nowhere) &&
                         std::from_chars(text.data(), end, real) == std::from_chars_result{end, {}};
    return isFloat && real == std::floor(real) && std::abs(real) <= 0x1p53
               ? std::optional(static_cast<std::int64_t>(real))
               : std::nullopt;
}

std::vector<Vertex> numberIntegers(std::span<const std::int64_t> given, VertexIds& ids) {
    ids = {};
    if (given.empty()) {
        return {};
    }
    const auto [least, most] = std::ranges::minmax(given);
    const std::uint64_t range =
        static_cast<std::uint64_t>(most) - static_cast<std::uint64_t>(least);
    std::vector<Vertex> vertices;
    if (range / 16 <= given.size()) {
        vertices = numberByBits(given, least, range, ids);
    } else {
        std::vector<std::size_t> firsts;
        vertices = numberAsMet(
            given.size(), [&](std::size_t i) { return static_cast<std::uint64_t>(given[i]); },
            firsts);
        std::vector<std::pair<std::int64_t, Vertex>> met(firsts.size());
        for (Vertex number = 0; number < met.size(); ++number) {
            met[number] = {given[firsts[number]], number};
        }
        ids.numbers = putInOrder(std::move(met), vertices);
    }
    ids.count = ids.numbers.size();
    return vertices;
}

std::vector<Vertex> numberNames(std::span<const std::string_view> given, VertexIds& ids) {
    std::vector<std::size_t> firsts;
    std::vector<Vertex> vertices;
    std::uint64_t seed = 0;
    do {
        ++seed;
        firsts.clear();
        vertices = numberAsMet(
            given.size(), [&](std::size_t i) { return keyOfName(given[i], seed); }, firsts);
    } while (hasCollision(given, vertices, firsts));

    std::vector<std::pair<NameKey, Vertex>> met;
    met.reserve(firsts.size());
    for (const std::size_t first : firsts) {
        met.emplace_back(NameKey(given[first]), static_cast<Vertex>(met.size()));
    }
    std::vector<NameKey> keys = putInOrder(std::move(met), vertices);
    ids = {keys.size()};
    const bool areIntegers = keys.empty() || keys.back().kind == 0;
    for (NameKey& key : keys) {
        areIntegers ? ids.numbers.push_back(key.value) : ids.names.push_back(std::move(key.text));
    }
    return vertices;
}

std::string VertexIds::textOf(Vertex vertex) const {
    return areNames() ? names[vertex] : std::to_string(numberOf(vertex));
}

std::optional<Vertex> VertexIds::find(std::string_view id) const {
    const NameKey key(trim(id));
    std::size_t place = count;
    if (areNames()) {
        place = static_cast<std::size_t>(std::ranges::find(names, key.text) - names.begin());
    } else if (key.kind == 0 && !numbers.empty()) {
        place = static_cast<std::size_t>(std::ranges::find(numbers, key.value) - numbers.begin());
    } else if (key.kind == 0 && key.value >= first) {
        place = static_cast<std::size_t>(key.value - first);
    }
    return place < count ? std::optional(static_cast<Vertex>(place)) : std::nullopt;
}

} // namespace GpuLab::Files
