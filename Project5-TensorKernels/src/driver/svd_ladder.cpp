#include "driver/factor_problem.h"
#include "driver/residuals.h"

namespace TensorKernels::Driver {
namespace {

using namespace detail;
using namespace GpuLab::Harness;

template <class T>
void librarySvd(const SvdJob<T>& job, std::optional<Truncation> truncation) {
    const auto [rows, columns, count] = job.shape;
    svdCall<T>({job.a, count * rows * columns}, job.shape, truncation,
               {job.u, count * rows * job.k}, {job.s, count * job.k},
               {job.vt, count * job.k * columns}, targetOf(job.place));
}

bool isOneOblong(const MatrixRecipe& recipe) {
    return recipe.shape.count == 1 && recipe.shape.rows != recipe.shape.columns;
}

bool isOneMatrix(const MatrixRecipe& recipe) {
    return recipe.shape.count == 1;
}

// gesvdj and gesvdp do not promise a basis for singular values that are lost in rounding. Nor do
// they always meet the verdict's bound on other matrices: at 512 x 512 gesvdj's factors are too far
// from orthogonal, and in floats so is gesvdp's product from A.
bool isWellConditioned(const MatrixRecipe& recipe) {
    const std::vector<double> values = singularValuesOf(recipe);
    return values.back() > 1e-5 * values.front();
}

bool suitsGesvdj(const MatrixRecipe& recipe) {
    return std::min(recipe.shape.rows, recipe.shape.columns) <= 128 && isWellConditioned(recipe);
}

template <class T>
bool suitsGesvdp(const MatrixRecipe& recipe) {
    return std::same_as<T, double> && isOneMatrix(recipe) && isWellConditioned(recipe);
}

bool suitsJacobi(const MatrixRecipe& recipe) {
    return std::min(recipe.shape.rows, recipe.shape.columns) <= mostJacobiSide;
}

template <class T>
void submittedSvd([[maybe_unused]] const SvdJob<T>& job) {
    if constexpr (std::same_as<T, double>) {
        callSubmitted<decltype(Submission::cpuSvd)>(static_cast<int>(job.shape.rows),
                                                    static_cast<int>(job.shape.columns), job.u,
                                                    job.s, job.vt, job.a);
    }
}

template <class T>
const std::vector<FactorRung<SvdJob<T>>>& svdRungs() {
    constexpr Processor gpu = Processor::Gpu;
    const auto library = [](const SvdJob<T>& job) { librarySvd(job, std::nullopt); };
    const auto jacobi = [](const SvdJob<T>& job) {
        GPULAB_ON_GPU(jacobiSvd(job, mostJacobiSweeps));
    };
    const auto byThreads = [](const SvdJob<T>& job) {
        GPULAB_ON_GPU(threadSvd(job, mostJacobiSweeps));
    };
    static const std::vector<FactorRung<SvdJob<T>>> own{
        {{"LAPACK"}, lapackSvd<T>},
        {{"CPU QR first"}, qrFirstSvd<T>, isOneOblong},
        {{"CPU Gram first"}, gramFirstSvd<T>, isOneMatrix},
        {{"CPU library"}, library},
        {{"cuSOLVER gesvd", gpu}, GPULAB_IF_CUDA(gesvd<T>), isOneMatrix},
        {{"cuSOLVER gesvdj", gpu}, GPULAB_IF_CUDA(gesvdj<T>), suitsGesvdj},
        {{"cuSOLVER gesvdp", gpu}, GPULAB_IF_CUDA(gesvdp<T>), suitsGesvdp<T>},
        {{"QR first", gpu}, qrFirstSvd<T>, isOneOblong},
        {{"Gram first", gpu}, gramFirstSvd<T>, isOneMatrix},
        {{"batched Jacobi", gpu}, jacobi, suitsJacobi},
        {{"thread per matrix", gpu}, byThreads, suitsOneThread},
        {{"library", gpu}, library},
        {submittedRung("Svd", Processor::Cpu), submittedSvd<T>, suitsSubmission<T>},
        {submittedRung("Svd", Processor::Gpu), submittedSvd<T>, suitsSubmission<T>}};
    static const auto rungs = withPeers(own, svdPeers<T>());
    return rungs;
}

// What a truncated SVD is compared with: the whole one, cut to its leading part.
template <class T, void (*Solve)(const SvdJob<T>&)>
void cutFromWhole(const SvdJob<T>& job) {
    const auto [rows, columns, count] = job.shape;
    const std::size_t k = std::min(rows, columns);
    Workspace<T> u(rows * k, job.place);
    Workspace<T> s(k, job.place);
    Workspace<T> vt(k * columns, job.place);
    Solve({job.a, u.data(), s.data(), vt.data(), job.shape, job.exponent, job.place});
    copyMatrix<T>({.from = u.data(), .rows = rows, .columns = job.k, .to = job.u, .pitch = k},
                  job.place);
    scaleValues<T>(s.data(), job.k, job.s, 1, job.place);
    scaleValues<T>(vt.data(), job.k * columns, job.vt, 1, job.place);
}

template <class T>
const std::vector<FactorRung<SvdJob<T>>>& truncatedRungs() {
    const auto randomised = [](const SvdJob<T>& job) { librarySvd(job, Truncation{job.k}); };
    static const std::vector<FactorRung<SvdJob<T>>> rungs{
        {{"whole by LAPACK"}, cutFromWhole<T, lapackSvd<T>>},
        {{"CPU randomised"}, randomised},
        {{"whole by the library", Processor::Gpu}, cutFromWhole<T, bestSvd<T>>},
        {{"randomised", Processor::Gpu}, randomised}};
    return rungs;
}

template <class T>
class SvdProblem final : public FactorProblem<T, SvdJob<T>> {
public:
    SvdProblem(const MatrixRecipe& recipe, std::uint64_t seed, bool isTruncated)
        : FactorProblem<T, SvdJob<T>>(recipe, seed,
                                      isTruncated ? truncatedRungs<T>() : svdRungs<T>()),
          known_(singularValuesOf(recipe)), isTruncated_(isTruncated) {
        const auto [rows, columns, count] = recipe.shape;
        known_.resize(isTruncated ? recipe.leading : known_.size());
        for (const std::size_t size : {rows, std::size_t{1}, columns}) {
            this->addOutput(count * size * known_.size());
        }
    }

private:
    SvdJob<T> jobOn(Processor processor, const T* a, MatrixShape shape) override {
        return {a,
                this->output(0, processor),
                this->output(1, processor),
                this->output(2, processor),
                shape,
                this->exponent(),
                {processor == Processor::Gpu},
                known_.size()};
    }

