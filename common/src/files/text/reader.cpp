#include "reader.h"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

#include <fmt/format.h>

#include <gpulab/detail/parallel.h>

namespace GpuLab::Files {
namespace {

constexpr std::size_t openingBytes = std::size_t{128} << 10;
constexpr std::size_t blockBytes = std::size_t{512} << 10;

// Whether the text has enough rows to judge it by. DIMACS starts its comments with c.
bool hasEnoughRows(std::string_view text) {
    std::size_t rows = 0;
    for (Splitter lines(text, {noSeparator}); rows < 16 && lines.next();) {
        rows += lines.row().kind == Row::Kind::Cells && !lines.row().text.starts_with("c ") ? 1 : 0;
    }
    return rows == 16;
}

// Runs three stages over a ring of slots, on all cores. Each thread does whatever is ready. A block
// is read, parsed and then taken; read() returns whether there are more.
void runPipeline(std::size_t slots, const std::function<bool(std::size_t)>& read,
                 const std::function<void(std::size_t)>& parse,
                 const std::function<void(std::size_t)>& take) {
    std::mutex mutex;
    std::condition_variable changed;
    std::vector<bool> isParsed(slots);
    std::size_t blocksRead = 0;
    std::size_t blocksStarted = 0;
    std::size_t blocksTaken = 0;
    bool hasMore = true;
    bool isReading = false;
    bool isTaking = false;
    std::exception_ptr failure;

    detail::parallelFor(detail::threadCount(), [&](std::size_t, std::size_t) {
        std::unique_lock lock(mutex);
        const auto unlocked = [&](const auto& stage) {
            changed.notify_one(); // There may be work for another.
            lock.unlock();
            std::exception_ptr thrown;
            try {
                stage();
            } catch (...) {
                thrown = std::current_exception();
            }
            lock.lock();
            failure = failure ? failure : thrown;
        };
        while (!failure && (hasMore || blocksTaken < blocksRead)) {
            if (const std::size_t next = blocksTaken % slots; !isTaking && isParsed[next]) {
                isTaking = true;
                unlocked([&] { take(next); });
                isTaking = isParsed[next] = false;
                ++blocksTaken;
            } else if (!isReading && hasMore && blocksRead < blocksTaken + slots) {
                isReading = true;
                bool more = false;
                unlocked([&, slot = blocksRead % slots] { more = read(slot); });
                isReading = false;
                hasMore = more;
                ++blocksRead;
            } else if (blocksStarted < blocksRead) {
                const std::size_t slot = blocksStarted++ % slots;
                unlocked([&] { parse(slot); });
                isParsed[slot] = true;
            } else {
                changed.wait(lock);
            }
        }
        changed.notify_all();
    });
    if (failure) {
        std::rethrow_exception(failure);
    }
}

// Shows how far a read is, once it has taken a second.
class Progress {
public:
    explicit Progress(const TextOptions& options) : show_(options.showProgress) {}
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() { // NOLINT(bugprone-exception-escape): it is empty text that was shown before
        if (isShown_) {
            show_("");
        }
    }

