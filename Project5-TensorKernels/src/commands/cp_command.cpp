// `tensor_kernels cp`.
#include <set>

#include <fmt/ranges.h>

#include <gpulab/files/file.h>
#include <gpulab/harness/text_table.h>

#include "commands/commands.h"
#include "commands/factor_plots.h"
#include "commands/tensor_command.h"
#include "cp/rungs.h"

namespace TensorKernels::Driver {
namespace {

using GpuLab::InputError;
using namespace GpuLab::Harness;

// Makes NaN of the entries where the mask is `missing`.
template <class T>
void applyMask(const std::string& path, bool missing, const Shape& shape, std::vector<T>& x) {
    const Operand mask{GpuLab::Files::displayName(path),
                       GpuLab::Files::readArrayFile(GpuLab::Files::InputFile(path)).array};
    if (mask.shape() != shape) {
        mask.refuse(fmt::format("the mask is {}, and the tensor {}",
                                detail::describeSizes(mask.shape()), detail::describeSizes(shape)));
    }
    std::visit(
        [&]<class V>(const std::vector<V>& values) {
            for (std::size_t i = 0; i < values.size(); ++i) {
                if (values[i] != V{0} && values[i] != V{1}) {
                    mask.refuse("a mask holds just True and False, or 1 and 0");
                }
                x[i] = (values[i] == V{1}) == missing ? std::numeric_limits<T>::quiet_NaN() : x[i];
            }
        },
        mask.array.values);
}

// Nothing determines the row of a factor whose slice of the tensor has no entry.
template <class T>
void noteEmptySlices(const std::vector<T>& x, const Shape& shape, const Options& options) {
    for (std::size_t mode = 0; mode < shape.size(); ++mode) {
        const detail::ModeView view = detail::viewAlong(shape, mode);
        Shape empty;
        for (std::size_t i = 0; i < view.size; ++i) {
            std::size_t fibre = 0;
            while (fibre < view.fibres() && std::isnan(x[view.startOf(fibre) + i * view.after])) {
                ++fibre;
            }
            if (fibre == view.fibres()) {
                empty.push_back(i);
            }
        }
        if (!empty.empty()) {
            note(options, fmt::format("warning: {} slice(s) along axis {} are wholly missing, the "
                                      "first at {}; their rows of factor_{} are guesses",
                                      empty.size(), mode, empty.front(), mode));
        }
    }
}

// Some tensors have no best model of a rank, and the fit then creeps up as two weights grow.
template <class T>
void noteCancelling(const CpModel<T>& model, const std::vector<T>& x, const Options& options) {
    const detail::Totals totals = detail::compare<T>(x.data(), x.size(), 0, nullptr, {});
    const auto size = static_cast<double>(x.size());
    const double norm = std::sqrt(totals.squares * size / (size - totals.missing));
    if (std::isnormal(totals.squares) && model.weights.front() > 2 * norm) {
        note(options,
             fmt::format("warning: a weight is {:.3g} times the tensor's norm, so components "
                         "cancel, and mean little apart; try a lower rank or more --starts",
                         model.weights.front() / norm));
    }
}

struct Trial {
    std::size_t rank;
    double error;
    unsigned iterations;
    bool converged;
};

void tabulate(const std::vector<Trial>& trials, Found& found) {
    std::vector<std::vector<std::string>> cells{
        {"rank", "fit", "error", "gain", "iterations", "converged"}};
    double errorBefore = 1;
    for (const Trial& trial : trials) {
        found.moreKeys["fits"].push_back({{"rank", trial.rank},
                                          {"fit", 1 - trial.error},
                                          {"error", trial.error},
                                          {"iterations", trial.iterations},
                                          {"converged", trial.converged}});
        cells.push_back({std::to_string(trial.rank), fmt::format("{:.6f}", 1 - trial.error),
                         fmt::format("{:.2e}", trial.error),
                         fmt::format("{:.2e}", errorBefore - trial.error),
                         std::to_string(trial.iterations), trial.converged ? "yes" : "no"});
        errorBefore = trial.error;
    }
    found.moreText += formatTable(cells) + "\nthe last of these:\n";
}

// In rising order.
Shape ranksToTry(const Request& request) {
    std::set<std::size_t> ranks(request.ranks.begin(), request.ranks.end());
    for (std::size_t rank = 1; request.ranks.empty() && rank <= 20; ++rank) {
        ranks.insert(rank);
    }
    return {ranks.begin(), ranks.end()};
}

class CpMethod final : public Method {
public:
    Kind kind() const override {
        return {"CP",
                "weights",
                "factor",
                "The number of components. With several, as in 1:6, tabulates their fits, "
                "and --plot draws those",
                "Take the first rank whose relative error is within this, from --rank or "
                "else from 1:20",
                "The most for each start (default: 2000)",
                cpLadders,
                "a higher --rank or more --starts may meet it, and tucker and tt always can",
                true};
    }

