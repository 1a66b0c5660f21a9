#include "api/prepared.h"

#include <algorithm>
#include <numeric>

#include <gpulab/detail/host_memory.h>
#include <gpulab/philox.h>

namespace RobustGD::detail {
namespace {

// A centre and a unit need not be exact, and the samples are in random order.
constexpr std::size_t mostForMedian = 1 << 16;

// The lower one, so that it is one of the values.
double medianOf(std::vector<double>& values) {
    const auto middle = values.begin() + static_cast<std::ptrdiff_t>((values.size() - 1) / 2);
    std::ranges::nth_element(values, middle);
    return *middle;
}

enum class Use : std::uint8_t { Used, Dropped, Infinite };

std::vector<Use> usesOf(const Data& data) {
    std::vector<std::span<const double>> columns = data.x;
    columns.push_back(data.y);
    if (!data.weights.empty()) {
        columns.push_back(data.weights);
    }
    std::vector<Use> uses(data.y.size());
    const Chunks chunks{uses.size(), 1 << 14};
    parallelFor(chunks.count(), [&](std::size_t chunk, std::size_t) {
        for (std::size_t row = chunks.begin(chunk); row < chunks.end(chunk); ++row) {
            bool isDropped = !data.weights.empty() && data.weights[row] == 0;
            bool hasInfinity = false;
            for (const std::span<const double>& column : columns) {
                isDropped = isDropped || std::isnan(column[row]);
                hasInfinity = hasInfinity || std::isinf(column[row]);
            }
            uses[row] = isDropped ? Use::Dropped : hasInfinity ? Use::Infinite : Use::Used;
        }
    });
    return uses;
}

// Counts each group's samples, which tells whether it can have a fit, and then lists them.
void sortIntoGroups(std::span<const Use> uses, std::span<const std::uint32_t> groups,
                    Prepared& prepared) {
    // Neighbouring rows are often of one group, and then share one look at its counts.
    const auto forEachRun = [&](auto visit) {
        for (std::size_t begin = 0, end = 0; begin < uses.size(); begin = end) {
            const std::uint32_t group = groups.empty() ? 0 : groups[begin];
            end = groups.empty() ? uses.size() : begin + 1;
            while (end < uses.size() && groups[end] == group) {
                ++end;
            }
            visit(group, begin, uses.subspan(begin, end - begin));
        }
    };
    forEachRun([&](std::uint32_t group, std::size_t, std::span<const Use> run) {
        std::size_t dropped = 0;
        std::size_t infinite = 0;
        for (const Use use : run) {
            dropped += use == Use::Dropped ? 1 : 0;
            infinite += use == Use::Infinite ? 1 : 0;
        }
        Fit& fit = prepared.fits[group];
        fit.dropped += dropped;
        fit.n += run.size() - dropped;
        fit.status = infinite > 0 ? Status::Infinite : fit.status;
    });

    prepared.offsets.assign(1, 0);
    prepared.memberOffsets.assign(1, 0);
    for (Fit& fit : prepared.fits) {
        if (fit.n + fit.dropped > UINT32_MAX) {
            throw GpuLab::InputError("a model may have at most 2^32 - 1 samples");
        }
        if (fit.status != Status::Infinite && fit.n > prepared.freeCount()) {
            fit.status = Status::Ok;
        }
        prepared.offsets.push_back(prepared.offsets.back() +
                                   (fit.status == Status::Ok ? fit.n : 0));
        prepared.memberOffsets.push_back(prepared.memberOffsets.back() + fit.n + fit.dropped);
    }
    prepared.members = GpuLab::HostBuffer<std::uint64_t>(uses.size());
    std::vector<std::uint64_t> next = prepared.memberOffsets;
    forEachRun([&](std::uint32_t group, std::size_t begin, std::span<const Use> run) {
        std::uint64_t* const to = prepared.members.data() + next[group];
        std::iota(to, to + run.size(), begin);
        next[group] += run.size();
    });
}

// Every model draws the same numbers, so that its fit does not depend on the others.
void shuffle(std::span<std::uint32_t> rows, std::uint64_t seed) {
    GpuLab::PhiloxBlock random{};
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (i % 4 == 0) {
            random = GpuLab::philox(seed, 0, i / 4);
        }
        std::swap(rows[i], rows[random.word[i % 4] * std::uint64_t{i + 1} >> 32]);
    }
}

void placeSamples(std::span<const Use> uses, std::size_t m, std::uint64_t seed,
                  Prepared& prepared) {
    const auto places = prepared.places.span().subspan(prepared.offsets[m], prepared.sizeOf(m));
    const std::uint64_t* const members = prepared.members.data() + prepared.memberOffsets[m];
    for (std::uint32_t place = 0, count = 0; count < places.size(); ++place) {
        if (uses[members[place]] == Use::Used) {
            places[count++] = place;
        }
    }
    shuffle(places, seed);
}

// The median distance of centred values from 0. If that is 0, the median of the distances that are
// not; and if all are, 1.
double spreadOf(std::span<const double> values) {
    std::vector<double> sizes(std::min(values.size(), mostForMedian));
    const auto sizeOf = [](double value) { return std::abs(value); };
    std::ranges::transform(values.first(sizes.size()), sizes.begin(), sizeOf);
    if (const double median = medianOf(sizes); median > 0) {
        return median;
    }
    sizes.clear();
    for (const double value : values) {
        if (value != 0) {
            sizes.push_back(std::abs(value));
        }
    }
    return sizes.empty() ? 1 : medianOf(sizes);
}

struct Standardised {
    Frame frame;
    double spread; // In the new units.
};

Standardised standardise(std::span<double> values, bool isCentred) {
    const std::span<const double> some = values.first(std::min(values.size(), mostForMedian));
    std::vector<double> copy(some.begin(), some.end());
    const double centre = isCentred ? medianOf(copy) : 0;
    for (double& value : values) {
        value -= centre;
    }
    const double spread = spreadOf(values);
    const double unit = std::ldexp(1.0, std::clamp(std::ilogb(spread), -1000, 1000));
    for (double& value : values) {
        value *= 1 / unit;
    }
    return {{centre, unit}, spread / unit};
}

// Ratings and counts take a few evenly spaced values. A flat line through the commonest would seem
// exact, and the others outliers. Returns the spacing about the median, or 0 if they are not such.
double spacingOf(std::span<const double> values) {
    double gap = HUGE_VAL;
    for (const double value : values) {
        gap = value == 0 ? gap : std::min(gap, std::abs(value));
    }
    const auto countAt = [&](double steps) {
        return static_cast<std::size_t>(std::ranges::count_if(
            values, [&](double value) { return std::abs(value / gap - steps) < 1e-3; }));
    };
    if (countAt(0) < std::max<std::size_t>(3, values.size() / 8)) {
        return 0;
    }
    const bool hasAbove = countAt(1) > 1;
    const bool hasBelow = countAt(-1) > 1;
    return (hasAbove && (hasBelow || countAt(2) > 0)) || (hasBelow && countAt(-2) > 0) ? gap : 0;
}

// Column `index` of model m, in the order of Prepared::columns.
void fillColumn(const Data& data, std::size_t m, std::size_t index, Prepared& prepared) {
    const std::size_t width = data.x.size() + 1;
    const std::span<const double> from = index == 0      ? data.y
                                         : index < width ? data.x[index - 1]
                                                         : data.weights;
    const std::span<double> to = prepared.columns.span().subspan(
        index * prepared.sampleCount() + prepared.offsets[m], prepared.sizeOf(m));
    for (std::size_t i = 0; i < to.size(); ++i) {
        to[i] = from[prepared.rowOf(m, i)];
    }
    if (index == width) {
        std::ranges::transform(to, to.begin(), [](double weight) { return std::sqrt(weight); });
        prepared.rootUnits[m] = standardise(to, false).frame.unit;
        return;
    }
    const auto [frame, spread] = standardise(to, !prepared.throughOrigin);
    prepared.spreads[m * width + index] = spread;
    prepared.frames[m * width + index] = frame;
    prepared.resolutions[m * width + index] =
        0x1p-52 * std::abs(frame.centre) / frame.unit +
        (index == 0 ? fifteenDigits + 1.25 * spacingOf(to) : 0);
}

} // namespace

