// A ladder is one operation's implementations, its rungs, with a way to pose them problems. The
// driver, the benchmark and the tests all walk it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <gpulab/harness/verdict.h>

namespace GpuLab::Harness {

enum class Processor { Cpu, Gpu };

inline constexpr unsigned defaultBlockSize = 256;

/// What the harness knows of a rung. A subproject's rows add the function to call.
struct RungInfo {
    std::string name;
    Processor processor = Processor::Cpu;
    bool usesBlockSize = false;
    std::size_t maxSize = std::numeric_limits<std::size_t>::max();
    bool isSlow = false;        ///< The benchmark's sweep stops it at 2^24.
    bool omitsCaseName = false; ///< In the heading of its first case, as the course does for one.
    /// Larger sizes would take too long. They are not posed, and so do not count as skipped.
    std::size_t stopsAfter = std::numeric_limits<std::size_t>::max();
    bool headlineOnly = false;    ///< Only a headline or a grid runs it.
    std::string function{};       ///< The one of a submission's that it calls, if any.
    bool takesHostArrays = false; ///< That does so, even on the GPU.

    std::optional<unsigned> variant{}; ///< Its number among that function's, if it is one.
    std::size_t ofRow = 0; ///< A variant is appended to the ladder, and runs as this rung.

    bool isSubmitted() const { return !function.empty(); }
    /// Where its arrays are.
    Processor memory() const { return takesHostArrays ? Processor::Cpu : processor; }
    /// A submission is promised that no size is 0.
    bool takes(std::size_t size) const {
        return size <= stopsAfter && (size > 0 || !isSubmitted());
    }
    /// Whether it is ours, and does the ladder's job.
    bool isOrdinary() const { return !headlineOnly && !isSubmitted(); }
};

struct FlopCount {
    double flops = 0;          ///< By the usual count for the operation, whatever a rung does.
    double gigaflopsLimit = 0; ///< The processor's measured rate, a second.
};

/// One input with its right answer, on which any rung of the ladder can run.
class Problem {
public:
    virtual ~Problem() = default;

    /// The bytes that any rung must read and write.
    virtual double bytesMoved() const = 0;
    /// For work that arithmetic may bound, and not memory alone.
    virtual std::optional<FlopCount> flopCount(Processor) const { return std::nullopt; }
    /// A line that shows the input.
    virtual std::string preview() const = 0;

    /// A rung is not posed a problem of a kind that it is not for, which does not count as a skip.
    virtual bool suits(std::size_t /*rung*/) const { return true; }
    /// What the rung works out once for all its runs. Returns the time in ms, if there is any.
    virtual std::optional<double> plan(std::size_t /*rung*/) { return std::nullopt; }

    /// Puts the input on that processor, and poisons the output there.
    virtual void prepare(Processor processor) = 0;
    /// The timed part. GPU work is queued on the default stream.
    virtual void run(std::size_t rung, unsigned blockSize) = 0;
    /// Judges the output on that processor.
    virtual Verdict check(Processor processor) = 0;
    /// The same after a repeat. An output with the bits that check() last saw needs no judging.
    virtual Verdict checkAgain(Processor processor) { return check(processor); }
    /// What a run's time is divided by. A slow loop over a batch may be run on a share of it.
    virtual double workDone(std::size_t /*rung*/) const { return 1; }
    /// The figure that the last check() saw, for a ladder with a Summary.
    virtual std::optional<double> answer() const { return std::nullopt; }

    /// The transfers that a caller with host data would add: the input to the GPU, and the GPU's
    /// output to where check(Processor::Cpu) looks.
    virtual void upload() = 0;
    virtual void download() = 0;
};

using ProblemMaker = std::function<std::unique_ptr<Problem>(std::size_t size, std::uint64_t seed)>;

struct Case {
    std::string name;
    std::size_t size = 0;
    ProblemMaker makeProblem{}; ///< If not the ladder's own.
    bool runsOnce = false;      ///< It is there for its verdict. Only -r repeats it.
};

/// What a well-informed user could run in place of ours.
struct Peer {
    /// One that misses the verdict's bound is reported as approximate, whatever it says here.
    enum class Kind { Exact, DoesLess, Approximate };