    void declare(Arguments& arguments) override {
        arguments.option("--init", init_,
                         "The first start (default: svd). --seed draws the random ones",
                         {"svd", "random"});
        arguments.count("--starts", starts_,
                        "Start this many times, and keep the best (default: 1)");
        arguments.option("--mask", mask_,
                         "A .npy array that is True where an entry is missing, as a NaN is", {});
        arguments.option("--observed", observed_,
                         "The opposite: True where an entry is there, as TensorLy's mask is", {});
    }

    Needs check(const Request& request) const override {
        if (!mask_.empty() && !observed_.empty()) {
            throw InputError("give --mask or --observed, and not both");
        }
        if (starts_ && (*starts_ < 1 || *starts_ > 1'000'000)) {
            throw InputError("--starts is from 1 to 1e6");
        }
        if (ranksToTry(request).back() > detail::mostCpRank) {
            throw InputError(fmt::format("--rank is at most {}", detail::mostCpRank));
        }
        const char* const fileFlag = !init_.empty()       ? "--init"
                                     : starts_            ? "--starts"
                                     : !mask_.empty()     ? "--mask"
                                     : !observed_.empty() ? "--observed"
                                                          : nullptr;
        return {fileFlag, mask_ + observed_};
    }

    Found decompose(Operand& operand, const Request& request) const override {
        return request.worksInFloats ? decomposeAs<float>(operand, request)
                                     : decomposeAs<double>(operand, request);
    }

private:
    template <class T>
    Found decomposeAs(Operand& operand, const Request& request) const {
        const Options& options = request.options;
        const Shape ranks = ranksToTry(request);
        const Shape& shape = operand.shape();
        std::vector<T> x = operand.takeUnchecked<T>();
        const std::size_t missing = leaveOutGaps(x, shape, options);

        Decomposition<CpModel<T>> found;
        std::vector<Trial> trials;
        request.timed([&] {
            trials.clear();
            for (const std::size_t rank : ranks) {
                CpOptions wanted{.rank = rank,
                                 .starts = static_cast<unsigned>(starts_.value_or(1)),
                                 .startsFromSvd = init_ != "random",
                                 .seed = options.seed};
                request.fill(wanted, fmt::format("rank {}, ", rank));
                found = cp(x, shape, wanted, options.device);
                trials.push_back({rank, found.error, found.iterations, found.converged});
                if (found.error <= request.tolerance.value_or(-1)) {
                    break;
                }
            }
            return found.device;
        });
        noteCancelling(found.model, x, options);
        x = std::vector<T>();

        Found summary = request.summaryOf(found);
        summary.moreKeys["missing"] = missing;
        if (missing > 0) {
            summary.moreText =
                fmt::format("missing: {} of {} entries\n", missing, detail::productOf(shape));
        }
        if (ranks.size() > 1) {
            tabulate(trials, summary);
            summary.picture = [trials] {
                std::vector<GpuLab::Plot::Point> fits(trials.size());
                std::ranges::transform(trials, fits.begin(), [](const Trial& trial) {
                    return GpuLab::Plot::Point{static_cast<double>(trial.rank), 1 - trial.error};
                });
                return plotFitByRank(fits);
            };
        }
        const std::size_t rank = trials.back().rank;
        summary.ranks = {rank};
        summary.moreKeys["weights"] = found.model.weights;
        summary.moreText += fmt::format("weights:{}\n", abridged(found.model.weights.data(), rank));
        summary.add("weights", Tensor<T>{{rank}, std::move(found.model.weights)});
        summary.add("factor", std::move(found.model.factors));
        return summary;
    }

    // Returns their number.
    template <class T>
    std::size_t leaveOutGaps(std::vector<T>& x, const Shape& shape, const Options& options) const {
        const std::string path = mask_ + observed_;
        if (!path.empty()) {
            applyMask(path, observed_.empty(), shape, x);
        }
        const auto missing = static_cast<std::size_t>(
            detail::compare<T>(x.data(), x.size(), 0, nullptr, {}).missing);
        if (!path.empty() && 2 * missing > x.size()) {
            note(options, fmt::format("over half the entries are missing. If True in {} means {}",
                                      GpuLab::Files::displayName(path),
                                      observed_.empty() ? "observed, give it as --observed"
                                                        : "missing, give it as --mask"));
        }
        if (missing > 0 && missing < x.size()) {
            noteEmptySlices(x, shape, options);
        }
        return missing;
    }

    std::string init_;
    std::optional<std::size_t> starts_;
    std::string mask_;
    std::string observed_;
};

} // namespace

Command cpCommand() {
    return tensorCommand<CpMethod>("cp", "The CP (PARAFAC) decomposition of a tensor");
}

} // namespace TensorKernels::Driver
