#include "api/levels.h"

#include <algorithm>
#include <optional>

namespace RobustGD::detail {
namespace {

using Level = std::vector<std::size_t>; // Its samples, in rising order.

// The samples at a column's higher value, if it has just two.
std::optional<Level> levelOf(std::span<const double> column) {
    const double one = column.front();
    const auto other = std::ranges::find_if(column, [&](double value) { return value != one; });
    if (other == column.end() || std::ranges::any_of(column, [&](double value) {
            return value != one && value != *other;
        })) {
        return std::nullopt;
    }
    const double higher = std::max(one, *other);
    Level level;
    for (std::size_t i = 0; i < column.size(); ++i) {
        if (column[i] == higher) {
            level.push_back(i);
        }
    }
    return level;
}

template <class Use>
void forEachLevel(const Prepared& prepared, std::size_t m, Use use) {
    std::vector<bool> isPlaced; // In a level of the present category. Empty between categories.
    const auto endCategory = [&] {
        Level rest;
        for (std::size_t i = 0; i < isPlaced.size(); ++i) {
            if (!isPlaced[i]) {
                rest.push_back(i);
            }
        }
        use(rest);
        isPlaced.clear();
    };
    for (std::size_t j = 1; j <= prepared.predictorCount; ++j) {
        const std::optional<Level> level = levelOf(prepared.column(m, j));
        const auto wasPlaced = [&](std::size_t i) { return isPlaced[i]; };
        if (!isPlaced.empty() && (!level || std::ranges::any_of(*level, wasPlaced))) {
            endCategory();
        }
        if (level) {
            use(*level);
            isPlaced.resize(prepared.sizeOf(m));
            for (const std::size_t i : *level) {
                isPlaced[i] = true;
            }
        }
    }
    if (!isPlaced.empty()) {
        endCategory();
    }
}

void swapSamples(Prepared& prepared, std::size_t a, std::size_t b) {
    std::swap(prepared.places.data()[a], prepared.places.data()[b]);
    const std::span<double> values = prepared.columns.span();
    for (std::size_t first = 0; first < values.size(); first += prepared.sampleCount()) {
        std::swap(values[first + a], values[first + b]);
    }
}

void bringForward(Prepared& prepared, std::size_t m) {
    // A predictor claims two quotas at most, so the first part has room for them all.
    const std::size_t quota = std::min<std::size_t>(partSamples / 2 / prepared.weightCount, 128);
    std::vector<std::size_t> wanted;
    forEachLevel(prepared, m, [&](const Level& level) {
        std::copy_n(level.begin(), std::min(level.size(), quota), std::back_inserter(wanted));
    });
    // A predictor that seldom leaves its median, as a rare dose does, is like a rare level.
    for (std::size_t j = 1; j <= prepared.predictorCount; ++j) {
        const std::span<const double> column = prepared.column(m, j);
        const std::size_t enough = wanted.size() + quota;
        for (std::size_t i = 0; i < column.size() && wanted.size() < enough; ++i) {
            if (column[i] != 0) {
                wanted.push_back(i);
            }
        }
    }
    std::ranges::sort(wanted);
    wanted.erase(std::unique(wanted.begin(), wanted.end()), wanted.end());

    // They go to the end of the part, so that its beginning stays a random sample.
    std::size_t place = partSamples;
    for (auto late = std::ranges::lower_bound(wanted, partSamples); late != wanted.end(); ++late) {
        do {
            --place;
        } while (std::ranges::binary_search(wanted, place));
        swapSamples(prepared, prepared.offsets[m] + place, prepared.offsets[m] + *late);
    }
}

} // namespace

void bringRareLevelsForward(Prepared& prepared) {
    parallelFor(prepared.fits.size(), [&](std::size_t m, std::size_t) {
        if (prepared.sizeOf(m) > partSamples) {
            bringForward(prepared, m);
        }
    });
}

bool hasDisputedLevel(const Prepared& prepared, std::size_t m,
                      std::span<const std::uint8_t> flags) {
    const auto isOutlier = [&](std::size_t i) {
        return (flags[prepared.offsets[m] + i] & Inlier) == 0;
    };
    bool isDisputed = false;
    forEachLevel(prepared, m, [&](const Level& level) {
        const auto outliers = static_cast<std::size_t>(std::ranges::count_if(level, isOutlier));
        isDisputed = isDisputed || (outliers > 0 && 2 * outliers >= level.size());
    });
    return isDisputed;
}

} // namespace RobustGD::detail
