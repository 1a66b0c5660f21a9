// The threaded sum. One core cannot keep the memory busy, so each takes chunks. The chunks are the
// same and are merged in order whatever the number of threads, so a floating-point sum is too.
#include <vector>

#include "sum/rungs.h"

namespace Tasks::detail {

template <Number T>
TotalOf<T> totalOfChunk(const T* values, std::size_t size) {
    TotalOf<T> total;
    if constexpr (std::same_as<T, std::int32_t>) {
        IntegerSum plain;
        cpuSum({values, size, &plain});
        total.add(plain.value);
    } else {
        // Several totals side by side, so that an addition need not wait for the last.
        constexpr std::size_t ways = 4;
        TotalOf<T> totals[ways];
        std::size_t i = 0;
        for (; i + ways <= size; i += ways) {
            for (std::size_t k = 0; k < ways; ++k) {
                totals[k].add(values[i + k]);
            }
        }
        for (; i < size; ++i) {
            total.add(values[i]);
        }
        for (const TotalOf<T>& each : totals) {
            total.merge(each);
        }
    }
    return total;
}

template <Number T>
void threadedSum(const SumJob<T>& job) {
    const Chunks chunks{job.size, std::size_t{1} << 18};
    std::vector<TotalOf<T>> totals(chunks.count());
    parallelFor(chunks.count(), [&](std::size_t chunk, std::size_t) {
        totals[chunk] =
            totalOfChunk(job.values + chunks.begin(chunk), chunks.end(chunk) - chunks.begin(chunk));
    });
    TotalOf<T> total;
    for (const TotalOf<T>& each : totals) {
        total.merge(each);
    }
    *job.result = total.result();
}

template IntegerTotal totalOfChunk(const std::int32_t*, std::size_t);
template IntegerTotal totalOfChunk(const std::int64_t*, std::size_t);
template FloatTotal totalOfChunk(const float*, std::size_t);
template FloatTotal totalOfChunk(const double*, std::size_t);
template void threadedSum(const SumJob<std::int32_t>&);
template void threadedSum(const SumJob<std::int64_t>&);
template void threadedSum(const SumJob<float>&);
template void threadedSum(const SumJob<double>&);

} // namespace Tasks::detail
