#include "cp/rungs.h"
#include "driver/tensor_problem.h"

namespace TensorKernels::Driver {
namespace {

using namespace detail;
using namespace GpuLab::Harness;

// The dimension tree shares a pass over the tensor between one sweep and the next.
constexpr unsigned sweepsTimed = 2;

constexpr const char* twoPassTree = "two-pass tree on cuBLAS";

std::size_t cpRankFor(std::size_t n) {
    return std::clamp<std::size_t>(n / 6, 1, 16);
}

// The product of the inner products of column p of one model and column q of the other, over all
// modes but one.
template <class T>
double overlapOf(const CpModel<T>& first, std::size_t p, const CpModel<double>& second,
                 std::size_t q, std::size_t leftOut) {
    double product = 1;
    for (std::size_t mode = 0; mode < first.factors.size(); ++mode) {
        if (mode == leftOut) {
            continue;
        }
        double sum = 0;
        for (std::size_t i = 0; i < first.factors[mode].shape[0]; ++i) {
            sum += first.factors[mode].values[i * first.weights.size() + p] *
                   second.factors[mode].values[i * second.weights.size() + q];
        }
        product *= sum;
    }
    return product;
}

// The right answer, from the planted factors and not from the tensor: A H = M, by elimination.
template <class T>
void updateFromPlanted(const CpModel<T>& planted, CpModel<double>& model, std::size_t mode) {
    const std::size_t rank = model.weights.size();
    const std::size_t size = model.factors[mode].shape[0];
    std::vector<std::vector<double>> rows(rank, std::vector<double>(rank + size));
    const auto forEachRow = [groups = Chunks{rank, 16}](const auto& work) {
        parallelFor(groups.count(), [&](std::size_t group, std::size_t) {
            for (std::size_t q = groups.begin(group); q < groups.end(group); ++q) {
                work(q);
            }
        });
    };
    forEachRow([&](std::size_t q) {
        for (std::size_t p = 0; p < rank; ++p) {
            rows[q][p] = overlapOf(model, p, model, q, mode);
        }
        for (std::size_t p = 0; p < planted.weights.size(); ++p) {
            const double weight = planted.weights[p] * overlapOf(planted, p, model, q, mode);
            for (std::size_t i = 0; i < size; ++i) {
                rows[q][rank + i] +=
                    weight * planted.factors[mode].values[i * planted.weights.size() + p];
            }
        }
    });
    for (std::size_t p = 0; p < rank; ++p) {
        const std::vector<double> pivots = rows[p];
        forEachRow([&](std::size_t q) {
            const double factor = q == p ? 0 : rows[q][p] / pivots[p];
            std::ranges::transform(rows[q], pivots, rows[q].begin(),
                                   [=](double own, double pivot) { return own - factor * pivot; });
        });
    }
    for (std::size_t i = 0; i < size * rank; ++i) {
        const std::vector<double>& row = rows[i % rank];
        model.factors[mode].values[i] = row[rank + i / rank] / row[i % rank];
    }
}

template <class T>
struct SweepRung {
    RungInfo info;
    void (Sweeper<T>::*sweep)();
};

template <class T>
std::vector<SweepRung<T>> sweepRungs() {
    return {{{"CPU Khatri-Rao"}, &Sweeper<T>::sweepByKhatriRao},
            {{"CPU dimension tree"}, &Sweeper<T>::sweepByDimensionTree},
            {{"Khatri-Rao", Processor::Gpu}, &Sweeper<T>::sweepByKhatriRao},
            {{"dimension tree", Processor::Gpu}, &Sweeper<T>::sweepByDimensionTree},
            {{.name = twoPassTree, .processor = Processor::Gpu, .headlineOnly = true}, nullptr},
            {submittedRung("Cp", Processor::Cpu, largestForPlainLoops), nullptr},
            {submittedRung("Cp", Processor::Gpu), nullptr}};
}

// Sweeps from a random start, on a tensor of twice the rank, so that they are far from converging.
template <class T>
class SweepProblem final : public TensorProblem<T> {
public:
    SweepProblem(const CpModel<T>& planted, std::size_t rank, std::uint64_t seed)
        : TensorProblem<T>(rebuild(planted)),
          start_(randomCp<T>(this->shape(), rank, seed + 1).factors),
          right_(randomCp<double>(this->shape(), rank, seed + 1)) {
        std::ranges::fill(right_.weights, 1);
        const std::size_t modes = start_.size();
        for (std::size_t turn = 0; turn < sweepsTimed * modes; ++turn) {
            updateFromPlanted(planted, right_, (firstModeOf(this->shape()) + turn) % modes);
        }
    }

