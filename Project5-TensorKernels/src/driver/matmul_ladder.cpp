#include "driver/kernel_problem.h"
#include "driver/ladders.h"
#include "driver/probes.h"
#include "driver/residuals.h"

namespace TensorKernels::Driver {
namespace {

using namespace detail;
using namespace GpuLab::Harness;

constexpr const char* tensorCoresName = "tensor cores";
constexpr const char* tf32Name = "cuBLAS with TF32";

template <class T>
void libraryMatmul(const MatmulJob<T>& job) {
    const ProductShape shape = job.shape;
    matmulCall<T>({job.a, shape.m * shape.k}, {job.b, shape.k * shape.n}, shape,
                  {job.c, shape.m * shape.n}, targetOf(job.place));
}

template <class T>
void doubleTensorMatmul([[maybe_unused]] const MatmulJob<T>& job) {
    if constexpr (std::same_as<T, double>) {
        GPULAB_ON_GPU(tensorCoresMatmul(job));
    }
}

template <class T>
void tf32Matmul([[maybe_unused]] const MatmulJob<T>& job) {
    if constexpr (std::same_as<T, float>) {
        GPULAB_ON_GPU(cublasTf32Matmul(job));
    }
}

template <class T>
void submittedMatmul([[maybe_unused]] const MatmulJob<T>& job) {
    if constexpr (std::same_as<T, float>) {
        callSubmitted<decltype(Submission::cpuMatmul)>(
            static_cast<int>(job.shape.m), static_cast<int>(job.shape.n),
            static_cast<int>(job.shape.k), job.c, job.a, job.b);
    }
}

template <class T>
const std::vector<Rung<MatmulJob<T>>>& matmulRungs() {
    constexpr Processor gpu = Processor::Gpu;
    static const std::vector<Rung<MatmulJob<T>>> rungs{
        {{"OpenBLAS"}, openBlasMatmul<T>},
        {{.name = "CPU loops", .stopsAfter = 1024}, loopsMatmul<T>},
        {{"CPU library"}, libraryMatmul<T>},
        {{"naive", gpu}, GPULAB_IF_CUDA(naiveMatmul<T>)},
        {{"shared tiles", gpu}, GPULAB_IF_CUDA(sharedTilesMatmul<T>)},
        {{"register tiles", gpu}, GPULAB_IF_CUDA(registerTilesMatmul<T>)},
        {{tensorCoresName, gpu}, doubleTensorMatmul<T>},
        {{"cuBLAS", gpu}, GPULAB_IF_CUDA(cublasMatmul<T>)},
        {{tf32Name, gpu}, tf32Matmul<T>},
        {{"library", gpu}, libraryMatmul<T>},
        {submittedRung("Matmul", Processor::Cpu, 1024), submittedMatmul<T>},
        {submittedRung("Matmul", Processor::Gpu), submittedMatmul<T>}};
    return rungs;
}

template <class T>
class MatmulProblem final : public KernelProblem<T> {
public:
    MatmulProblem(ProductShape shape, std::uint64_t seed)
        : KernelProblem<T>(describeSizes({shape.m, shape.k}) + " times " +
                               describeSizes({shape.k, shape.n}),
                           {std::max({productOf({shape.m, shape.k}), productOf({shape.k, shape.n}),
                                      productOf({shape.m, shape.n})})}),
          shape_(shape), probes_(randomProbes(shape.n)) {
        this->addInput(randomValues<T>(shape.m * shape.k, seed));
        this->addInput(randomValues<T>(shape.k * shape.n, ~seed));
        this->addOutput(shape.m * shape.n);

        const MatmulJob<T> job = jobOn(Processor::Cpu);
        const MatrixView<T> a{job.a, shape.m * shape.k / job.pitchOfA(), job.pitchOfA(),
                              shape.transposeA};
        const MatrixView<T> b{job.b, shape.k * shape.n / job.pitchOfB(), job.pitchOfB(),
                              shape.transposeB};
        const Probes ofB = b * probes_;
        expected_ = a * ofB;
        normOfB_ = lengthOf(ofB);
    }

    bool suits(std::size_t rung) const override {
        const RungInfo& info = matmulRungs<T>()[rung].info;
        return info.isSubmitted()
                   ? std::same_as<T, float> && !shape_.transposeA && !shape_.transposeB
                   : info.name != (std::same_as<T, float> ? tensorCoresName : tf32Name);
    }