    // Golub and Van Loan's count for the R-SVD, or ten products with the vectors that are kept.
    double flops() const override {
        const auto [rows, columns, count] = this->shape();
        const auto k = static_cast<double>(known_.size());
        const auto entries = static_cast<double>(rows * columns);
        return (isTruncated_ ? 20 * entries * k : 6 * entries * k + 20 * k * k * k) *
               static_cast<double>(count);
    }

    Verdict judgeFactors(const SvdJob<T>& job, const FactorRung<SvdJob<T>>&) override {
        double ofValues = 0;
        for (std::size_t i = 0; i < job.shape.count * job.k; ++i) {
            const std::size_t j = i % job.k;
            if (!(job.s[i] >= 0) || (j > 0 && job.s[i] > job.s[i - 1])) {
                return Verdict::wrong(
                    fmt::format("s[{}] = {}, and the values must fall towards 0", j, job.s[i]));
            }
            ofValues = job.s[i] == known_[j]
                           ? ofValues
                           : std::max(ofValues, std::abs(job.s[i] - known_[j]) / known_[0]);
        }
        const Residuals found = residualsOf(job, isTruncated_);
        return this->judgeResiduals({{"a singular value's error, over the largest,", ofValues},
                                     {"|A - U S Vt| / |A|", found.reconstruction},
                                     {"|Ut U - I| or |Vt V - I|", found.orthogonality}});
    }

    std::vector<double> known_;
    bool isTruncated_;
};

// Some leading values, well above a floor of noise.
template <class T>
OwnedProblem noisyLowRank(std::size_t n, std::uint64_t seed) {
    return svdProblem<T>(
        {.shape = {n, n}, .condition = 10, .leading = std::min<std::size_t>(n, 16), .rest = 1e-3},
        seed, true);
}

Ladder truncatedLadder() {
    Ladder ladder = ladderOf("svd_truncated", "TRUNCATED SVD TESTS", truncatedRungs<double>());
    ladder.makeProblem = noisyLowRank<double>;
    ladder.cases = [](std::size_t n) {
        return std::vector<Case>{{"rank 16, float64", n},
                                 {"rank 16, float32", n, noisyLowRank<float>, true}};
    };
    ladder.driverSize = factorDriverSize;
    ladder.emulatedSize = factorEmulatedSize;
    ladder.benchSizes = powersOfTwo(8, 10, 2);
    ladder.unit = "rows and columns";
    return ladder;
}

} // namespace

template <class T>
OwnedProblem svdProblem(const MatrixRecipe& recipe, std::uint64_t seed, bool isTruncated) {
    return std::make_unique<SvdProblem<T>>(recipe, seed, isTruncated);
}

template OwnedProblem svdProblem<float>(const MatrixRecipe&, std::uint64_t, bool);
template OwnedProblem svdProblem<double>(const MatrixRecipe&, std::uint64_t, bool);

Ladders svdLadders() {
    const Factorisation svd{ladderOf("svd", "SVD", svdRungs<double>()), 64,
                            [](const MatrixRecipe& recipe, std::uint64_t seed) {
                                return svdProblem<float>(recipe, seed);
                            },
                            [](const MatrixRecipe& recipe, std::uint64_t seed) {
                                return svdProblem<double>(recipe, seed);
                            },
                            namesOf(svdPeers<double>())};
    Ladders ladders = factorLadders(svd);
    ladders[0].headlines = {headlineOf(svd, "svd-square", {4096, 4096})};
    ladders[1].headlines = {headlineOf(svd, "svd-tall", {1 << 20, 64})};
    ladders[2].headlines = {headlineOf(svd, "svd-batched", {64, 64, 1000}),
                            headlineOf(svd, "svd-batched-128", {128, 128, 256}),
                            headlineOf(svd, "svd-batched-256", {256, 256, 64}),
                            headlineOf(svd, "svd-batched-tall", {1024, 16, 1000}),
                            headlineOf(svd, "svd-tiny", {3, 3, 1'000'000}, Precision::Float32)};
    std::ranges::find(ladders[2].rungs, "cuSOLVER gesvdj", &RungInfo::name)->stopsAfter = 100;
    ladders.push_back(truncatedLadder());
    return ladders;
}

} // namespace TensorKernels::Driver
