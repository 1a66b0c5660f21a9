#include "training.h"

#include <algorithm>

#include <gpulab/transfer.h>

#include "../train/rungs.h"
#include "coverage.h"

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

    std::vector<double> train(const Descent& descent, [[maybe_unused]] bool onGpu) const {
        std::vector<float> weights((offsets_.size() - 1) * weightCount_);
        const auto jobAt = [&](const float* columns, const std::uint64_t* offsets, float* result) {
            return Job{columns + offsets_.back(), columns,      offsets_.back(), offsets,
                       offsets_.size() - 1,       weightCount_, descent,         result};
        };
#ifdef GPULAB_HAS_CUDA
        if (onGpu) {
            const auto columns = GpuLab::toGpu(columns_.span());
            const auto offsets = GpuLab::toGpu(offsets_);
            auto result = GpuLab::toGpu(weights);
            tunedTrain(jobAt(columns.data(), offsets.data(), result.data()));
            GpuLab::download(result, weights);
            return {weights.begin(), weights.end()};
        }
#endif
        threadedTrain(jobAt(columns_.data(), offsets_.data(), weights.data()));
        return {weights.begin(), weights.end()};
    }

private:
    unsigned weightCount_;
    bool isPolynomial_;
    std::vector<std::uint64_t> offsets_;
    GpuLab::HostBuffer<float> columns_;
};

} // namespace

std::vector<double> trainStandardised(const Prepared& prepared, const Descent& descent,
                                      bool onGpu) {
    TrainingSet set(prepared, 1 << 16);
    const std::size_t width = prepared.predictorCount + 1;
    std::vector<Frame> frames(prepared.fits.size() * width);
    parallelFor(prepared.fits.size(), [&](std::size_t m, std::size_t) {
        if (set.sizeOf(m) == 0) {
            return;
        }
        Frame* const mine = frames.data() + m * width;
        mine[0].unit = spreadOf(prepared.column(m, 0));
        for (std::size_t j = 1; j < width; ++j) {
            mine[j] = rangeOf(prepared.column(m, j).first(set.sizeOf(m)));
        }
        set.fill(m, [&](unsigned j, std::size_t i) {
            const double value = (prepared.column(m, j)[i] - mine[j].centre) / mine[j].unit;
            return j == 0 ? value : std::clamp(value, -1.0, 1.0);
        });
    });

    std::vector<double> weights = set.train(descent, onGpu);
    for (std::size_t m = 0; m < prepared.fits.size(); ++m) {
        const auto mine =
            std::span(weights).subspan(m * prepared.weightCount, prepared.weightCount);
        undoFrames(mine, std::span(frames).subspan(m * width + 1, width - 1));
        for (double& weight : mine) {
            weight *= frames[m * width].unit;
        }
        // A learning rate far too large. The refit then starts from the median.
        if (!std::ranges::all_of(mine, [](double weight) { return std::abs(weight) < 1e100; })) {
            std::ranges::fill(mine, 0);
        }
    }
    return weights;
}

std::vector<double> trainAsGiven(const Data& data, const Prepared& prepared, const Descent& descent,
                                 bool onGpu) {
    TrainingSet set(prepared, std::size_t{descent.batch} * descent.steps);
    parallelFor(prepared.fits.size(), [&](std::size_t m, std::size_t) {
        const std::uint64_t* const rows = prepared.rows.data() + prepared.offsets[m];
        set.fill(m, [&](unsigned j, std::size_t i) {
            return (j == 0 ? data.y : data.x[j - 1])[rows[i]];
        });
    });
    return set.train(descent, onGpu);
}

bool hasDiverged(const Data& data, const Prepared& prepared, std::size_t m,
                 std::span<const double> weights, const Descent& descent) {
    std::vector<double> sizes(prepared.sizeOf(m));
    const auto medianResidual = [&](auto weightOf) {
        for (std::size_t i = 0; i < sizes.size(); ++i) {
            const std::uint64_t row = prepared.rows[prepared.offsets[m] + i];
            double left = data.y[row] - weightOf(0);
            double input = 1;
            for (std::size_t j = 1; j < weights.size(); ++j) {
                input = prepared.isPolynomial() ? input * data.x[0][row] : data.x[j - 1][row];
                left -= weightOf(j) * input;
            }
            sizes[i] = std::isnan(left) ? HUGE_VAL : std::abs(left);
        }
        const auto middle = sizes.begin() + static_cast<std::ptrdiff_t>(sizes.size() / 2);
        std::ranges::nth_element(sizes, middle);
        return *middle;
    };
    const double before = medianResidual([&](std::size_t) { return double{descent.start}; });
    const double after = medianResidual([&](std::size_t j) { return weights[j]; });
    return std::isinf(after) || after > 2 * before + 1e-4 * prepared.framesOf(m)[0].unit;
}

} // namespace RobustGD::detail
