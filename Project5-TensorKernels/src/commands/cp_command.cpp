// `tensor_kernels cp`.
#include <set>

#include <fmt/ranges.h>

#include <gpulab/harness/text_table.h>

#include "commands/commands.h"
#include "commands/factor_plots.h"
#include "commands/gap_flags.h"
#include "cp/rungs.h"

namespace TensorKernels::Driver {
namespace {

using GpuLab::InputError;
using namespace GpuLab::Harness;

// Some tensors have no best model of a rank, and the fit then creeps up as two weights grow.
// Returns whether they have.
template <class T>
bool noteCancelling(const CpModel<T>& model, const std::vector<T>& x, const Options& options) {
    const detail::Totals totals = detail::compare<T>(x.data(), x.size(), 0, nullptr, {});
    const auto size = static_cast<double>(x.size());
    const double norm = std::sqrt(totals.squares * size / (size - totals.missing));
    const bool cancels = std::isnormal(totals.squares) && model.weights.front() > 2 * norm;
    if (cancels) {
        note(options,
             fmt::format(
                 "warning: at rank {}, a weight is {:.3g} times the tensor's norm, so components "
                 "cancel, and mean little apart; try a lower rank, more --starts or --non-negative",
                 model.weights.size(), model.weights.front() / norm));
    }
    return cancels;
}

struct Trial {
    std::size_t rank;
    double error;
    unsigned iterations;
    bool converged;
    double consistency = 0;
    bool cancels = false;
};

void tabulate(const std::vector<Trial>& trials, Found& found) {
    std::vector<std::vector<std::string>> cells{
        {"rank", "fit", "error", "gain", "iterations", "converged", "core consistency", "cancels"}};
    double errorBefore = 1;
    for (const Trial& trial : trials) {
        found.moreKeys["fits"].push_back({{"rank", trial.rank},
                                          {"fit", 1 - trial.error},
                                          {"error", trial.error},
                                          {"iterations", trial.iterations},
                                          {"converged", trial.converged},
                                          {"core_consistency", trial.consistency},
                                          {"cancels", trial.cancels}});
        cells.push_back({std::to_string(trial.rank), fmt::format("{:.6f}", 1 - trial.error),
                         fmt::format("{:.2e}", trial.error),
                         fmt::format("{:.2e}", errorBefore - trial.error),
                         std::to_string(trial.iterations), trial.converged ? "yes" : "no",
                         std::isnan(trial.consistency) ? "-"
                         : trial.consistency < 0       ? "< 0%"
                                                       : fmt::format("{:.1f}%", trial.consistency),
                         trial.cancels ? "yes" : "no"});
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
        arguments.flag("--non-negative", isNonNegative_, "Give no factor a negative entry");
        gaps_.declare(arguments);
    }

    Needs check(const Request& request) const override {
        if (starts_ && (*starts_ < 1 || *starts_ > 1'000'000)) {
            throw InputError("--starts is from 1 to 1e6");
        }
        if (ranksToTry(request).back() > detail::mostCpRank) {
            throw InputError(fmt::format("--rank is at most {}", detail::mostCpRank));
        }
        Needs needs = gaps_.check();
        needs.fileFlag = !init_.empty()   ? "--init"
                         : starts_        ? "--starts"
                         : isNonNegative_ ? "--non-negative"
                                          : needs.fileFlag;
        return needs;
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
        const std::size_t missing = gaps_.apply(x, shape, options);

        Decomposition<CpModel<T>> found;
        std::vector<Trial> trials;
        std::vector<CpModel<T>> models;
        request.timed([&] {
            trials.clear();
            models.clear();
            for (const std::size_t rank : ranks) {
                CpOptions wanted{.rank = rank,
                                 .starts = static_cast<unsigned>(starts_.value_or(1)),
                                 .startsFromSvd = init_ != "random",
                                 .seed = options.seed,
                                 .nonNegative = isNonNegative_};
                request.fill(wanted, fmt::format("rank {}, ", rank));
                found = cp(x, shape, wanted, options.device);
                trials.push_back({rank, found.error, found.iterations, found.converged});
                models.push_back(found.model);
                if (found.error <= request.tolerance.value_or(-1)) {
                    break;
                }
            }
            return found.device;
        });
        for (std::size_t i = 0; i < trials.size(); ++i) {
            trials[i].cancels = noteCancelling(models[i], x, options);
            trials[i].consistency = ranks.size() > 1 ? coreConsistency(x, shape, models[i]) : 0;
        }
        x = std::vector<T>();

        Found summary = request.summaryOf(found);
        reportGaps(missing, shape, summary);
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

    std::string init_;
    std::optional<std::size_t> starts_;
    bool isNonNegative_ = false;
    GapFlags gaps_;
};

} // namespace

Command cpCommand() {
    return tensorCommand<CpMethod>("cp", "The CP (PARAFAC) decomposition of a tensor");
}

} // namespace TensorKernels::Driver
