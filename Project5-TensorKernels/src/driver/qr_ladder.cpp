#include "driver/factor_problem.h"
#include "driver/residuals.h"

namespace TensorKernels::Driver {
namespace {

using namespace detail;
using namespace GpuLab::Harness;

template <class T>
void libraryQr(const QrJob<T>& job) {
    const auto [rows, columns, count] = job.shape;
    qrCall<T>({job.a, count * rows * columns}, job.shape, {job.q, count * rows * job.k()},
              {job.r, count * job.k() * columns}, targetOf(job.place));
}

bool suitsTallQr(const MatrixRecipe& recipe) {
    const auto [rows, columns, count] = recipe.shape;
    return count == 1 && rows > columns && columns <= mostTallColumns;
}

// These fit on every GPU.
bool suitsRegisters(const MatrixRecipe& recipe) {
    return recipe.shape.rows <= 64 && recipe.shape.columns <= 64;
}

template <class T>
void submittedQr([[maybe_unused]] const QrJob<T>& job) {
    if constexpr (std::same_as<T, double>) {
        callSubmitted<decltype(Submission::cpuQr)>(static_cast<int>(job.shape.rows),
                                                   static_cast<int>(job.shape.columns), job.q,
                                                   job.r, job.a);
    }
}

template <class T>
const std::vector<FactorRung<QrJob<T>>>& qrRungs() {
    constexpr Processor gpu = Processor::Gpu;
    static const std::vector<FactorRung<QrJob<T>>> own{
        {{"LAPACK"}, lapackQr<T>},
        {{"CPU tall-skinny"}, tallQr<T>, suitsTallQr},
        {{"CPU library"}, libraryQr<T>},
        {{"cuSOLVER", gpu}, GPULAB_IF_CUDA(cusolverQr<T>)},
        {{"tall-skinny", gpu}, tallQr<T>, suitsTallQr},
        {{"batched", gpu}, GPULAB_IF_CUDA(batchedQr<T>), suitsOneBlock},
        {{"in registers", gpu}, GPULAB_IF_CUDA(registerQr<T>), suitsRegisters},
        {{"thread per matrix", gpu}, GPULAB_IF_CUDA(threadQr<T>), suitsOneThread},
        {{"library", gpu}, libraryQr<T>},
        {submittedRung("Qr", Processor::Cpu), submittedQr<T>, suitsSubmission<T>},
        {submittedRung("Qr", Processor::Gpu), submittedQr<T>, suitsSubmission<T>}};
    static const auto rungs = withPeers(own, qrPeers<T>());
    return rungs;
}

template <class T>
class QrProblem final : public FactorProblem<T, QrJob<T>> {
public:
    QrProblem(const MatrixRecipe& recipe, std::uint64_t seed)
        : FactorProblem<T, QrJob<T>>(recipe, seed, qrRungs<T>()) {
        const auto [rows, columns, count] = recipe.shape;
        this->addOutput(count * rows * std::min(rows, columns));
        this->addOutput(count * columns * std::min(rows, columns));
    }

private:
    QrJob<T> jobOn(Processor processor, const T* a, MatrixShape shape) override {
        return {a,     this->output(0, processor), this->output(1, processor),
                shape, this->exponent(),           {processor == Processor::Gpu}};
    }

    // Householder's count for R, and then for Q.
    double flops() const override {
        const auto [rows, columns, count] = this->shape();
        const auto k = static_cast<double>(std::min(rows, columns));
        return 2 * k * k * (static_cast<double>(std::max(rows, columns) + rows) - 2 * k / 3) *
               static_cast<double>(count);
    }

    static Verdict judgeTriangles(const QrJob<T>& job) {
        const std::size_t columns = job.shape.columns;
        for (std::size_t line = 0; line < job.shape.count * job.k(); ++line) {
            const std::size_t i = line % job.k();
            const T* const row = job.r + line * columns;
            if (!(row[i] >= 0) || std::any_of(row, row + i, [](T entry) { return entry != 0; })) {
                return Verdict::wrong(fmt::format("row {} of R does not start with zeros and a "
                                                  "diagonal entry that is not negative",
                                                  i));
            }
        }
        return {};
    }

    // A planned peer delivers just the triangle of R, and promises no signs.
    Verdict judgeFactors(const QrJob<T>& job, const FactorRung<QrJob<T>>& rung) override {
        if (rung.kind == Peer::Kind::DoesLess) {
            return this->judgeResiduals({{"|At A - Rt R| / |At A|", residualOfTriangle(job)}});
        }
        const Residuals found = residualsOf(job);
        return firstFailure({this->judgeResiduals({{"|A - Q R| / |A|", found.reconstruction},
                                                   {"|Qt Q - I|", found.orthogonality}}),
                             rung.plan != nullptr ? Verdict{} : judgeTriangles(job)});
    }
};

} // namespace

template <class T>
OwnedProblem qrProblem(const MatrixRecipe& recipe, std::uint64_t seed) {
    return std::make_unique<QrProblem<T>>(recipe, seed);
}

template OwnedProblem qrProblem<float>(const MatrixRecipe&, std::uint64_t);
template OwnedProblem qrProblem<double>(const MatrixRecipe&, std::uint64_t);

Ladders qrLadders() {
    const Factorisation qr{ladderOf("qr", "QR", qrRungs<double>()), 32, qrProblem<float>,
                           qrProblem<double>, namesOf(qrPeers<double>())};
    Ladders ladders = factorLadders(qr);
    ladders[1].headlines = {headlineOf(qr, "qr-tall", {1 << 20, 64}),
                            headlineOf(qr, "qr-tall-512", {1 << 16, 512})};
    ladders[2].headlines = {headlineOf(qr, "qr-batched", {32, 32, 10'000}),
                            headlineOf(qr, "qr-tiny", {4, 4, 1'000'000}, Precision::Float32),
                            headlineOf(qr, "qr-batched-tall", {1024, 16, 1000})};
    return ladders;
}

} // namespace TensorKernels::Driver
