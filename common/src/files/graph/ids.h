// From the ids in a file to vertices numbered from 0, in the ids' order.
//
// While the file is read, on all cores, each id gets a provisional number: twice its value if it is
// a small integer, and otherwise an odd one from a hash table. At the end the ids are sorted and
// the edges renumbered, so the result does not depend on which core came first.
#pragma once

#include <atomic>
#include <deque>
#include <memory_resource>
#include <mutex>
#include <span>

#include <gpulab/files/graph.h>

#include "../text/cell.h"

namespace GpuLab::Files {

/// A hash: MurmurHash3's last step.
inline std::uint64_t mixBits(std::uint64_t bits) {
    bits = (bits ^ bits >> 33) * 0xFF51AFD7ED558CCD;
    bits = (bits ^ bits >> 33) * 0xC4CEB9FE1A85EC53;
    return bits ^ bits >> 33;
}

/// An id in the table. It fills half a cache line, so that a look-up waits for memory just once.
struct alignas(32) IdKey {
    /// A name of up to 24 bytes: those, padded with zeros.
    /// A longer name: 256 times its length, its address and its hash.
    /// An integer: 0, its value and 0.
    std::array<std::uint64_t, 3> words{};
    std::uint32_t hash = 0;
    std::uint32_t number = 0; ///< 0 in an empty slot. In a batch, the end that it is for.

    bool isLong() const { return words[0] != 0 && (words[0] & 0xFF) == 0; }
    /// Empty for an integer.
    std::string_view name() const;
};

/// One thread's edges, whose ids are looked up together. Ends are added in turn: from, and then to.
class IdBatch {
public:
    std::vector<Edge> edges;

    void clear();
    /// The id is a Block's, and has no zero byte. Returns whether it is an integer.
    bool add(std::string_view id);
    /// Adds nothing unless it is an integer as nearly every file writes one.
    bool addDigits(std::string_view id) {
        std::uint64_t value = 0;
        if (!isDigit(id[0]) || id[0] == '0' || !readDigits(id, value)) {
            return false;
        }
        add(static_cast<std::int64_t>(value));
        return true;
    }
    /// As a name, even if it reads as an integer.
    void addName(std::string_view id);
    /// For text that is in no Block, and is not empty.
    bool addCopy(const std::string& id) {
        return add({copies_.emplace_back(id + std::string(sizeof(IdKey), ' ')).data(), id.size()});
    }
    void add(std::int64_t id) {
        const auto bits = static_cast<std::uint64_t>(id);
        bits < smallLimit ? addEnd(static_cast<Vertex>(2 * bits)) : addKey(0, bits, 0);
    }

private:
    friend class IdTable;

    // The bitmap of these takes at most 32 MB.
    static constexpr std::uint64_t smallLimit = std::uint64_t{1} << 27;

    void addEnd(Vertex number) {
        (ends_ % 2 == 0 ? edges.emplace_back().from : edges.back().to) = number;
        ++ends_;
    }
    void addKey(std::uint64_t first, std::uint64_t second, std::uint64_t third);

    std::vector<IdKey> keys_;
    std::deque<std::string> copies_;
    std::uint32_t ends_ = 0;
};

class IdTable {
public:
    explicit IdTable(std::string name);

    /// Completes the batch's edges. Any thread may call it.
    void lookUp(IdBatch& batch);
    /// Renumbers the edges of all batches. Ids that they lack are forgotten.
    VertexIds finish(std::vector<Edge>& edges) const;

private:
    struct alignas(64) Line : std::array<IdKey, 2> {};

    struct alignas(128) Shard {
        std::mutex mutex;
        std::vector<Line> lines;
        std::size_t count = 0;
        std::pmr::monotonic_buffer_resource longNames;

        Line& lineAt(std::size_t place) { return lines[place & (lines.size() - 1)]; }
        // Open addressing: the slot that has the key, or else the empty one where it belongs.
        IdKey& slotFor(const IdKey& key);
    };

    void grow(Shard& shard) const;
    void lookUpIn(std::size_t index, std::span<const IdKey* const> keys, IdBatch& batch);

    std::string name_;
    std::vector<Shard> shards_;
    std::atomic<Vertex> bits_ = 0; // At least the largest number, and less than twice that.
};

} // namespace GpuLab::Files
