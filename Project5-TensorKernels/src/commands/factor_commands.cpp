// `tensor_kernels qr` and `tensor_kernels svd`.
#include <fmt/format.h>

#include <gpulab/detail/host_memory.h>

#include "commands/commands.h"
#include "commands/kernel_command.h"
#include "driver/factor_ladders.h"
#include "driver/kernel_problem.h"
#include "driver/residuals.h"

namespace TensorKernels::Driver {
namespace {

using namespace detail;
using namespace GpuLab::Harness;

constexpr const char* matrixHelp = "A matrix as .npy or a table, or a stack of them as .npy";

// As in NumPy, the axes before the last two count the matrices.
class Stack {
public:
    explicit Stack(const Operand& operand) : sizes_(operand.shape()) {
        if (sizes_.size() < 2) {
            operand.refuse(fmt::format("the array is {}-D, and a matrix is 2-D", sizes_.size()));
        }
    }

    MatrixShape shape() const {
        return {sizes_[sizes_.size() - 2], sizes_.back(), productOf(of({}))};
    }

    /// The shape of one result for each matrix.
    Sizes of(Sizes each) const {
        each.insert(each.begin(), sizes_.begin(), sizes_.end() - 2);
        return each;
    }

    /// An empty array has empty factors, as in NumPy, and they are exact.
    template <class T, template <class> class Job>
    Outcome outcome(const char* name, const Job<T>& job) const {
        const Residuals residuals = productOf(sizes_) == 0 ? Residuals{} : residualsOf(job);
        return {fmt::format("{} of {}, {}", name, describeSizes(sizes_), typeName<T>),
                {},
                {{"shape", sizes_},
                 {"residual", residuals.reconstruction},
                 {"orthogonality", residuals.orthogonality}},
                fmt::format(
                    "relative residual: about {:.2g}\ndeparture from orthogonal: about {:.2g}\n",
                    residuals.reconstruction, residuals.orthogonality)};
    }

private:
    Sizes sizes_;
};

class QrFlags {
public:
    void declare(Arguments& arguments) {
        shared_.declare(arguments, matrixHelp, "q.npy and r.npy");
    }

    void run(const Options& options) {
        if (!shared_.hasFiles()) {
            shared_.runDriver(qrLadders(), options, nullptr,
                              [](std::size_t n) { return Json{{"shape", {n, n}}}; });
            return;
        }
        Operand operand = std::move(shared_.read(1, {"q", "r"}, options).front());
        shared_.finish(operand.isSingle() ? factor<float>(operand, options)
                                          : factor<double>(operand, options),
                       options);
    }

private:
    template <class T>
    Outcome factor(Operand& operand, const Options& options) {
        const Stack stack(operand);
        const MatrixShape shape = stack.shape();
        const std::size_t k = std::min(shape.rows, shape.columns);
        const std::array sizes{stack.of({shape.rows, k}), stack.of({k, shape.columns})};
        const std::vector<T> a = operand.take<T>();
        std::vector<T> q = resultOf<T>(sizes[0]);
        std::vector<T> r = resultOf<T>(sizes[1]);
        shared_.call(options, [&] { return qr(a, shape, q, r, options.device); });

        Outcome outcome = stack.outcome("QR", QrJob<T>{a.data(), q.data(), r.data(), shape});
        outcome.results.push_back({"q", {sizes[0], std::move(q)}});
        outcome.results.push_back({"r", {sizes[1], std::move(r)}});
        return outcome;
    }

