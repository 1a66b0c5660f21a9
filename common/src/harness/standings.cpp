#include "standings.h"

#include <algorithm>

#include <fmt/format.h>

#include <gpulab/plot/heat_map.h>

namespace GpuLab::Harness {
namespace {

std::string labelled(const PeerResult& peer) {
    return peer.kind == Peer::Kind::Exact ? peer.name
                                          : fmt::format("{} ({})", peer.name, nameOf(peer.kind));
}

// The peer, its time, and the ratio.
void appendPeer(std::vector<std::string>& line, const HeadlineResult& result,
                const PeerResult& peer) {
    line.insert(line.end(), {labelled(peer), threeDigits(peer.measured.timing.ms),
                             threeDigits(result.ratioTo(peer)) + "x"});
}

std::string describeWorst(const Results& results) {
    const CellResult* const worst = results.worstCell();
    if (worst == nullptr) {
        return "No cell has a peer";
    }
    const PeerResult& peer = *worst->found.fastestExact();
    return fmt::format("Worst of {} cells: {}, {}, at {}x against {}", results.cells.size(),
                       worst->grid->title, worst->cell->work,
                       threeDigits(worst->found.ratioTo(peer)), labelled(peer));
}

} // namespace

std::string describeAllTimes(const HeadlineResult& result) {
    std::string line =
        fmt::format("{}, in ms: ours {}", result.key, threeDigits(result.ours.timing.ms));
    for (const PeerResult& peer : result.peers) {
        line += fmt::format("; {} {}", labelled(peer), threeDigits(peer.measured.timing.ms));
    }
    if (const std::optional<PeerResult>& lower = result.textbook) {
        line += fmt::format("; our {} {}", lower->name, threeDigits(lower->measured.timing.ms));
    }
    return line;
}

void printHeadlines(const Results& results, const Console& console) {
    std::vector<std::vector<std::string>> cells{
        {"headline", "n", "ms", "peer", "peer ms", "ratio"}};
    for (const HeadlineResult& result : results.headlines) {
        cells.push_back(
            {result.key, describeSize(result.size), threeDigits(result.ours.timing.ms)});
        if (result.peers.empty()) {
            cells.back().emplace_back("none");
            continue;
        }
        appendPeer(cells.back(), result, result.peers.front());
        if (const PeerResult* exact = result.fastestExact();
            exact != nullptr && exact != result.fastest()) {
            appendPeer(cells.emplace_back(3), result, *exact);
        }
    }
    if (cells.size() > 1) {
        console.banner("HEADLINES");
        console.table(cells);
    }
}

void printGrid(const Results& results, const Console& console) {
    std::vector<std::vector<std::string>> cells{
        {"behind the peer", "work", "ms", "peer", "peer ms", "ratio"}};
    for (const CellResult& result : results.cells) {
        if (result.ratio().value_or(1) < 1) {
            cells.push_back(
                {result.found.key, result.cell->work, threeDigits(result.found.ours.timing.ms)});
            appendPeer(cells.back(), result.found, *result.found.fastestExact());
        }
    }
    console.banner("GRID");
    if (cells.size() > 1) {
        console.table(cells);
    }
    console.line(describeWorst(results));
}

std::string drawGrid(const Results& results) {
    const CellResult* const worst = results.worstCell();
    std::vector<Plot::HeatMap> maps;
    for (const CellResult& result : results.cells) {
        if (maps.empty() || maps.back().title != result.grid->title) {
            maps.push_back({result.grid->title, result.grid->columnLabel});
        }
        if (const std::optional<double> ratio = result.ratio()) {
            const PeerResult* const fastest = result.found.fastest();
            const bool isStarred =
                fastest != result.found.fastestExact() && result.found.ratioTo(*fastest) < 1;
            maps.back().cells.push_back(
                {result.cell->row, result.cell->column, *ratio, &result == worst, isStarred});
        }
    }
    return Plot::renderHeatMaps(
        {fmt::format("The peer's time over ours ({}); orange is a loss",
                     results.gpuCopySpeed ? gpuInfo().name : "CPU"),
         describeWorst(results),
         "The peer is the fastest exact one, or where there is none, one that does less",
         "* One of the cell's peers that does less, or misses our bound on the error, is faster"},
        maps);
}

} // namespace GpuLab::Harness
