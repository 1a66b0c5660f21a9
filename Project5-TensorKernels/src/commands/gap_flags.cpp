#include "commands/gap_flags.h"

#include <fmt/format.h>

#include <gpulab/files/file.h>

#include "tensor/compare.h"

namespace TensorKernels::Driver {

using namespace GpuLab::Harness;

namespace {

// Makes NaN of the entries where the mask is `missing`.
template <class T>
void applyMask(const std::string& path, bool missing, const Shape& shape, std::vector<T>& x) {
    const Operand mask{GpuLab::Files::displayName(path),
                       GpuLab::Files::readArrayFile(GpuLab::Files::InputFile(path)).array};
    if (mask.shape() != shape) {
        mask.refuse(fmt::format("the mask is {}, and the tensor {}",
                                detail::describeSizes(mask.shape()), detail::describeSizes(shape)));
    }
    std::visit(
        [&]<class V>(const std::vector<V>& values) {
            for (std::size_t i = 0; i < values.size(); ++i) {
                if (values[i] != V{0} && values[i] != V{1}) {
                    mask.refuse("a mask holds just True and False, or 1 and 0");
                }
                x[i] = (values[i] == V{1}) == missing ? std::numeric_limits<T>::quiet_NaN() : x[i];
            }
        },
        mask.array.values);
}

// Nothing determines the row of a factor whose slice of the tensor has no entry.
template <class T>
void noteEmptySlices(const std::vector<T>& x, const Shape& shape, const Options& options) {
    for (std::size_t mode = 0; mode < shape.size(); ++mode) {
        const detail::ModeView view = detail::viewAlong(shape, mode);
        Shape empty;
        for (std::size_t i = 0; i < view.size; ++i) {
            std::size_t fibre = 0;
            while (fibre < view.fibres() && std::isnan(x[view.startOf(fibre) + i * view.after])) {
                ++fibre;
            }
            if (fibre == view.fibres()) {
                empty.push_back(i);
            }
        }
        if (!empty.empty()) {
            note(options, fmt::format("warning: {} slice(s) along axis {} are wholly missing, the "
                                      "first at {}; their rows of factor_{} are guesses",
                                      empty.size(), mode, empty.front(), mode));
        }
    }
}

} // namespace

void GapFlags::declare(Arguments& arguments) {
    arguments.option("--mask", mask_,
                     "A .npy array that is True where an entry is missing, as a NaN is", {});
    arguments.option("--observed", observed_,
                     "The opposite: True where an entry is there, as TensorLy's mask is", {});
}

Method::Needs GapFlags::check() const {
    if (!mask_.empty() && !observed_.empty()) {
        throw GpuLab::InputError("give --mask or --observed, and not both");
    }
    return {!mask_.empty()       ? "--mask"
            : !observed_.empty() ? "--observed"
                                 : nullptr,
            mask_ + observed_};
}

template <class T>
std::size_t GapFlags::apply(std::vector<T>& x, const Shape& shape, const Options& options) const {
    const std::string path = mask_ + observed_;
    if (!path.empty()) {
        applyMask(path, observed_.empty(), shape, x);
    }
    const auto missing =
        static_cast<std::size_t>(detail::compare<T>(x.data(), x.size(), 0, nullptr, {}).missing);
    if (!path.empty() && 2 * missing > x.size()) {
        note(options, fmt::format("over half the entries are missing. If True in {} means {}",
                                  GpuLab::Files::displayName(path),
                                  observed_.empty() ? "observed, give it as --observed"
                                                    : "missing, give it as --mask"));
    }
    if (missing > 0 && missing < x.size()) {
        noteEmptySlices(x, shape, options);
    }
    return missing;
}

template std::size_t GapFlags::apply(std::vector<float>&, const Shape&, const Options&) const;
template std::size_t GapFlags::apply(std::vector<double>&, const Shape&, const Options&) const;

void reportGaps(std::size_t missing, const Shape& shape, Found& summary) {
    summary.moreKeys["missing"] = missing;
    if (missing > 0) {
        summary.moreText =
            fmt::format("missing: {} of {} entries\n", missing, detail::productOf(shape));
    }
}

} // namespace TensorKernels::Driver
