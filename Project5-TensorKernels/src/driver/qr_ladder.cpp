#include "driver/factor_ladders.h"
#include "driver/kernel_problem.h"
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
    static const std::vector<FactorRung<QrJob<T>>> rungs{
        {{"LAPACK"}, lapackQr<T>},
        {{"CPU tall-skinny"}, tallQr<T>, suitsTallQr},
        {{"CPU library"}, libraryQr<T>},
        {{"cuSOLVER", gpu}, GPULAB_IF_CUDA(cusolverQr<T>)},
        {{"tall-skinny", gpu}, tallQr<T>, suitsTallQr},
        {{"batched", gpu}, GPULAB_IF_CUDA(batchedQr<T>), suitsOneBlock},
        {{"library", gpu}, libraryQr<T>},
        {submittedRung("Qr", Processor::Cpu), submittedQr<T>, suitsSubmission<T>},
        {submittedRung("Qr", Processor::Gpu), submittedQr<T>, suitsSubmission<T>}};
    return rungs;
}

template <class T>
class QrProblem final : public KernelProblem<T> {
public:
    QrProblem(const MatrixRecipe& recipe, std::uint64_t seed)
        : KernelProblem<T>(describeMatrices(recipe.shape),
                           {recipe.shape.count, recipe.shape.rows, recipe.shape.columns}),
          recipe_(recipe) {
        const auto [rows, columns, count] = recipe.shape;
        GpuLab::HostBuffer<T> a = makeMatrices<T>(recipe, seed);
        exponent_ = largestExponent(a.data(), a.size(), {});
        this->addInput(std::move(a));
        this->addOutput(count * rows * std::min(rows, columns));
        this->addOutput(count * columns * std::min(rows, columns));
    }

    bool suits(std::size_t rung) const override {
        return qrRungs<T>()[rung].suits == nullptr || qrRungs<T>()[rung].suits(recipe_);
    }

    void run(std::size_t rung, unsigned) override {
        qrRungs<T>()[rung].run(jobOn(qrRungs<T>()[rung].info.processor));
    }

    std::optional<double> answer() const override { return units_; }

private:
    QrJob<T> jobOn(Processor processor) {
        return {this->input(0, processor),
                this->output(0, processor),
                this->output(1, processor),
                recipe_.shape,
                exponent_,
                {processor == Processor::Gpu}};
    }

    // Householder's count for R, and then for Q.
    double flops() const override {
        const auto [rows, columns, count] = recipe_.shape;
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

    bool runsOnOurThreads() const override { return recipe_.shape.count > 1; }

    Verdict judge(Processor) override {
        const QrJob<T> job = jobOn(Processor::Cpu);
        const Residuals found = residualsOf(job);
        const double unit = roundingUnit<T>(job.shape);
        units_ = worseOf(found.reconstruction, found.orthogonality) / unit;
        return firstFailure({judgeResidual("|A - Q R| / |A|", found.reconstruction, unit),
                             judgeResidual("|Qt Q - I|", found.orthogonality, unit),
                             judgeTriangles(job)});
    }

    MatrixRecipe recipe_;
    int exponent_ = 0;
    double units_ = 0;
};

} // namespace

template <class T>
OwnedProblem qrProblem(const MatrixRecipe& recipe, std::uint64_t seed) {
    return std::make_unique<QrProblem<T>>(recipe, seed);
}

template OwnedProblem qrProblem<float>(const MatrixRecipe&, std::uint64_t);
template OwnedProblem qrProblem<double>(const MatrixRecipe&, std::uint64_t);

Ladders qrLadders() {
    Ladders ladders = factorLadders(
        {ladderOf("qr", "QR", qrRungs<double>()), 32, qrProblem<float>, qrProblem<double>});
    ladders[1].headlines = {{"qr-tall", 1 << 20, "library", "cuSOLVER", "cusolver"}};
    ladders[2].headlines = {{"qr-batched", 10'000, "library", "cuSOLVER", "cusolver-loop"}};
    return ladders;
}

} // namespace TensorKernels::Driver
