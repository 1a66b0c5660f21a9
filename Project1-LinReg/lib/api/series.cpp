// Many lines, from contiguous series.
#include "api/calls.h"
#include "api/errors.h"

namespace LinReg {

using namespace detail;

std::vector<Fit> fitSeries(const Points& points, std::span<const std::uint64_t> offsets,
                           const Options& options) {
    const Columns columns = columnsOf("fitSeries", points, options);
    checkOffsets("fitSeries", offsets, columns.x.size);
    std::vector<Fit> fits(offsets.empty() ? 0 : offsets.size() - 1);
    const Chunks rounds{fits.size(), maxSeriesAtOnce};
    Call("fitSeries", options.device).run(costOfFit(columns), [&](Place place) {
        std::vector<Moments> moments;
        for (std::size_t round = 0; round < rounds.count(); ++round) {
            const std::size_t first = rounds.begin(round);
            moments.resize(rounds.end(round) - first);
            momentsOfSeries(columns, offsets.subspan(first, moments.size() + 1), place, moments);
            for (std::size_t i = 0; i < moments.size(); ++i) {
                fits[first + i] = solve(moments[i], options.throughOrigin, place.device());
            }
        }
    });
    return fits;
}

void fitSeries(const DevicePoints& points, GpuLab::DeviceSpan<const std::uint64_t> offsets,
               GpuLab::DeviceSpan<Fit> results, Stream stream, const Options& options) {
    const Columns columns = columnsOf("fitSeries", points, options);
    if (results.size() != (offsets.empty() ? 0 : offsets.size() - 1)) {
        throw GpuLab::InputError("fitSeries", "there are " + std::to_string(offsets.size()) +
                                                  " offsets and " + std::to_string(results.size()) +
                                                  " results; there must be one result fewer");
    }
    if (!results.empty() && (results.data() == nullptr || offsets.data() == nullptr)) {
        throw GpuLab::InputError("fitSeries", "the offsets or the results are a null pointer");
    }
    const GpuOutput output{.fits = results.data(), .throughOrigin = options.throughOrigin};
    Call("fitSeries", stream).run([&](Place) {
        GPULAB_ON_GPU(seriesOnGpu(columns, offsets.data(), results.size(), output, stream));
    });
}

} // namespace LinReg
