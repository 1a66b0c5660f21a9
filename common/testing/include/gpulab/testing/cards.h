// Three cards as their attributes describe them, for tests of what Device::Auto picks.
#pragma once

#include <gpulab/detail/cost.h>

namespace GpuLab::Testing {

inline constexpr detail::Card gtx1650{14, 64, 1'665'000, 32, 4'001'000, 128};
inline constexpr detail::Card rtx4060{24, 128, 2'460'000, 64, 8'501'000, 128};
inline constexpr detail::Card h200{132, 128, 1'980'000, 2, 3'201'000, 6016};

inline constexpr detail::Host coldDesktop{.threads = 8, .hasCudaStarted = false};
inline constexpr detail::Host warmDesktop{.threads = 8, .hasCudaStarted = true};

} // namespace GpuLab::Testing