    void update(const std::string& name, std::uint64_t done, std::optional<std::uint64_t> size) {
        if (const auto now = std::chrono::steady_clock::now(); show_ && now >= next_) {
            show_(fmt::format("reading {}: {}{}", name, detail::describeBytes(done),
                              size ? " of " + detail::describeBytes(*size) : ""));
            isShown_ = true;
            next_ = now + std::chrono::milliseconds(200);
        }
    }

private:
    const std::function<void(const std::string&)>& show_;
    std::chrono::steady_clock::time_point next_ =
        std::chrono::steady_clock::now() + std::chrono::seconds(1);
    bool isShown_ = false;
};

} // namespace

BlockRows::BlockRows(const Block& block, const Plan& plan, const std::string& name,
                     std::optional<std::uint64_t> firstLine)
    : block_(block), plan_(plan), name_(name), firstLine_(firstLine),
      splitter_(block.text(), plan.dialect),
      linesAbove_(plan.dataLine - std::min(plan.dataLine, firstLine.value_or(plan.dataLine))),
      headerStart_(plan.header.empty() ? "" : plan.header[0]) {}

// In a single column, a word such as #GETTING_DATA or a dash, among the values or just above them.
bool BlockRows::mayBeGap(const Row& row) const {
    const std::string_view word = trim(row.text);
    const bool isJustAbove = row.line + 1 == linesAbove_ && plan_.headerLine + 1 != plan_.dataLine;
    return plan_.dialect.width == 1 &&
           (isJustAbove || (row.line >= linesAbove_ && row.kind == Row::Kind::Comment)) &&
           (word == "-" || word == "?" || word == R"("")" ||
            (word.size() > 1 && word[0] == '#' && word.find_first_of(" \t") == nowhere));
}

bool BlockRows::isData(const Row& row) {
    const bool isAbove = row.line < linesAbove_;
    if (openLine_ || (row.quotes == Row::Quotes::Open && !block_.isLast && !isAbove)) {
        if (!openLine_) {
            openLine_ = row.line;
            openText_ = block_.text().substr(
                static_cast<std::size_t>(row.text.data() - block_.text().data()));
        }
        return false;
    }
    if (mayBeGap(row)) {
        sight(Sight::Gap, row.text);
    }
    if (row.kind == Row::Kind::Comment) {
        const std::string_view text = trim(row.text);
        const bool touchesMark = row.cells[0].data() ==
                                 text.data() + std::min(text.find_first_not_of("#%/"), text.size());
        const bool isLikeRow =
            row.cells.size() == plan_.dialect.width &&
            (std::ranges::any_of(row.cells, [](auto cell) { return isNumber(cell); })
                 ? !isAbove
                 : row.cells.size() > 1 && touchesMark && !row.cells[0].empty() &&
                       (!isAbove || !plan_.hasHeader()));
        if (isLikeRow) {
            sight(Sight::HiddenRow, row.text);
        }
        skip(Skip::Comment);
    } else if (row.kind == Row::Kind::Blank && (isAbove || !plan_.keepsBlankRows)) {
        if (!isAbove) {
            sight(Sight::Gap, "");
        }
        skip(Skip::Blank, row.lineCount);
    } else if (isAbove || repeatsHeader(row, plan_.header)) {
        skip(isAbove && firstLine() + row.line < plan_.headerLine ? Skip::Title : Skip::Header,
             row.lineCount);
    } else if (row.quotes != Row::Quotes::Closed) {
        refuse("a quote is not closed");
    } else {
        const auto holdsRows = [&](std::string_view cell) {
            const auto separators = std::ranges::count(cell, plan_.dialect.separator);
            return std::ranges::any_of(cell, isLineEnd) &&
                   std::cmp_greater_equal(separators + 1, plan_.dialect.width);
        };
        if (std::ranges::any_of(row.cells, holdsRows)) {
            sight(Sight::LongQuote, std::to_string(row.lineCount));
        }
        if (row.isCut) {
            sight(Sight::Cut, row.text);
        }
        return true;
    }
    return false;
}

void BlockRows::restart() {
    splitter_ = Splitter(block_.text(), plan_.dialect);
    openLine_.reset();
    skipped_ = {};
    sightings_ = {};
}

void BlockRows::requireTurn() const {
    if (!firstLine_) {
        refuse("the block is out of turn");
    }
}

void BlockRows::refuse(const std::string& cause) const {
    refuseLine(name_, firstLine() + splitter_.row().line, cause);
}

void BlockRows::sight(Sight what, std::string_view example) {
    if (Sighting& sighting = sightings_[static_cast<std::size_t>(what)]; sighting.count++ == 0) {
        sighting.line = splitter_.row().line;
        sighting.example = example;
    }
}

Reader::Reader(InputFile file, TextOptions options, Purpose purpose)
    : text_(std::move(file)), options_(std::move(options)), purpose_(purpose) {
    for (std::size_t size = openingBytes;; size *= 2) {
        text_.read(opening_, size, purpose == Purpose::List ? ",;\t " : "");
        // A list may be one endless row, perhaps below a header.
        if (purpose == Purpose::List && !opening_.isLast && opening_.size < size / 2) {
            Block row;
            text_.read(row, size, ",;\t ");
            opening_.assign(std::string(opening_.text()) + std::string(row.text()));
            opening_.isLast = row.isLast;
            opening_.endsMidRow = row.endsMidRow;
        }
        opening_.tidy();
        text_.putBack(opening_);
        if (opening_.isLast || opening_.endsMidRow || size >= Block::maxRowBytes ||
            hasEnoughRows(opening_.text())) {
            break;
        }
    }
    if (opening_.endsMidRow && opening_.size > Block::maxRowBytes) {
        refuse(1, "the row is longer than 16 MB");
    }
}

const Layout& Reader::layout() {
    if (!layout_) {
        layout_ = findLayout(opening_.text(), name(), options_, purpose_);
    }
    return *layout_;
}

Plan Reader::planOfLayout() {
    const Layout& found = layout();
    if (!found.note.empty()) {
        note(found.note, found.noteLine);
    }
    return found;
}

std::size_t Reader::slotCount() {
    return detail::threadCount() * 3 / 2 + 1;
}

void Reader::scanSlots(const Plan& plan, const Stage& parse, const Stage& take) try {
    struct alignas(128) Slot {
        Block block;
        std::optional<BlockRows> rows; // Once it has been parsed.
        std::exception_ptr readFailure;
    };
    std::vector<Slot> slots(slotCount());
    const std::string cutAt = !plan.isOneRow ? ""
                              : plan.dialect.separator == blanks
                                  ? " \t"
                                  : std::string(1, plan.dialect.separator);
    std::string openRow; // From the last block.
    Progress progress(options_);

    const auto readSlot = [&](std::size_t index) {
        Slot& slot = slots[index];
        slot.rows.reset();
        try {
            // A piece of a row has all its cells listed at once, and they should fit the cache.
            text_.read(slot.block, plan.isOneRow ? blockBytes / 8 : blockBytes, cutAt);
        } catch (const InputError&) {
            slot.readFailure = std::current_exception();
        }
        return !slot.readFailure && !slot.block.isLast;
    };
    const auto parseSlot = [&](std::size_t index, std::optional<std::uint64_t> firstLine) {
        Block& block = slots[index].block;
        if (block.size > Block::maxRowBytes && (block.endsMidRow || !openRow.empty())) {
            refuse(firstLine.value_or(0),
                   "the row is longer than 16 MB; a quote may not be closed");
        }
        // In a number it is an error anyway, and a table's text does without it.
        if (purpose_ == Purpose::Graph && block.text().find('\0') != nowhere) {
            const std::string_view before = block.text().data(); // Up to that byte.
            refuse(firstLine.value_or(0) + std::ranges::count(before, '\n'),
                   "a zero byte makes this binary data, neither text nor .npy");
        }
        parse(slots[index].rows.emplace(block, plan, name(), firstLine), index);
    };
    const auto guessSlot = [&](std::size_t index) {
        Slot& slot = slots[index];
        slot.block.tidy();
        try {
            if (!slot.readFailure && slot.block.size <= Block::maxRowBytes) {
                parseSlot(index, std::nullopt);
            }
        } catch (const InputError&) {
            slot.rows.reset();
        }
    };
    const auto takeSlot = [&](std::size_t index) {
        Slot& slot = slots[index];
        if (slot.readFailure) {
            std::rethrow_exception(slot.readFailure);
        }
        bytesTaken_ += slot.block.size;
        if (!openRow.empty()) {
            slot.block.assign(openRow + std::string(slot.block.text()));
        }
        if (!slot.rows || !openRow.empty() || nextLine_ < plan.dataLine) {
            parseSlot(index, nextLine_);
        }
        BlockRows& rows = *slot.rows;
        rows.firstLine_ = nextLine_;
        take(rows, index);
        tally(rows);
        openRow = rows.openText_.substr(0, rows.openText_.size() - (slot.block.endsMidRow ? 1 : 0));
        progress.update(name(), bytesTaken_, text_.size());
    };

    // The first block settles most conventions, and is all there is of a small file.
    const bool hasMore = readSlot(0);
    slots[0].block.tidy();
    takeSlot(0);
    if (hasMore) {
        runPipeline(slots.size(), readSlot, guessSlot, takeSlot);
    }

    Sighting& gap = sightings_[static_cast<std::size_t>(Sight::Gap)];
    gap.count = gap.line < endOfData_ ? gap.count : 0;
    noteSighting(Sight::HiddenRow,
                 "skipped {1} comment line(s) that look like rows; --no-comments reads them");
    noteSighting(
        Sight::Cut,
        "took the end of {1} row(s) such as {0} as a comment; --no-comments keeps it in the cell");
    noteSighting(Sight::LongQuote, "a quoted cell takes in {2} lines that look like rows; if they "
                                   "are, remove the quote");
} catch (const std::bad_alloc&) {
    throw OutOfMemoryError("out of memory: " + name() + " is too large for this process");
}

void Reader::tally(const BlockRows& rows) {
    account_->skipped += rows.skipped_;
    for (std::size_t i = 0; i < sightings_.size(); ++i) {
        const Sighting& seen = rows.sightings_[i];
        if (sightings_[i].count == 0) {
            sightings_[i] = {0, nextLine_ + seen.line, seen.example};
        }
        sightings_[i].count += seen.count;
    }
    endOfData_ = rows.endOfData_ > 0 ? nextLine_ + rows.endOfData_ : endOfData_;
    nextLine_ +=
        rows.openLine_.value_or(rows.splitter_.row().line - (rows.block_.endsMidRow ? 1 : 0));
}

std::size_t Reader::roomFor(std::size_t size) const {
    if (!text_.size()) {
        return 2 * size;
    }
    const double left = static_cast<double>(*text_.size()) / static_cast<double>(bytesTaken_ + 1);
    return static_cast<std::size_t>(static_cast<double>(size) * std::max(1.0, left) * 1.125) + 1;
}

void Reader::noteSighting(Sight what, std::string_view text) {
    if (const Sighting& seen = sighting(what); seen.count > 0) {
        note(fmt::format(fmt::runtime(text), quote(seen.example), seen.count, seen.example),
             seen.line);
    }
}

void Reader::note(const std::string& text, std::uint64_t line) {
    account_->notes.push_back(name() + (line > 0 ? ":" + std::to_string(line) : "") + ": " + text);
}

void Reader::refuseEnd(const std::string& cause) const {
    refuse(std::max<std::uint64_t>(nextLine_, 2) - 1, cause);
}

Account Reader::takeAccount() {
    return {account_->skipped, std::exchange(account_->notes, {})};
}

} // namespace GpuLab::Files