    void run(std::size_t rung, unsigned) override {
        const Rung<MatmulJob<T>>& row = matmulRungs<T>()[rung];
        roundsInputs_ = row.info.name == tf32Name;
        row.run(jobOn(row.info.processor));
    }

    std::optional<double> answer() const override { return error_; }

private:
    MatmulJob<T> jobOn(Processor processor) {
        return {this->input(0, processor),
                this->input(1, processor),
                this->output(0, processor),
                shape_,
                {processor == Processor::Gpu}};
    }

    double flops() const override {
        return 2.0 * static_cast<double>(shape_.m * shape_.n) * static_cast<double>(shape_.k);
    }

    // Summing terms of random sign leaves an error near epsilon / 6 times the lengths of the row
    // and the column. No row of A is longer than the root of k. The probes' own rounding counts
    // too.
    Verdict judge(Processor) override {
        const Probes found =
            MatrixView<T>{this->output(0, Processor::Cpu), shape_.m, shape_.n} * probes_;
        error_ = distanceBetween(found, expected_) / lengthOf(expected_) / epsilonOf<T>;
        const double ofSums =
            2 * epsilonOf<T> * std::sqrt(shape_.k) + epsilonOf<double> * (2 + std::sqrt(shape_.n));
        const double allowed = (ofSums + (roundsInputs_ ? 0x1p-9 : 0)) * normOfB_;
        for (std::size_t i = 0; i < shape_.m; ++i) {
            if (const double error = distanceBetween(found[i], expected_[i]); !(error <= allowed)) {
                return Verdict::wrong(
                    fmt::format("row {} of C is off by {:.3g}, and rounding explains {:.3g}", i,
                                error, allowed));
            }
        }
        return {};
    }

    ProductShape shape_;
    Probes probes_;
    Probes expected_;
    double normOfB_ = 0;
    bool roundsInputs_ = false;
    double error_ = 0;
};

template <class T>
OwnedProblem squareProduct(std::size_t n, std::uint64_t seed) {
    return matmulProblem<T>({n, n, n}, seed);
}

template <class T>
Case productCase(const char* name, ProductShape shape) {
    return fixedCase(name, shape.m,
                     [shape](std::uint64_t seed) { return matmulProblem<T>(shape, seed); });
}

} // namespace

template <class T>
OwnedProblem matmulProblem(ProductShape shape, std::uint64_t seed) {
    return std::make_unique<MatmulProblem<T>>(shape, seed);
}

template OwnedProblem matmulProblem<float>(ProductShape, std::uint64_t);
template OwnedProblem matmulProblem<double>(ProductShape, std::uint64_t);

Ladders matmulLadders() {
    Ladder ladder = ladderOf("matmul", "MATRIX PRODUCT TESTS", matmulRungs<float>());
    ladder.makeProblem = squareProduct<float>;
    ladder.cases = [](std::size_t n) {
        return std::vector<Case>{
            {"float32", n},
            {"float64", n, squareProduct<double>},
            productCase<float>("prime sizes, A transposed", {131, 257, 67, true}),
            productCase<double>("prime sizes, B transposed", {257, 67, 131, false, true}),
            productCase<float>("prime sizes", {67, 131, 257}),
            productCase<float>("row times column", {1, 1, 1009})};
    };
    ladder.driverSize = 512;
    ladder.emulatedSize = 128;
    ladder.benchSizes = powersOfTwo(8, 12, 2);
    ladder.headlines = {{"matmul-own", 8192, "register tiles", {{"cuBLAS", "cublas"}}}};
    ladder.summary = Summary{{}, "relative error, in epsilons"};
    ladder.unit = "rows and columns";

    Ladder doubles = ladderOf("matmul_f64", "FLOAT64 MATRIX PRODUCT TESTS", matmulRungs<double>());
    std::erase_if(doubles.rungs, [](const RungInfo& rung) { return rung.isSubmitted(); });
    doubles.makeProblem = squareProduct<double>;
    doubles.benchSizes = ladder.benchSizes;
    doubles.headlines = {{"matmul-own-f64", 8192, tensorCoresName, {{"cuBLAS", "cublas"}}}};
    doubles.unit = ladder.unit;
    return {ladder, doubles};
}

} // namespace TensorKernels::Driver
