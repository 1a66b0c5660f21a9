#include "api/training.h"

#include <algorithm>

#include <gpulab/detail/if_cuda.h>
#include <gpulab/transfer.h>

#include "api/statuses.h"
#include "train/rungs.h"

namespace RobustGD::detail {
namespace {

// The float32 columns of a Job. A model brings no more samples than its steps can reach.
class TrainingSet {
public:
    TrainingSet(const Prepared& prepared, std::size_t mostSamples)
        : weightCount_(prepared.weightCount), isPolynomial_(prepared.isPolynomial()),
          offsets_(prepared.offsets.size()) {
        for (std::size_t m = 0; m < prepared.fits.size(); ++m) {
            offsets_[m + 1] = offsets_[m] + std::min(prepared.sizeOf(m), mostSamples);
        }
        columns_ = GpuLab::HostBuffer<float>(byteCount(offsets_.back(), weightCount_));
    }

    std::size_t sizeOf(std::size_t m) const { return offsets_[m + 1] - offsets_[m]; }

    // valueOf(0, i) is y of the model's sample i, and valueOf(j, i) its predictor j, from 1.
    template <class ValueOf>
    void fill(std::size_t m, ValueOf valueOf) {
        for (std::size_t i = 0; i < sizeOf(m); ++i) {
            double value = 0;
            for (unsigned j = 0; j < weightCount_; ++j) {
                value = isPolynomial_ && j > 1 ? value * valueOf(1, i) : valueOf(j, i);
                // Not infinite: a trimmed sample's pull of 0 multiplies it.
                columns_.data()[j * offsets_.back() + offsets_[m] + i] =
                    static_cast<float>(std::isnan(value) ? 0 : std::clamp(value, -3e38, 3e38));
            }
        }
    }

    Trained train(const Descent& descent, bool onGpu) const {
        std::vector<float> weights((offsets_.size() - 1) * weightCount_);
        const Job job{columns_.data() + offsets_.back(),
                      columns_.data(),
                      offsets_.back(),
                      offsets_.data(),
                      offsets_.size() - 1,
                      weightCount_,
                      descent,
                      weights.data()};
        onGpu ? trainOnGpu(job) : threadedTrain(job);
        std::vector<Status> statuses(job.modelCount);
        parallelFor(job.modelCount,
                    [&](std::size_t m, std::size_t) { statuses[m] = reviewModel(job, m); });
        return {{weights.begin(), weights.end()}, statuses};
    }

private:
    void trainOnGpu(Job job) const {
        const std::span onHost(job.weights, job.modelCount * weightCount_);
        const auto columns = GpuLab::toGpu(columns_.span());
        const auto offsets = GpuLab::toGpu(offsets_);
        auto weights = GpuLab::toGpu(onHost);
        job.y = columns.data();
        job.features = job.y + job.sampleCount;
        job.offsets = offsets.data();
        job.weights = weights.data();
        GPULAB_ON_GPU(tunedTrain(job));
        GpuLab::download(weights, onHost);
    }

    unsigned weightCount_;
    bool isPolynomial_;
    std::vector<std::uint64_t> offsets_;
    GpuLab::HostBuffer<float> columns_;
};

// Takes the range of the standardised values that are not wild to [-1, 1], where no power outgrows
// the others. The median and its spread would not do: they sink into a dense cluster.
Frame rangeOf(std::span<const double> values, double spread) {
    const double fence = std::min(20 * spread, 1e300);
    double low = 0;
    double high = 0;
    for (const double value : values) {
        low = value >= -fence ? std::min(low, value) : low;
        high = value <= fence ? std::max(high, value) : high;
    }
    return {(low + high) / 2, high > low ? (high - low) / 2 : 1};
}

} // namespace

Trained trainStandardised(const Prepared& prepared, const Descent& descent, bool onGpu) {
    TrainingSet set(prepared, 1 << 16);
    const std::size_t width = prepared.predictorCount + 1;
    std::vector<Frame> frames(prepared.fits.size() * width);
    parallelFor(prepared.fits.size(), [&](std::size_t m, std::size_t) {
        if (set.sizeOf(m) == 0) {
            return;
        }
        Frame* const mine = frames.data() + m * width;
        const double* const spreads = prepared.spreads.data() + m * width;
        mine[0].unit = spreads[0];
        for (std::size_t j = 1; j < width; ++j) {
            mine[j] = rangeOf(prepared.column(m, j).first(set.sizeOf(m)), spreads[j]);
        }
        set.fill(m, [&](unsigned j, std::size_t i) {
            const double value = (prepared.column(m, j)[i] - mine[j].centre) / mine[j].unit;
            return j == 0 ? value : std::clamp(value, -1.0, 1.0);
        });
    });

    Trained trained = set.train(descent, onGpu);
    for (std::size_t m = 0; m < prepared.fits.size(); ++m) {
        const auto mine =
            std::span(trained.weights).subspan(m * prepared.weightCount, prepared.weightCount);
        undoFrames(mine, std::span(frames).subspan(m * width + 1, width - 1));
        for (double& weight : mine) {
            weight *= frames[m * width].unit;
        }
    }
    return trained;
}

Trained trainAsGiven(const Data& data, const Prepared& prepared, const Descent& descent,
                     bool onGpu) {
    TrainingSet set(prepared, std::size_t{descent.batch} * descent.steps);
    parallelFor(prepared.fits.size(), [&](std::size_t m, std::size_t) {
        set.fill(m, [&](unsigned j, std::size_t i) {
            return (j == 0 ? data.y : data.x[j - 1])[prepared.rowOf(m, i)];
        });
    });
    return set.train(descent, onGpu);
}

} // namespace RobustGD::detail
