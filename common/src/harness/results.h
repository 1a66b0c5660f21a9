// What a driver or benchmark run has found so far, and the choice of rungs that leads to it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <gpulab/harness/program.h>

#include "submission/examiner.h"

namespace GpuLab::Harness {

struct Row {
    std::string ladder;
    std::string rung;
    std::string caseName;
    Processor processor = Processor::Cpu;
    bool isSkipped = false;  ///< Then it is not among the results.
    bool isEmulated = false; ///< Then it has counts, and no time.
    std::size_t size = 0;
    std::optional<unsigned> blockSize;
    Measurement measured;
    std::optional<double> speedUp; ///< Over the ladder's first rung, on the same problem.
    double gigabytesPerSecond = 0;
    std::optional<double> gigaflopsPerSecond;
    double shareOfLimit = 0; ///< Of memory or of arithmetic, whichever is nearer.
    std::optional<double> answer;
    std::optional<Reproduction> reproduction; ///< Of a submission's failure.

    /// Of the lanes, in an emulated rung's requests to memory.
    std::optional<double> activeShare() const {
        const Emulator::Counts& counts = measured.counts;
        return counts.requests == 0 ? std::nullopt
                                    : std::optional(static_cast<double>(counts.activeLanes) /
                                                    static_cast<double>(32 * counts.requests));
    }
};

struct Skip {
    std::string ladder;
    std::string rung;
    std::string reason;
    std::vector<std::string> cases;
};

struct PeerResult {
    std::string name;
    Peer::Kind kind = Peer::Kind::Exact;
    Measurement measured;
    double workDone = 1;
};

struct HeadlineResult {
    std::string key;
    std::size_t size = 0;
    Measurement ours{};
    std::vector<PeerResult> peers{}; ///< The fastest first.
    std::optional<PeerResult> textbook{};

    /// These three are null if there is none.
    const PeerResult* fastest() const { return peers.empty() ? nullptr : &peers.front(); }
    const PeerResult* fastest(Peer::Kind kind) const;
    /// One that does less, but exactly, stands in where no peer does it all.
    const PeerResult* fastestExact() const;
    /// How many times as fast ours is.
    double ratioTo(const PeerResult& peer) const {
        return peer.measured.timing.ms / ours.timing.ms;
    }
};

struct CellResult {
    const Grid* grid;
    const Grid::Cell* cell;
    HeadlineResult found;

    /// To the fastest exact peer.
    std::optional<double> ratio() const;
};

/// What the keys of cells start with.
inline constexpr std::string_view gridKey = "grid/";

/// "exact", "does less" or "approximate".
const char* nameOf(Peer::Kind kind);

struct Results {
    std::vector<Row> rows;
    std::vector<Skip> skips;
    std::vector<HeadlineResult> headlines;
    std::vector<CellResult> cells;
    std::optional<double> cpuCopySpeed;
    std::optional<double> gpuCopySpeed;

    std::size_t failed() const;
    std::size_t passed() const { return rows.size() - failed(); }
    std::size_t skipped() const;
    std::size_t emulated() const;
    bool hasSkipped(const Ladder& ladder, const RungInfo& rung) const;
    /// Null if no cell has a ratio.
    const CellResult* worstCell() const;
};

struct Trial {
    std::size_t rung;
    Case posed;
};

enum class Mode { Driver, Bench };

/// Runs rungs as the flags ask, and keeps the results.
class Runner {
public:
    /// Throws if --only matches no rung, or --device asks for what is not there.
    Runner(const Options& options, std::span<const Ladder> ladders, Mode mode);

    const Options& options() const { return options_; }
    /// With the rungs of a submission's variants.
    std::span<const Ladder> ladders() const { return examiner_.ladders(); }
    const Results& results() const { return results_; }
    Results& results() { return results_; }

    bool isChosen(const RungInfo& rung) const;
    bool emulates(const RungInfo& rung) const {
        return emulates_ && rung.processor == Processor::Gpu;
    }
    /// Why the rung cannot run at this size, or nothing if it can.
    std::optional<std::string> obstacle(const RungInfo& rung, std::size_t size) const;
    void skip(const Ladder& ladder, const std::string& rung, const std::string& reason,
              const std::string& caseName);

    Row measure(const Ladder& ladder, std::size_t rung, Problem& problem, const Case& posed,
                unsigned blockSize, bool withTransfers, Terms terms = {});
    /// Runs them side by side. One that is skipped, or does not suit its rung, has no row.
    std::vector<std::optional<Row>> emulate(const Ladder& ladder, std::span<const Trial> trials);

private:
    bool exists(const RungInfo& rung) const;

    const Options& options_;
    Mode mode_;
    bool emulates_;
    Examiner examiner_;
    Stopwatch stopwatch_;
    Results results_;
};

} // namespace GpuLab::Harness