    KernelCommand shared_;
};

// Lists within lists, as NumPy's tolist() gives.
template <class T>
Json nested(const T* values, std::span<const std::size_t> sizes) {
    if (sizes.size() == 1) {
        return std::vector<T>(values, values + sizes[0]);
    }
    const std::size_t each = productOf({sizes.begin() + 1, sizes.end()});
    Json lists = Json::array();
    for (std::size_t i = 0; i < sizes[0]; ++i) {
        lists.push_back(nested(values + i * each, sizes.subspan(1)));
    }
    return lists;
}

// Those that the library finds for the driver's square matrix.
Json keysOfDrivenSvd(std::size_t n, const Options& options) {
    const std::string matrix = describeMatrices({n, n});
    GpuLab::detail::requireHostMemory(8 * n * n * sizeof(double), "testing " + matrix);
    const GpuLab::HostBuffer<double> a = makeMatrices<double>({{n, n}}, options.seed);
    std::vector<double> u(n * n);
    std::vector<double> s(n);
    std::vector<double> vt(n * n);
    svd(a, {n, n}, u, s, vt, options.device);
    return {{"shape", {n, n}}, {"singular_values", s}};
}

class SvdFlags {
public:
    void declare(Arguments& arguments) {
        shared_.declare(arguments, matrixHelp, "u.npy, s.npy and vt.npy");
        arguments.count(
            "--rank", rank_,
            "Just this many leading values and vectors, from a random sketch drawn by --seed");
        arguments.count("--iterations", iterations_,
                        "With --rank: more help where the values fall off slowly (default: 4)");
    }

    void run(const Options& options) {
        if (iterations_ && (!rank_ || *iterations_ > 1000)) {
            throw GpuLab::InputError("--iterations goes with --rank, and is at most 1000");
        }
        if (!shared_.hasFiles()) {
            shared_.runDriver(svdLadders(), options, rank_ ? "--rank" : nullptr,
                              [&](std::size_t n) { return keysOfDrivenSvd(n, options); });
            return;
        }
        Operand operand = std::move(shared_.read(1, {"u", "s", "vt"}, options).front());
        shared_.finish(operand.isSingle() ? decompose<float>(operand, options)
                                          : decompose<double>(operand, options),
                       options);
    }

private:
    template <class T>
    Outcome decompose(Operand& operand, const Options& options) {
        const Stack stack(operand);
        const MatrixShape shape = stack.shape();
        const std::size_t k = std::min({shape.rows, shape.columns, rank_.value_or(SIZE_MAX)});
        const std::array sizes{stack.of({shape.rows, k}), stack.of({k}),
                               stack.of({k, shape.columns})};
        const std::vector<T> a = operand.take<T>();
        std::vector<T> u = resultOf<T>(sizes[0]);
        std::vector<T> s = resultOf<T>(sizes[1]);
        std::vector<T> vt = resultOf<T>(sizes[2]);
        Truncation truncation{.rank = rank_.value_or(0), .seed = options.seed};
        truncation.iterations = static_cast<unsigned>(iterations_.value_or(truncation.iterations));
        shared_.call(options, [&] {
            return rank_ ? truncatedSvd(a, shape, truncation, u, s, vt, options.device)
                         : svd(a, shape, u, s, vt, options.device);
        });

        Outcome outcome =
            stack.outcome(rank_ ? "Truncated SVD" : "SVD",
                          SvdJob<T>{a.data(), u.data(), s.data(), vt.data(), shape, 0, {}, k});
        if (options.json) {
            GpuLab::detail::requireHostMemory(productOf({shape.count, k + 2, sizeof(Json)}),
                                              "the JSON");
            outcome.keys["singular_values"] = nested(s.data(), sizes[1]);
        }
        outcome.text.insert(0, fmt::format("singular values{}:{}\n",
                                           shape.count > 1 ? " of the first matrix" : "",
                                           abridged(s.data(), std::min(k, s.size()))));
        outcome.results.push_back({"u", {sizes[0], std::move(u)}});
        outcome.results.push_back({"s", {sizes[1], std::move(s)}});
        outcome.results.push_back({"vt", {sizes[2], std::move(vt)}});
        return outcome;
    }

    KernelCommand shared_;
    std::optional<std::size_t> rank_;
    std::optional<std::size_t> iterations_;
};

} // namespace

Command qrCommand() {
    return GpuLab::Harness::commandOf<QrFlags>("qr", "The thin QR factorisation of a matrix" +
                                                         alsoRunsDriver);
}

Command svdCommand() {
    return GpuLab::Harness::commandOf<SvdFlags>(
        "svd", "The thin singular value decomposition of a matrix" + alsoRunsDriver);
}

} // namespace TensorKernels::Driver
