#include "comparer.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "standings.h"

namespace GpuLab::Harness {
namespace {

// A peer that takes so many times as long as an exact one cannot be the fastest.
constexpr double hopelessRatio = 2;
constexpr double cellBudgetMs = 3;

std::string keyOf(const Grid& grid, const Grid::Cell& cell) {
    std::string key = fmt::format("{}{}/{}/{}", gridKey, grid.key, cell.row, cell.column);
    std::ranges::replace(key, ' ', '/');
    return key;
}

std::vector<std::string> keysOf(const Ladder& ladder) {
    std::vector<std::string> keys(ladder.headlines.size());
    std::ranges::transform(ladder.headlines, keys.begin(), &Headline::key);
    if (const std::optional<Grid>& grid = ladder.grid) {
        for (const Grid::Cell& cell : grid->cells) {
            keys.push_back(keyOf(*grid, cell));
        }
    }
    return keys;
}

bool isWithin(const std::string& key, const std::string& part) {
    return key == part || key.starts_with(part + "/");
}

void requireKnown(const std::string& part, std::span<const Ladder> ladders) {
    std::vector<std::string> known;
    for (const Ladder& ladder : ladders) {
        for (const std::string& key : keysOf(ladder)) {
            if (isWithin(key, part)) {
                return;
            }
            const std::string start = key.substr(0, key.find('/', gridKey.size()));
            if (known.empty() || known.back() != start) {
                known.push_back(start);
            }
        }
    }
    throw InputError(
        fmt::format("--key: there is no \"{}\"; the keys are: {}", part, fmt::join(known, ", ")));
}

std::size_t indexOfRung(const Ladder& ladder, const std::string& name) {
    const auto found = std::ranges::find(ladder.rungs, name, &RungInfo::name);
    if (found == ladder.rungs.end()) {
        throw Error(fmt::format("the ladder {} has no rung \"{}\" to compare", ladder.key, name));
    }
    return static_cast<std::size_t>(found - ladder.rungs.begin());
}

Headline headlineOf(const Grid& grid, const Grid::Cell& cell) {
    Headline made{keyOf(grid, cell), cell.size,        grid.rung,
                  grid.peers,        cell.makeProblem, grid.rounds};
    std::erase_if(made.peers, [](auto& peer) { return peer.kind == Peer::Kind::Approximate; });
    return made;
}

void divideTimes(HeadlineResult& result, unsigned rounds) {
    result.ours.timing.ms /= rounds;
    for (PeerResult& peer : result.peers) {
        peer.measured.timing.ms /= rounds;
    }
    if (result.textbook) {
        result.textbook->measured.timing.ms /= rounds;
    }
}

} // namespace

Comparer::Comparer(std::span<const Ladder> ladders, const BenchOptions& bench, Runner& runner,
                   const Console& console)
    : bench_(bench), runner_(runner), console_(console) {
    for (const std::string& part : bench.keys) {
        requireKnown(part, ladders);
    }
}

bool Comparer::isChosen(const std::string& key) const {
    if (bench_.keys.empty()) {
        return !bench_.headlinesOnly || !key.starts_with(gridKey);
    }
    return std::ranges::any_of(bench_.keys, [&](auto& part) { return isWithin(key, part); });
}

bool Comparer::hasWorkIn(const Ladder& ladder) const {
    return std::ranges::any_of(keysOf(ladder), [&](auto& key) { return isChosen(key); });
}

void Comparer::run(const Ladder& ladder) {
    for (const Headline& headline : ladder.headlines) {
        if (const auto found = compare(ladder, headline, {.longRunMs = HUGE_VAL})) {
            runner_.results().headlines.push_back(*found);
        }
    }
    if (const std::optional<Grid>& grid = ladder.grid) {
        for (const Grid::Cell& cell : grid->cells) {
            if (const auto found =
                    compare(ladder, headlineOf(*grid, cell), {.budgetMs = cellBudgetMs})) {
                runner_.results().cells.push_back({&*grid, &cell, *found});
            }
        }
    }
}

bool Comparer::canRun(const Ladder& ladder, std::size_t rung, const Case& posed) {
    const std::optional<std::string> reason = runner_.obstacle(ladder.rungs[rung], posed.size);
    if (reason) {
        runner_.skip(ladder, ladder.rungs[rung].name, *reason, posed.name);
    }
    return !reason;
}

// Nothing if it is not chosen, cannot run, or ours fails.
std::optional<HeadlineResult> Comparer::compare(const Ladder& ladder, const Headline& headline,
                                                Terms terms) {
    const Options& options = runner_.options();
    if (!isChosen(headline.key) || headline.rung.find(options.only) == std::string::npos) {
        return std::nullopt;
    }
    const bool isCell = headline.key.starts_with(gridKey);
    const Case posed{isCell ? headline.key : "headline " + headline.key, headline.size};
    const auto skip = [&](const std::string& reason) {
        runner_.skip(ladder, isCell ? "cells of the grid" : posed.name, reason, posed.name);
        return std::nullopt;
    };
    if (headline.size > options.size.value_or(headline.size)) {
        return skip("larger than -N");
    }
    const std::size_t ours = indexOfRung(ladder, headline.rung);
    if (!canRun(ladder, ours, posed)) {
        return std::nullopt;
    }
    try {
        const auto problem = (headline.makeProblem ? headline.makeProblem
                                                   : ladder.makeProblem)(posed.size, options.seed);
        const Contest contest{ladder, posed, *problem, terms};
        const std::optional<Measurement> measured = measure(contest, ours, terms);
        if (!measured) {
            return std::nullopt;
        }
        HeadlineResult result{headline.key, headline.size, *measured};
        for (const Peer& peer : headline.peers) {
            addPeer(contest, peer, result);
        }
        if (!headline.textbook.empty()) {
            if (const auto lower = measure(contest, indexOfRung(ladder, headline.textbook), {})) {
                result.textbook = {.name = headline.textbook, .measured = *lower};
            }
        }
        divideTimes(result, headline.rounds);
        console_.line(describeAllTimes(result));
        return result;
    } catch (const OutOfMemoryError&) {
        // A size that the user did not ask for is skipped if it does not fit.
        if (options.size) {
            throw;
        }
        return skip("out of memory");
    }
}

// Nothing if the rung is not for this problem, cannot run, or fails.
std::optional<Measurement> Comparer::measure(const Contest& contest, std::size_t rung,
                                             Terms terms) {
    if (!contest.problem.suits(rung) || !canRun(contest.ladder, rung, contest.posed)) {
        return std::nullopt;
    }
    showProgress(contest.ladder.rungs[rung].name + ", " + contest.posed.name);
    const Row row = runner_.measure(contest.ladder, rung, contest.problem, contest.posed,
                                    defaultBlockSize, false, terms);
    console_.failure(row);
    return row.measured.verdict.passed() && !row.isSkipped ? std::optional(row.measured)
                                                           : std::nullopt;
}

void Comparer::addPeer(const Contest& contest, const Peer& peer, HeadlineResult& result) {
    const std::size_t rung = indexOfRung(contest.ladder, peer.rung);
    const double workDone = contest.problem.workDone(rung);
    Terms terms = contest.terms;
    terms.isPeer = true;
    if (const PeerResult* const best = result.fastest(Peer::Kind::Exact)) {
        terms.longRunMs =
            std::min(terms.longRunMs, hopelessRatio * best->measured.timing.ms * workDone);
    }
    try {
        if (const std::optional<Measurement> measured = measure(contest, rung, terms)) {
            result.peers.push_back({peer.name,
                                    measured->isApproximate ? Peer::Kind::Approximate : peer.kind,
                                    *measured, workDone});
            std::ranges::sort(result.peers, {},
                              [](const PeerResult& each) { return each.measured.timing.ms; });
        }
    } catch (const Error& refusal) { // Libraries have limits that differ between versions.
        runner_.skip(contest.ladder, peer.rung + " on " + result.key, refusal.what(),
                     contest.posed.name);
    }
}

} // namespace GpuLab::Harness
