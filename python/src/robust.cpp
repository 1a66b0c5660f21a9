// Project 3: robust regression.
#include <algorithm>
#include <limits>

#include <robust_gd/robust_gd.h>

#include "binding.h"

namespace Bindings {
namespace {

using RobustFit = RobustGD::Fit;

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

// A row for each fit, with NaNs where it has none.
nanobind::object matrixOf(const std::vector<RobustFit>& fits,
                          std::vector<double> RobustFit::* member, std::size_t terms) {
    std::vector<double> matrix(fits.size() * terms, unknown);
    for (std::size_t i = 0; i < fits.size(); ++i) {
        std::ranges::copy(fits[i].*member, matrix.data() + i * terms);
    }
    return toNumpy(std::move(matrix), {fits.size(), terms});
}

// `x` has a row for each predictor.
nanobind::dict fitRobustly(const HostInput<double>& x, const HostInput<double>& y,
                           const std::optional<HostInput<double>>& weights,
                           const HostInput<std::uint32_t>& groups, std::size_t count, int method,
                           std::uint64_t degree, std::uint64_t seed, bool throughOrigin,
                           int device) {
    const auto doubles = [](const HostInput<double>& array) {
        return OnHost::view<const double>(array);
    };
    RobustGD::Data data{{}, doubles(y), weights ? doubles(*weights) : std::span<const double>()};
    for (std::size_t i = 0; i < x.shape(0); ++i) {
        data.x.push_back(doubles(x).subspan(i * x.shape(1), x.shape(1)));
    }
    const std::span<const std::uint32_t> codes = OnHost::view<const std::uint32_t>(groups);
    std::vector<RobustFit> fits;
    {
        const nanobind::gil_scoped_release released;
        fits = RobustGD::fitGroups(data, codes, count,
                                   {.method = static_cast<RobustGD::Method>(method),
                                    .degree = degree,
                                    .seed = seed,
                                    .device = static_cast<GpuLab::Device>(device),
                                    .throughOrigin = throughOrigin});
    }

    std::vector<std::int64_t> outliers;
    bool usedGpu = false;
    for (const RobustFit& fit : fits) {
        outliers.insert(outliers.end(), fit.outliers.begin(), fit.outliers.end());
        usedGpu |= fit.device == GpuLab::Device::Gpu;
    }
    std::vector<double> says(codes.size());
    std::vector<std::size_t> next(count);
    std::ranges::transform(codes, says.begin(), [&](std::uint32_t code) {
        const std::vector<double>& own = fits[code].robustnessWeights;
        return own.empty() ? unknown : own[next[code]++];
    });

    const std::size_t terms = 1 + x.shape(0) * degree;
    nanobind::dict columns;
    columns["coefficients"] = matrixOf(fits, &RobustFit::coefficients, terms);
    columns["stderr"] = matrixOf(fits, &RobustFit::standardErrors, terms);
    columns["p_values"] = matrixOf(fits, &RobustFit::pValues, terms);
    columns["r2"] = columnOf<double>(fits, &RobustFit::r2);
    columns["scale"] = columnOf<double>(fits, &RobustFit::scale);
    columns["n"] = columnOf<std::int64_t>(fits, &RobustFit::n);
    columns["dropped"] = columnOf<std::int64_t>(fits, &RobustFit::dropped);
    columns["status"] = columnOf<int>(fits, &RobustFit::status);
    columns["doubt"] = columnOf<int>(fits, &RobustFit::doubt);
    columns["culprit"] = columnOf<std::int64_t>(fits, &RobustFit::culprit);
    columns["outliers"] = toNumpy(std::move(outliers));
    columns["robustness_weights"] = toNumpy(std::move(says));
    columns["used_gpu"] = usedGpu;
    return columns;
}

} // namespace

void bindRobust(nanobind::module_& module) {
    module.def("fit_robustly", fitRobustly, arg(), arg(), arg().none(), arg(), arg(), arg(), arg(),
               arg(), arg(), arg());
    module.def("describe_robust",
               [](int status) { return describe(static_cast<RobustGD::Status>(status)); });
    module.def("describe_doubt",
               [](int doubt) { return describe(static_cast<RobustGD::Doubt>(doubt)); });
    module.attr("COLLINEAR") = static_cast<int>(RobustGD::Status::Collinear);
}

} // namespace Bindings