void undoFrames(std::span<double> weights, std::span<const Frame> ofPredictors) {
    if (ofPredictors.size() > 1) {
        for (std::size_t j = 1; j < weights.size(); ++j) {
            weights[j] /= ofPredictors[j - 1].unit;
            weights[0] = std::fma(-ofPredictors[j - 1].centre, weights[j], weights[0]);
        }
        return;
    }
    const Frame& frame = ofPredictors.front();
    for (std::size_t power = 1; power < weights.size(); ++power) {
        for (double& weight : weights.subspan(power)) {
            weight /= frame.unit;
        }
    }
    // Horner's rule, again and again, shifts a polynomial.
    for (std::size_t done = 0; done + 1 < weights.size(); ++done) {
        for (std::size_t j = weights.size() - 1; j > done; --j) {
            weights[j - 1] = std::fma(-frame.centre, weights[j], weights[j - 1]);
        }
    }
}

Prepared prepare(const Data& data, std::span<const std::uint32_t> groups, std::size_t groupCount,
                 const Options& options) {
    Prepared prepared;
    prepared.predictorCount = data.x.size();
    prepared.weightCount =
        static_cast<unsigned>(1 + (prepared.isPolynomial() ? options.degree : data.x.size()));
    prepared.throughOrigin = options.throughOrigin;
    const std::size_t width = data.x.size() + 1;
    const std::size_t columnCount = width + (data.weights.empty() ? 0 : 1);
    requireHostMemory(byteCount(data.y.size(), (columnCount + 4) * sizeof(double)) +
                          byteCount(groupCount, sizeof(Fit) + width * sizeof(Frame)),
                      "a copy of the samples");
    prepared.fits.resize(groupCount);
    const std::vector<Use> uses = usesOf(data);
    sortIntoGroups(uses, groups, prepared);

    prepared.places = GpuLab::HostBuffer<std::uint32_t>(prepared.sampleCount());
    parallelFor(groupCount,
                [&](std::size_t m, std::size_t) { placeSamples(uses, m, options.seed, prepared); });

    prepared.columns = GpuLab::HostBuffer<double>(columnCount * prepared.sampleCount());
    prepared.frames.resize(width * groupCount);
    prepared.spreads.resize(width * groupCount);
    prepared.resolutions.resize(width * groupCount);
    prepared.rootUnits.resize(data.weights.empty() ? 0 : groupCount);
    parallelFor(groupCount * columnCount, [&](std::size_t task, std::size_t) {
        if (const std::size_t m = task / columnCount; prepared.sizeOf(m) > 0) {
            fillColumn(data, m, task % columnCount, prepared);
        }
    });
    return prepared;
}

} // namespace RobustGD::detail
