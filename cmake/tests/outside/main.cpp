// Calls each library that it was given. The exit status is the number of wrong answers.
#include <cmath>
#include <vector>

#include <stream_compaction/cpu.h>

#ifdef HAS_EVERY_LIBRARY
#include <linreg/linreg.h>
#include <robust_gd/robust_gd.h>
#include <tasks/tasks.h>
#include <tensor_kernels/tensor_kernels.h>
#endif

int countWrongPaths();

int main() {
    const std::vector<int> values{3, 1, 7};
    std::vector<int> sums(3);
    StreamCompaction::CPU::scan(3, sums.data(), values.data());
    int wrong = sums != std::vector{0, 3, 4};
#ifdef HAS_EVERY_LIBRARY
    const std::vector<double> x{0, 1, 2, 3};
    const std::vector<double> y{1, 3, 5, 7};
    const auto differs = [](double found, double right) {
        return !(std::abs(found - right) < 1e-9);
    };
    wrong += differs(LinReg::fit(x, y).slope, 2);
    wrong +=
        differs(RobustGD::fit({{x}, y}, {.method = RobustGD::Method::Ols}).coefficients.at(1), 2);
    wrong += Tasks::sum(values) != 11;
    wrong +=
        differs(TensorKernels::cp(x, {1, 1, 4}, {.rank = 1}).model.weights.at(0), std::sqrt(14));
#endif
#ifdef HAS_PATHS
    wrong += countWrongPaths() > 0 ? 1 : 0;
#endif
    return wrong;
}
