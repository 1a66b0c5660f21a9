// `tensor_kernels matmul`.
#include <fmt/format.h>

#include "commands/commands.h"
#include "commands/kernel_command.h"
#include "driver/kernel_problem.h"

namespace TensorKernels::Driver {
namespace {

using namespace detail;
using namespace GpuLab::Harness;

// As it is multiplied. As in NumPy, a vector is a row on the left and a column on the right.
std::array<std::size_t, 2> sidesOf(const Operand& operand, bool isLeft, bool isTransposed) {
    const Sizes& shape = operand.shape();
    if (shape.empty() || shape.size() > 2) {
        operand.refuse(fmt::format("the array is {}-D, and a product takes a matrix or a vector",
                                   shape.size()));
    }
    if (shape.size() == 1) {
        return {isLeft ? 1 : shape[0], isLeft ? shape[0] : 1};
    }
    return {shape[isTransposed ? 1 : 0], shape[isTransposed ? 0 : 1]};
}

class MatmulFlags {
public:
    void declare(Arguments& arguments) {
        shared_.declare(arguments, "A and B, each .npy or a table", "product.npy");
        arguments.flag("--transpose-a", transposeA_, "Multiply the transpose of A");
        arguments.flag("--transpose-b", transposeB_, "Multiply by the transpose of B");
    }

    void run(const Options& options) {
        if (!shared_.hasFiles()) {
            shared_.runDriver(matmulLadders(), options,
                              transposeA_ || transposeB_ ? "transposing" : nullptr,
                              [](std::size_t n) { return Json{{"shape", {n, n}}}; });
            return;
        }
        std::vector<Operand> operands = shared_.read(2, {"product"}, options);
        Operand& a = operands[0];
        Operand& b = operands[1];
        shared_.finish(a.isSingle() && b.isSingle() ? multiply<float>(a, b, options)
                                                    : multiply<double>(a, b, options),
                       options);
    }

private:
    template <class T>
    Outcome multiply(Operand& a, Operand& b, const Options& options) {
        const auto [m, k] = sidesOf(a, true, transposeA_);
        const auto [depth, n] = sidesOf(b, false, transposeB_);
        const std::string sizes = describeSizes({m, k}) + " times " + describeSizes({depth, n});
        if (k != depth) {
            throw GpuLab::InputError(fmt::format(
                "{} times {} is {}: the first has {} column(s), and the second {} row(s)", a.name,
                b.name, sizes, k, depth));
        }
        const ProductShape shape{m, n, k, transposeA_, transposeB_};
        const std::vector<T> left = a.take<T>();
        const std::vector<T> right = b.take<T>();
        std::vector<T> product = resultOf<T>({m, n});
        shared_.call(options, [&] { return matmul(left, right, shape, product, options.device); });

        Sizes result(a.shape().size() - 1, m);
        result.resize(result.size() + b.shape().size() - 1, n);
        Outcome outcome{fmt::format("{}, {}", sizes, typeName<T>), {}, {{"shape", result}}};
        if (product.size() == 1) {
            outcome.text = fmt::format("product: {}\n", product[0]);
        }
        outcome.results.push_back({"product", {result, std::move(product)}});
        return outcome;
    }

    KernelCommand shared_;
    bool transposeA_ = false;
    bool transposeB_ = false;
};

} // namespace

Command matmulCommand() {
    return GpuLab::Harness::commandOf<MatmulFlags>("matmul",
                                                   "The product of two matrices" + alsoRunsDriver);
}

} // namespace TensorKernels::Driver