    // A submission is given doubles in three modes. It and the peer start with the first.
    bool suits(std::size_t rung) const override {
        const RungInfo& info = rungs_[rung].info;
        const bool isPlain =
            info.isSubmitted() ? std::same_as<T, double> && start_.size() == 3 : start_.size() <= 4;
        return info.isOrdinary() || (isPlain && firstModeOf(this->shape()) == 0);
    }

    // The sweeper keeps its memory from run to run.
    std::optional<double> plan(std::size_t rung) override {
        const Processor processor = rungs_[rung].info.processor;
        const T* const x = this->input(0, processor);
        sweeper_.reset();
        peer_.reset();
        factors_ = std::make_unique<Factors<T>>(start_, Place{processor == Processor::Gpu});
        sweeper_ = std::make_unique<Sweeper<T>>(x, *factors_);
        if (rungs_[rung].info.headlineOnly) {
            GPULAB_ON_GPU(
                peer_ = Peers::twoPassCp<T>({x, this->shape()}, start_, sweepsTimed, ofPeer_));
        }
        return std::nullopt;
    }

    void prepare(Processor processor) override {
        TensorProblem<T>::prepare(processor);
        factors_->restart(start_);
        sweeper_->forget();
        submitted_.reset();
        if (peer_) {
            peer_->load();
        }
    }

    void run(std::size_t rung, unsigned) override {
        if (peer_) {
            peer_->run();
            return;
        }
        if constexpr (std::same_as<T, double>) {
            if (const RungInfo& info = rungs_[rung].info; info.isSubmitted()) {
                submitted_ =
                    submittedCp({this->input(0, info.processor), this->shape(), info.processor},
                                start_, sweepsTimed);
                return;
            }
        }
        for (unsigned sweep = 0; sweep < sweepsTimed; ++sweep) {
            std::invoke(rungs_[rung].sweep, *sweeper_);
        }
    }

private:
    Verdict judge(Processor) override {
        if (peer_) {
            peer_->deliver();
        }
        const CpModel<T> model = peer_ ? ofPeer_ : submitted_ ? *submitted_ : factors_->model();
        const Shape& shape = this->shape();
        const auto sizeOf = [&](double share) {
            return sampledSize(productOf(shape), [&](std::size_t i) {
                const Shape index = indexOf(i, shape);
                return entryOf(right_, index) - share * entryOf(model, index);
            });
        };
        const double error = sizeOf(1) / sizeOf(0);
        // The ridge moves a step by its size times the condition number of H.
        const double bound = 300 * ridgeOf<T>;
        if (!(error <= bound)) {
            return Verdict::wrong(
                fmt::format("the model is {:.3g} of its norm from the right one, and may be {:.3g}",
                            error, bound));
        }
        const std::string flaw = peer_ || submitted_ ? "" : flawOf(model, shape);
        return flaw.empty() ? Verdict{} : Verdict::wrong(flaw);
    }

