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

#include <gpulab/files/graph.h>

#include "../text/cell.h"

namespace GpuLab::Files {

/// A hash: MurmurHash3's last step.
inline std::uint64_t mixBits(std::uint64_t bits) {
    bits = (bits ^ bits >> 33) * 0xFF51AFD7ED558CCD;
    bits = (bits ^ bits >> 33) * 0xC4CEB9FE1A85EC53;
    return bits ^ bits >> 33;
}

class IdTable {
    // A name of up to 16 bytes is its own key, padded with zeros. A longer one's `head` has a zero
    // byte, its length and some of its hash, and `tail` points to it.
    struct Key {
        std::uint64_t head = 0; // 0 in an empty slot.
        std::uint64_t tail = 0;
        std::uint32_t hash = 0;
        std::uint32_t number = 0; // In a batch, the end that it is for.

        bool isLong() const { return (head & 0xFF) == 0; }
        std::string_view text() const;
    };

public:
    /// One thread's edges, whose names are looked up together.
    struct Batch {
        std::vector<Edge> edges;
        std::vector<std::vector<Key>> keysByShard;
        std::deque<std::string> texts; ///< That are not in the file as they stand.
        Vertex largest = 0;
    };

    explicit IdTable(std::string name);

    void start(Batch& batch) const;
    /// The ids are not empty, and last until lookUp(). 16 bytes may be read from the start of each,
    /// as in a Block. Returns whether both are integers.
    bool add(Batch& batch, std::string_view from, std::string_view to) const {
        const auto end = static_cast<std::uint32_t>(2 * batch.edges.size());
        Edge& edge = batch.edges.emplace_back();
        const bool isFromInteger = addEnd(batch, from, end, edge.from);
        return addEnd(batch, to, end + 1, edge.to) && isFromInteger;
    }
    void add(Batch& batch, std::int64_t from, std::int64_t to) const;
    /// For any other text: a copy that add() can take.
    static std::string_view keep(Batch& batch, std::string text);
    /// Completes the batch's edges. Any thread may call it.
    void lookUp(Batch& batch);

    /// Renumbers the edges of all batches. Ids that they lack are forgotten.
    VertexIds finish(std::vector<Edge>& edges) const;

private:
    // The bitmap of these takes at most 64 MB.
    static constexpr std::uint64_t smallLimit = std::uint64_t{1} << 27;

    struct alignas(128) Shard {
        std::mutex mutex;
        std::vector<Key> slots;
        std::size_t count = 0;
        std::pmr::monotonic_buffer_resource longNames;

        // Open addressing: the slot that has the key, or else the empty one where it belongs.
        Key& slotFor(const Key& key) {
            for (std::size_t place = key.hash;; ++place) {
                Key& slot = slots[place & (slots.size() - 1)];
                if (slot.head == key.head
                        ? slot.tail == key.tail || (key.isLong() && slot.text() == key.text())
                        : slot.head == 0) {
                    return slot;
                }
            }
        }
    };

    bool addEnd(Batch& batch, std::string_view id, std::uint32_t end, Vertex& number) const {
        std::uint64_t value = 0;
        bool isInteger =
            isDigit(id[0]) && readDigits(id, value) && (id[0] != '0' || id.size() == 1);
        if (!isInteger && (isDigit(id[0]) || id[0] == '-')) {
            const std::optional<std::int64_t> other = integerId(id);
            isInteger = other.has_value();
            value = static_cast<std::uint64_t>(other.value_or(0));
        }
        if (isInteger && value < smallLimit) {
            number = static_cast<Vertex>(2 * value);
            batch.largest = std::max(batch.largest, number);
        } else {
            addKey(batch, id, end);
        }
        return isInteger;
    }
    void addKey(Batch& batch, std::string_view id, std::uint32_t end) const;
    void lookUpIn(std::size_t shard, Batch& batch);
    Vertex numberOf(std::size_t shard, std::size_t index) const {
        return static_cast<Vertex>(2 * (index * shards_.size() + shard) + 1);
    }
    void grow(Shard& shard) const;

    std::string name_;
    std::vector<Shard> shards_;
    std::atomic<Vertex> largest_ = 0;
};

} // namespace GpuLab::Files