    std::string rung;
    std::string name = rung; ///< In tables and JSON.
    Kind kind = Kind::Exact;
};

/// A rung of ours on one problem, against the fastest of the peers that suit that problem.
struct Headline {
    std::string key;
    std::size_t size = 0;
    std::string rung;
    std::vector<Peer> peers;    ///< Fast ones first: one that is far behind is not repeated.
    ProblemMaker makeProblem{}; ///< If not the ladder's own.
    unsigned rounds = 1; ///< A run does the headline's work so many times, and its time is divided.
    std::string textbook{}; ///< A lower rung of ours, which is timed too and is no peer.
};

/// Many quick comparisons with the fastest exact peer, drawn as a heat map.
struct Grid {
    struct Cell {
        std::string row; ///< Its words and the column end the cell's key: grid/qr/float32/tall/33.
        std::string column;
        std::string work;     ///< The problem, in words.
        std::size_t size = 0; ///< What -N limits.
        ProblemMaker makeProblem;
    };

    std::string key;
    std::string title;
    std::string columnLabel;
    std::string rung;
    std::vector<Peer> peers; ///< The approximate ones are not run.
    unsigned rounds = 1;
    std::vector<Cell> cells{};
};

/// A table with a row for each size: two rungs' times, the speed-up, and their answers.
/// Without rungs, it has a row for each case instead, with every rung's answer.
struct Summary {
    std::vector<std::string> rungs; ///< Slowest first. The table takes the last two that ran.
    std::string answer;             ///< The name of Problem::answer().
};

struct Picture {
    std::string fileName;
    std::string png;
};

/// A run that passed.
struct Figure {
    std::string rung;
    std::size_t size = 0;
    double ms = 0;
    std::optional<double> answer;
};

struct Report {
    std::string text;
    std::vector<Picture> pictures{};
};

struct Ladder {
    std::string key;             ///< In JSON and in file names.
    std::string title;           ///< The driver's banner.
    std::vector<RungInfo> rungs; ///< The first is the baseline of speed-ups.
    ProblemMaker makeProblem;
    /// The driver's cases for -N. The first gets the table. With none, it is only benchmarked.
    std::function<std::vector<Case>(std::size_t size)> cases;
    std::size_t driverSize = 0;
    std::vector<std::size_t> benchSizes; ///< With none, the benchmark leaves the ladder out.
    std::vector<Headline> headlines;
    std::optional<Summary> summary{};
    std::string unit = "elements"; ///< What a size counts.
    bool isQuickWhenSmall = true;  ///< So a submission can be tried at many awkward sizes.
    /// For the driver to write after the section.
    std::function<std::vector<Picture>(std::uint64_t seed)> pictures{};
    /// Makes the ladder a sweep: its runs are judged as usual, but only failures are shown, and
    /// then this report of them all. Only the benchmark writes its pictures.
    std::function<Report(const std::vector<Figure>&)> report{};
    std::optional<Grid> grid{};
    /// The -N of emulated rungs. Only --device emulated takes a larger one.
    std::size_t emulatedSize = 1 << 14;
    /// In place of `cases`, if those take too long to emulate at any -N.
    std::function<std::vector<Case>(std::size_t size)> emulatedCases{};
    /// The usual algorithms race in global memory on purpose, so the emulator lets them.
    bool racesByDesign = false;
    bool isLeftOutOfDriver = false; ///< A worker may still be asked for its cases.

    /// What a Problem knows the rung as.
    std::size_t rowOf(std::size_t rung) const {
        return rungs[rung].variant ? rungs[rung].ofRow : rung;
    }
    bool isDriven() const { return cases && !isLeftOutOfDriver; }
    std::vector<Case> casesAt(std::size_t size, bool isEmulated) const {
        return (isEmulated && emulatedCases ? emulatedCases : cases)(size);
    }
};

} // namespace GpuLab::Harness
