// The ladders of Tucker and of the tensor train.
#include "driver/tensor_problem.h"
#include "tt/rungs.h"
#include "tucker/rungs.h"

namespace TensorKernels::Driver {
namespace {

using namespace detail;
using namespace GpuLab::Harness;

// What a case asks for: one rank for all, which with a tolerance is no limit.
struct Request {
    std::size_t rank = SIZE_MAX;
    std::optional<double> tolerance{};
    Shape ranks{rank}; ///< Or for Tucker's library and peer, one for each mode.
};

// A rung that is not the library's call gets the same checks before it, and the same measuring.
template <class T, class Make>
auto measured(const Make& make) {
    return [make](std::span<const T> x, const Shape& shape, Place place) {
        const TensorCall call("the driver", targetOf(place));
        const Source<T> source(call, x.data(), shape, Gaps::Refused, place);
        Decomposition<decltype(make(source))> found{make(source)};
        found.error = errorOf(found.model, source);
        return found;
    };
}

// The peer does not measure its error, so that is done once the clock has stopped.
template <class T>
class MeasuredAfterwards final : public Peers::Plan {
public:
    MeasuredAfterwards(const Peers::GpuTensor<T>& x, Peers::OwnedPlan peer,
                       Decomposition<TuckerModel<T>>& result)
        : x_(x), peer_(std::move(peer)), result_(result) {}

    void run() override { peer_->run(); }

    void deliver() override {
        peer_->deliver();
        result_ = measured<T>([&](const Source<T>&) { return result_.model; })(
            {x_.values, productOf(x_.shape)}, x_.shape, {true});
    }

private:
    Peers::GpuTensor<T> x_;
    Peers::OwnedPlan peer_;
    Decomposition<TuckerModel<T>>& result_;
};

constexpr const char* gramPeerName = "Gram and eigenvectors";

template <class T>
ModelRung<T, TuckerModel<T>> gramPeer(const Request& request) {
    ModelRung<T, TuckerModel<T>> row(
        {.name = gramPeerName, .processor = Processor::Gpu, .headlineOnly = true}, nullptr);
    if (!request.tolerance) {
        row.plan = [=](const Peers::GpuTensor<T>& x, Decomposition<TuckerModel<T>>& result) {
            Shape ranks = request.ranks;
            ranks.resize(x.shape.size(), request.rank);
            Peers::OwnedPlan peer;
            GPULAB_ON_GPU(peer = Peers::gramTucker(x, ranks, result.model));
            return std::make_unique<MeasuredAfterwards<T>>(x, std::move(peer), result);
        };
    }
    return row;
}

// A submission is given doubles and a rank.
template <class T, class Model, class Submitted>
ModelRung<T, Model> submittedRow(const char* operation, Processor processor,
                                 [[maybe_unused]] const Request& request,
                                 [[maybe_unused]] Submitted submitted) {
    ModelRung<T, Model> row(
        submittedRung(operation, processor,
                      processor == Processor::Cpu ? largestForPlainLoops : SIZE_MAX),
        nullptr);
    if constexpr (std::same_as<T, double>) {
        if (!request.tolerance) {
            row.run = [=](std::span<const T> x, const Shape& shape, Place place) {
                return measured<T>([&](const Source<T>&) {
                    return submitted({x.data(), shape, processor}, request.rank);
                })(x, shape, place);
            };
        }
    }
    return row;
}

template <class T>
struct TuckerKind {
    using Model = TuckerModel<T>;

    static Model planted(const Shape& shape, std::size_t rank, std::uint64_t seed) {
        return randomTucker<T>(shape, rank, seed);
    }

    static std::vector<ModelRung<T, Model>> rungs(const Request& request) {
        const auto classic = measured<T>([=](const Source<T>& source) {
            return classicHosvd(source, Shape(source.shape().size(), request.rank),
                                request.tolerance);
        });
        const auto library = [=](unsigned sweeps) {
            return [=](std::span<const T> x, const Shape& shape, Place place) {
                return tuckerCall(x, shape, {request.ranks, request.tolerance, sweeps},
                                  targetOf(place));
            };
        };
        constexpr Processor gpu = Processor::Gpu;
        return {{{.name = "HOSVD by LAPACK", .stopsAfter = 256}, classic},
                {{"CPU library"}, library(0)},
                {{"CPU library with HOOI"}, library(5)},
                {{"HOSVD by gesvd", gpu}, classic},
                {{"library", gpu}, library(0)},
                {{"library with HOOI", gpu}, library(5)},
                gramPeer<T>(request),
                submittedRow<T, Model>("Tucker", Processor::Cpu, request, submittedTucker),
                submittedRow<T, Model>("Tucker", gpu, request, submittedTucker)};
    }
};

template <class T>
struct TrainKind {
    using Model = TrainModel<T>;

    static Model planted(const Shape& shape, std::size_t rank, std::uint64_t seed) {
        return randomTrain<T>(shape, rank, seed);
    }