    std::vector<SweepRung<T>> rungs_ = sweepRungs<T>();
    std::vector<Tensor<T>> start_;
    CpModel<double> right_;
    std::unique_ptr<Factors<T>> factors_;
    std::unique_ptr<Sweeper<T>> sweeper_;
    std::optional<CpModel<T>> submitted_; // Its columns may have any length, and so may the next's.
    CpModel<T> ofPeer_;
    Peers::OwnedPlan peer_;
};

template <class T>
OwnedProblem sweepsOnCube(std::size_t n, std::uint64_t seed) {
    return sweepProblem<T>(cubeOf(n), cpRankFor(n), seed);
}

Ladder sweepLadder() {
    Ladder ladder = ladderOf("cp_sweeps", "TWO CP SWEEPS TESTS", sweepRungs<double>());
    ladder.makeProblem = sweepsOnCube<double>;
    ladder.cases = [](std::size_t n) {
        return std::vector<Case>{
            {fmt::format("rank {}, float64", cpRankFor(n)), n},
            {fmt::format("rank {}, float32", cpRankFor(n)), n, sweepsOnCube<float>, true},
            fixedCase(
                "31 x 9 x 20", 31,
                [](std::uint64_t seed) { return sweepProblem<double>({31, 9, 20}, 3, seed); }),
            fixedCase("50 x 3 x 1 x 3 x 70", 70, [](std::uint64_t seed) {
                return sweepProblem<double>({50, 3, 1, 3, 70}, 5, seed);
            })};
    };
    const std::vector<Peer> peers{{twoPassTree}};
    const auto headline = [&](const char* key, TensorMaker make, std::size_t rank) {
        return Headline{
            key,
            512,
            "dimension tree",
            peers,
            [=](std::size_t n, std::uint64_t seed) { return make(cubeOf(n), rank, seed); },
            sweepsTimed};
    };
    ladder.headlines = {headline("cp-sweep", sweepProblem<double>, 16),
                        headline("cp-rank-256", sweepProblem<double>, 256),
                        headline("cp-float", sweepProblem<float>, 16)};
    ladder.grid = withTensorCells({"cp", "CP sweep", "rank", "dimension tree", peers, sweepsTimed},
                                  sweepProblem<float>, sweepProblem<double>,
                                  [](const Shape&, std::size_t) { return true; });
    return ladder;
}

template <class T>
std::vector<ModelRung<T, CpModel<T>>> cpRungs(const CpOptions& options) {
    const auto library = [options](std::span<const T> x, const Shape& shape, Place place) {
        return cpCall(x, shape, options, targetOf(place));
    };
    return {{{"CPU library"}, library}, {{"library", Processor::Gpu}, library}};
}

// The planted model is one that the fit could have found, so the noise bounds the error.
template <class T>
OwnedProblem plantedCp(std::size_t n, std::uint64_t seed) {
    const std::size_t rank = cpRankFor(n);
    return std::make_unique<ModelProblem<T, CpModel<T>>>(
        withNoise(rebuild(randomCp<T>(cubeOf(n), rank, seed)), plantedNoise, seed),
        1.01 * plantedNoise, cpRungs<T>({rank}));
}

OwnedProblem cpWithGaps(std::uint64_t seed) {
    const Tensor whole =
        withNoise(rebuild(randomCp<double>({20, 25, 30}, 3, seed)), plantedNoise, seed);
    return std::make_unique<ModelProblem<double, CpModel<double>>>(
        withGaps(whole, 0.3, seed), whole, 1.05 * plantedNoise, cpRungs<double>({3}));
}

// The whole call, over its sweeps, on a tensor of twice the rank. Any half of the planted
// components leaves an error below 0.85.
OwnedProblem sweepsWithGaps(std::size_t n, std::uint64_t seed) {
    const std::size_t rank = cpRankFor(n);
    auto rungs =
        cpRungs<double>({.rank = rank, .iterations = 30, .stop = 0, .startsFromSvd = false});
    for (auto& rung : rungs) {
        rung.isTimedByIteration = true;
    }
    Tensor whole = rebuild(randomCp<double>(cubeOf(n), 2 * rank, seed));
    const Tensor given = withGaps(whole, 0.3, seed);
    return std::make_unique<ModelProblem<double, CpModel<double>>>(given, std::move(whole), 0.85,
                                                                   rungs);
}

Ladder cpLadder() {
    Ladder ladder = ladderOf("cp", "CP TESTS", cpRungs<double>({1}));
    ladder.makeProblem = plantedCp<double>;
    ladder.cases = [](std::size_t n) {
        const std::string name = fmt::format("planted rank {}, ", cpRankFor(n));
        return std::vector<Case>{{name + "float64", n},
                                 {name + "float32", n, plantedCp<float>, true},
                                 fixedCase("30% missing", 30, cpWithGaps)};
    };
    ladder.headlines = {{"cp-missing", 512, "library", {}, sweepsWithGaps}};
    return ladder;
}

} // namespace

template <class T>
OwnedProblem sweepProblem(const Shape& shape, std::size_t rank, std::uint64_t seed) {
    return std::make_unique<SweepProblem<T>>(randomCp<T>(shape, 2 * rank, seed), rank, seed);
}

template OwnedProblem sweepProblem<float>(const Shape&, std::size_t, std::uint64_t);
template OwnedProblem sweepProblem<double>(const Shape&, std::size_t, std::uint64_t);

Ladders cpLadders() {
    return {onCubes(sweepLadder()), onCubes(cpLadder())};
}

} // namespace TensorKernels::Driver
