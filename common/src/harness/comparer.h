// Runs a rung of ours against its peers, for the headlines and for the cells of a grid.
#pragma once

#include "console.h"
#include "modes.h"

namespace GpuLab::Harness {

class Comparer {
public:
    /// Throws InputError for a key that names nothing.
    Comparer(std::span<const Ladder> ladders, const BenchOptions& bench, Runner& runner,
             const Console& console);

    bool hasWorkIn(const Ladder& ladder) const;
    /// Adds the ladder's chosen headlines and cells to the runner's results.
    void run(const Ladder& ladder);

private:
    /// A ladder and one of its problems.
    struct Contest {
        const Ladder& ladder;
        const Case& posed;
        Problem& problem;
        Terms terms;
    };

    bool isChosen(const std::string& key) const;
    bool canRun(const Ladder& ladder, std::size_t rung, const Case& posed);
    std::optional<HeadlineResult> compare(const Ladder& ladder, const Headline& headline,
                                          Terms terms);
    std::optional<Measurement> measure(const Contest& contest, std::size_t rung, Terms terms);
    void addPeer(const Contest& contest, const Peer& peer, HeadlineResult& result);

    const BenchOptions& bench_;
    Runner& runner_;
    const Console& console_;
};

} // namespace GpuLab::Harness
