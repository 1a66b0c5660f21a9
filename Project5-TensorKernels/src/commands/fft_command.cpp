// `tensor_kernels fft`.
#include <fmt/format.h>

#include "commands/commands.h"
#include "commands/kernel_command.h"
#include "driver/kernel_problem.h"

namespace TensorKernels::Driver {
namespace {

using namespace detail;
using namespace GpuLab::Harness;

class FftFlags {
public:
    void declare(Arguments& arguments) {
        shared_.declare(arguments, ".npy, real or complex, or a table",
                        "spectrum.npy, or signal.npy,");
        arguments.count("--dims", axes_,
                        "Transform the last 1, 2 or 3 axes (default: all; for the driver, 2)");
        arguments.flag("--inverse", isInverse_, "From a spectrum to its signal");
        arguments.flag("--real", isReal_,
                       "A real signal and half its spectrum, as NumPy's rfftn and irfftn");
        arguments.count("--length", length_,
                        "With --inverse --real, the signal's last length (default: the even one)");
    }

    void run(const Options& options) {
        if (axes_ && (*axes_ < 1 || *axes_ > 3)) {
            throw GpuLab::InputError("--dims must be 1, 2 or 3");
        }
        if (length_ && !(isInverse_ && isReal_)) {
            throw GpuLab::InputError("--length goes with --inverse --real");
        }
        if (!shared_.hasFiles()) {
            const std::size_t axes = axes_.value_or(2);
            shared_.runDriver(fftLadders(axes), options,
                              isInverse_ ? "--inverse"
                              : isReal_  ? "--real"
                                         : nullptr,
                              [axes](std::size_t n) { return Json{{"shape", Sizes(axes, n)}}; });
            return;
        }
        Operand operand = std::move(shared_.read(1, {resultName()}, options).front());
        // A table of one column, or of one row, is a list.
        if (operand.isText && std::ranges::count(operand.shape(), 1) > 0 && axes_ != 2) {
            operand.array.shape = {productOf(operand.shape())};
        }
        shared_.finish(operand.isSingle() ? transformAs<float>(operand, options)
                                          : transformAs<double>(operand, options),
                       options);
    }

private:
    const char* resultName() const { return isInverse_ ? "signal" : "spectrum"; }

    // Of the signals.
    FftShape shapeOf(const Operand& operand) const {
        const Sizes& sizes = operand.shape();
        const std::size_t axes = axes_.value_or(sizes.size());
        if (sizes.empty() || axes > sizes.size()) {
            operand.refuse(fmt::format("the array is {}-D, and the transform {}-D", sizes.size(),
                                       std::max<std::size_t>(axes, 1)));
        }
        if (axes > 3) {
            operand.refuse(fmt::format("the array is {}-D, and a transform takes 1 to 3 axes; say "
                                       "how many of the last with --dims",
                                       axes));
        }
        const auto first = sizes.end() - static_cast<std::ptrdiff_t>(axes);
        FftShape shape{{first, sizes.end()}, productOf({sizes.begin(), first})};
        if (const std::size_t bins = sizes.back(); isReal_ && isInverse_ && bins > 0) {
            shape.lengths.back() = length_.value_or(std::max<std::size_t>(2 * (bins - 1), 1));
            if (shape.lengths.back() / 2 + 1 != bins) {
                operand.refuse(fmt::format(
                    "{} bins are the half spectrum of {} or {} points, and --length is {}", bins,
                    2 * bins - 2, 2 * bins - 1, shape.lengths.back()));
            }
        }
        return shape;
    }

    template <class T>
    Outcome transformAs(Operand& operand, const Options& options) {
        using Pair = std::complex<T>;
        return !isReal_     ? transform<Pair, Pair>(operand, options)
               : isInverse_ ? transform<Pair, T>(operand, options)
                            : transform<T, Pair>(operand, options);
    }

    template <class From, class To>
    Outcome transform(Operand& operand, const Options& options) {
        const FftShape shape = shapeOf(operand);
        Sizes sizes = operand.shape();
        sizes.back() = isReal_ && !isInverse_ ? sizes.back() / 2 + 1 : shape.lengths.back();
        const std::vector<From> from = operand.take<From>();
        std::vector<To> to = resultOf<To>(sizes);
        shared_.call(options, [&] {
            return fftCall<From, To>(from, shape, isInverse_, to, options.device);
        });

        Outcome outcome{fmt::format("{}-D {}{}FFT of {}, {}", shape.lengths.size(),
                                    isInverse_ ? "inverse " : "", isReal_ ? "real " : "",
                                    describeSizes(operand.shape()),
                                    typeName<typename RealOf<From>::Type>),
                        {},
                        {{"shape", operand.shape()}, {"result_shape", sizes}}};
        outcome.results.push_back({resultName(), {sizes, std::move(to)}});
        return outcome;
    }

    KernelCommand shared_;
    std::optional<std::size_t> axes_;
    std::optional<std::size_t> length_;
    bool isInverse_ = false;
    bool isReal_ = false;
};

} // namespace

Command fftCommand() {
    return GpuLab::Harness::commandOf<FftFlags>("fft", "The Fourier transform of an array" +
                                                           alsoRunsDriver);
}

} // namespace TensorKernels::Driver