    static std::vector<ModelRung<T, Model>> rungs(const Request& request) {
        const auto classic = measured<T>([=](const Source<T>& source) {
            return ttSvd(source,
                         {Shape(source.shape().size() - 1, request.rank), request.tolerance},
                         Route::VendorSvd);
        });
        const auto library = [=](std::span<const T> x, const Shape& shape, Place place) {
            return trainCall(x, shape, {{request.rank}, request.tolerance}, targetOf(place));
        };
        return {{{.name = "TT-SVD by LAPACK", .stopsAfter = 256}, classic},
                {{"CPU library"}, library},
                {{"TT-SVD by gesvd", Processor::Gpu}, classic},
                {{"library", Processor::Gpu}, library},
                submittedRow<T, Model>("Tt", Processor::Cpu, request, submittedTrain),
                submittedRow<T, Model>("Tt", Processor::Gpu, request, submittedTrain)};
    }
};

std::size_t compressedRankFor(std::size_t n) {
    return n > 256 ? 32 : std::clamp<std::size_t>(n / 6, 1, 16);
}

// HOSVD and TT-SVD are proved to come within sqrt(3) times the noise. Noise that is spread evenly
// hardly turns the leading vectors, so here they come within the noise itself.
template <template <class> class Kind, class T>
OwnedProblem plantedModel(const Shape& shape, std::size_t rank, std::uint64_t seed) {
    return std::make_unique<ModelProblem<T, typename Kind<T>::Model>>(
        withNoise(rebuild(Kind<T>::planted(shape, rank, seed)), plantedNoise, seed),
        1.05 * plantedNoise, Kind<T>::rungs({rank}));
}

template <template <class> class Kind, class T>
OwnedProblem plantedCube(std::size_t n, std::uint64_t seed) {
    return plantedModel<Kind, T>(cubeOf(n), compressedRankFor(n), seed);
}

std::size_t halfOf(std::size_t size) {
    return (size + 1) / 2;
}

template <class T>
OwnedProblem halvedAtLeast(const Shape& shape, std::size_t rank, std::uint64_t seed) {
    Shape ranks = shape;
    std::ranges::transform(shape, ranks.begin(),
                           [=](std::size_t size) { return std::min(rank, halfOf(size)); });
    return std::make_unique<ModelProblem<T, TuckerModel<T>>>(
        withNoise(rebuild(randomTuckerOf<T>(shape, ranks, seed)), plantedNoise, seed),
        1.05 * plantedNoise, TuckerKind<T>::rungs({.rank = rank, .ranks = ranks}));
}

// On noise the singular values hardly fall, which is the worst case for a method that iterates.
// At 512 the leading vectors keep 3.6 times as much of the norm's square as random ones.
OwnedProblem noiseCube(std::size_t n, std::uint64_t seed) {
    const std::size_t rank = compressedRankFor(n);
    const double keptByChance = std::pow(static_cast<double>(rank) / static_cast<double>(n), 3);
    return std::make_unique<ModelProblem<double, TuckerModel<double>>>(
        randomTensor<double>(cubeOf(n), seed, 0), std::sqrt(1 - 3.55 * keptByChance),
        TuckerKind<double>::rungs({rank}));
}

template <template <class> class Kind>
Case toTolerance(const Shape& shape, double tolerance) {
    return fixedCase(
        fmt::format("{} to {:.0e}", describeSizes(shape), tolerance), std::ranges::max(shape),
        [=](std::uint64_t) {
            return std::make_unique<ModelProblem<double, typename Kind<double>::Model>>(
                hilbertTensor<double>(shape), tolerance,
                Kind<double>::rungs({.tolerance = tolerance}));
        });
}

template <template <class> class Kind>
Ladder compressionLadder(const std::string& key, const std::string& title) {
    Ladder ladder = onCubes(ladderOf(key, title, Kind<double>::rungs({})));
    ladder.makeProblem = plantedCube<Kind, double>;
    ladder.cases = [](std::size_t n) {
        const std::string name = fmt::format("planted rank {}, ", compressedRankFor(n));
        return std::vector<Case>{{name + "float64", n},
                                 {name + "float32", n, plantedCube<Kind, float>, true},
                                 fixedCase("31 x 9 x 20", 31,
                                           [](std::uint64_t seed) {
                                               return plantedModel<Kind, double>({31, 9, 20}, 3,
                                                                                 seed);
                                           }),
                                 toTolerance<Kind>({200, 3, 1, 20}, 1e-4),
                                 toTolerance<Kind>({20, 25, 30}, 1e-12)};
    };
    return ladder;
}

} // namespace

Ladders tuckerLadders() {
    Ladder ladder = compressionLadder<TuckerKind>("tucker", "TUCKER TESTS");
    const std::vector<Peer> peers{{.rung = gramPeerName, .kind = Peer::Kind::DoesLess}};
    ladder.headlines = {{"tucker", 512, "library", peers},
                        {"tucker-noise", 512, "library", peers, noiseCube}};
    ladder.grid = withTensorCells({"tucker", "Tucker", "rank, or half of a mode", "library", peers},
                                  halvedAtLeast<float>, halvedAtLeast<double>,
                                  [](const Shape& shape, std::size_t rank) {
                                      return rank <= halfOf(std::ranges::max(shape));
                                  });
    return {ladder};
}

Ladders trainLadders() {
    return {compressionLadder<TrainKind>("tt", "TENSOR TRAIN TESTS")};
}

} // namespace TensorKernels::Driver
