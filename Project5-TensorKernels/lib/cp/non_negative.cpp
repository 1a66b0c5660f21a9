#include "cp/non_negative.h"

#include <numeric>

#include <gpulab/detail/wide_vectors.h>

namespace TensorKernels::detail {
namespace {

double descendRow(double* a, double* residual, const double* h, std::size_t rank, double floor) {
    double total = 0;
    double first = 0;
    for (unsigned round = 0; round < mostRounds; ++round) {
        double gain = 0;
        for (std::size_t j = 0; j < rank; ++j) {
            const double* const row = h + j * rank;
            const double step = boundedStep(a[j], residual[j], row[j], floor);
            gain += gainOfStep(step, residual[j], row[j]);
            a[j] = std::max(a[j] + step, floor);
            for (std::size_t q = 0; q < rank; ++q) {
                residual[q] -= step * row[q];
            }
        }
        total += gain;
        first = round == 0 ? gain : first;
        if (gain <= leastRoundShare * first) {
            break;
        }
    }
    return total;
}

} // namespace

double descendOnCpu(double* a, double* residual, const double* h, std::size_t rows,
                    std::size_t rank, double floor) {
    const Chunks tasks{rows, mostForOneThread / 4 / (rank * rank) + 1};
    std::vector<double> gains(tasks.count());
    parallelFor(tasks.count(), [&](std::size_t task, std::size_t) {
        withWideVectors([&] {
            for (std::size_t i = tasks.begin(task); i < tasks.end(task); ++i) {
                gains[task] += descendRow(a + i * rank, residual + i * rank, h, rank, floor);
            }
        });
    });
    return std::accumulate(gains.begin(), gains.end(), 0.0);
}

} // namespace TensorKernels::detail
