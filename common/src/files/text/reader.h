// Step 4: all of a file's rows of data, split among the cores. The views build on this.
//
//     read ──> parse ──> take        Blocks are read and taken one at a time, in order.
//          ──> parse ──>             In between, each is parsed on any core.
//
// A block is parsed on the guess that it starts with a row, and that the conventions it needs are
// settled. If that fails, or anything else does, it is parsed again in its turn, when its first
// line and all before it are known. So neither results nor errors depend on the number of threads.
#pragma once

#include <gpulab/detail/host_memory.h>
#include <gpulab/error.h>

#include "layout.h"

namespace GpuLab::Files {

/// What a read may come across, and report with its first example.
enum class Sight {
    Gap,
    HiddenRow,
    Cut,
    LongQuote,
    Missing,
    Rounded,
    Fine,
    Huge,
    Grouped,
    Unused,
    Name
};

struct Sighting {
    std::uint64_t count = 0;
    std::uint64_t line = 0;
    std::string example{};
};

using Sightings = std::array<Sighting, static_cast<std::size_t>(Sight::Name) + 1>;

/// One block's rows of data. It counts the other lines.
class BlockRows {
public:
    BlockRows(const Block& block, const Plan& plan, const std::string& name,
              std::optional<std::uint64_t> firstLine);

    /// Null at the end. Valid until the next call.
    const Row* next() {
        while (splitter_.next()) {
            const Row& row = splitter_.row();
            if ((row.kind == Row::Kind::Cells && row.quotes == Row::Quotes::Closed &&
                 row.lineCount == 1 && !row.isCut && row.line >= linesAbove_ &&
                 !mayBeHeader(row.cells[0])) ||
                isData(row)) {
                endOfData_ = row.line + row.lineCount;
                return &row;
            }
        }
        return nullptr;
    }

    const Block& block() const { return block_; }
    const Dialect& dialect() const { return plan_.dialect; }
    /// Known in the block's turn.
    std::uint64_t firstLine() const { return firstLine_.value_or(0); }
    /// The same rows from the start, for a look ahead.
    BlockRows again() const { return {block_, plan_, name_, firstLine_}; }

    /// Back to the start, with nothing counted.
    void restart();

    /// Before changing what later blocks depend on. Until the block's turn, this throws.
    void requireTurn() const;
    /// These two are about the current row.
    [[noreturn]] void refuse(const std::string& cause) const;
    void sight(Sight what, std::string_view example);
    bool hasSighted(Sight what) const {
        return sightings_[static_cast<std::size_t>(what)].count > 0;
    }
    void skip(Skip reason, std::uint64_t lines = 1) { skipped_[reason] += lines; }

private:
    friend class Reader;

    bool mayBeHeader(std::string_view first) const {
        return (first.empty() || (first[0] | ' ') == headerLetter_) && isWord(first, headerStart_);
    }
    bool isData(const Row& row);
    bool mayBeGap(const Row& row) const;

    const Block& block_;
    const Plan& plan_;
    const std::string& name_;
    std::optional<std::uint64_t> firstLine_;
    Splitter splitter_;
    std::uint64_t linesAbove_;     // The data.
    std::string_view headerStart_; // Its first cell.
    int headerLetter_ = headerStart_.empty() ? 0 : headerStart_[0] | ' ';
    std::uint32_t endOfData_ = 0;
    std::optional<std::uint32_t> openLine_; // Of a row whose quote goes on in the next block.
    std::string_view openText_;
    SkippedLines skipped_;
    Sightings sightings_;
};

class Reader {
public:
    /// Reads the opening: enough of the first lines to judge the file by.
    Reader(InputFile file, TextOptions options, Purpose purpose);

    const std::string& name() const { return text_.name(); }
    const TextOptions& options() const { return options_; }
    const Block& opening() const { return opening_; }
    /// Throws InputError.
    [[noreturn]] void refuse(std::uint64_t line, const std::string& cause) const {
        refuseLine(name(), line, cause);
    }
    /// The message is the row's text, and then `cause`.
    [[noreturn]] void refuse(const SampleRow& row, const char* cause) const {
        refuse(row.line, quote(row.text) + cause);
    }
    /// The plan must outlive them.
    BlockRows openingRows(const Plan& plan) const { return {opening_, plan, name(), 1}; }
    const Layout& layout();
    /// Of the layout's rows. From now on the account has the layout's note.
    Plan planOfLayout();

    /// Once. parse(rows, part) runs on any core, and perhaps twice; it sets all of the part.
    /// take(rows, part) then runs in the file's order.
    template <class Part, class Parse, class Take>
    void scan(const Plan& plan, Parse parse, Take take) {
        struct alignas(128) Apart { // Or the cores would fight over the vectors' ends.
            Part part;
        };
        std::vector<Apart> parts(slotCount());
        scanSlots(
            plan, [&](BlockRows& rows, std::size_t slot) { parse(rows, parts[slot].part); },
            [&](BlockRows& rows, std::size_t slot) { take(rows, parts[slot].part); });
    }

    /// For take(): appends to an array that ends up with the whole file's values, and makes room by
    /// how much of the file is left. Throws OutOfMemoryError before it outgrows the memory.
    template <class T>
    void append(std::vector<T>& all, const std::vector<T>& more) const {
        if (const std::size_t size = all.size() + more.size(); size > all.capacity()) {
            const std::size_t room = roomFor(size);
            detail::requireHostMemory((all.size() + room) * sizeof(T), name());
            std::vector<T> larger;
            detail::reserveLarge(larger, room);
            larger.insert(larger.end(), all.begin(), all.end());
            all = std::move(larger);
        }
        all.insert(all.end(), more.begin(), more.end());
    }

    // The rest is for after the scan.

    const Sighting& sighting(Sight what) const {
        return sightings_[static_cast<std::size_t>(what)];
    }
    /// A note, if there was such a thing. In `text`, {0} is the first example in quotes, {1} the
    /// count, and {2} the example as it is.
    void noteSighting(Sight what, std::string_view text);
    void note(const std::string& text, std::uint64_t line = 0);
    /// Throws InputError about the file's last line.
    [[noreturn]] void refuseEnd(const std::string& cause) const;
    Account takeAccount();
    /// From now on, notes and skipped lines go there.
    void accountIn(Account& account) { account_ = &account; }

private:
    using Stage = std::function<void(BlockRows&, std::size_t slot)>;

    static std::size_t slotCount();
    void scanSlots(const Plan& plan, const Stage& parse, const Stage& take);
    void tally(const BlockRows& rows);
    std::size_t roomFor(std::size_t size) const;

    TextFile text_;
    TextOptions options_;
    Purpose purpose_;
    Block opening_;
    std::optional<Layout> layout_;
    std::uint64_t nextLine_ = 1;
    std::uint64_t endOfData_ = 0;
    std::uint64_t bytesTaken_ = 0;
    Sightings sightings_;
    Account ownAccount_;
    Account* account_ = &ownAccount_;
};

} // namespace GpuLab::Files
