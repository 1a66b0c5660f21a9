// The calls of sum.h.
#include <gpulab/transfer.h>

#include "add/rungs.h"
#include "api/calls.h"
#include "sum/rungs.h"

namespace Tasks::detail {
namespace {

template <class Input, class Output>
Call checkedAddition(Input a, Input b, Output out, Target target) {
    Call call("Tasks::add", target);
    requireSameSize("Tasks::add", a.size(), b.size());
    requireSameSize("Tasks::add", a.size(), out.size());
    const auto bytesOf = [](auto array) {
        return std::as_bytes(std::span(array.data(), array.size()));
    };
    for (const Input& input : {a, b}) {
        if (input.data() != out.data() && overlap(bytesOf(input), bytesOf(out))) {
            call.refuse("the output overlaps an input, and is not that input");
        }
    }
    return call;
}

} // namespace

template <Number T>
auto Arithmetic<T>::sum(std::span<const T> values, GpuLab::Device device) -> Total {
    Call call("Tasks::sum", device);
    SumOf<T> result{};
    call.run([&](Place place) {
        if (!place.onGpu) {
            return threadedSum<T>({values.data(), values.size(), &result});
        }
        const auto copy = GpuLab::toGpu(values);
        GpuLab::DeviceBuffer<SumOf<T>> found(1);
        GPULAB_ON_GPU(tunedSum<T>({copy.data(), copy.size(), found.data()}));
        result = GpuLab::toHost(found).front();
    });
    if constexpr (std::integral<T>) {
        if (result.overflowed != 0) {
            call.refuse("the sum overflows a 64-bit integer");
        }
        return result.value;
    } else {
        return result;
    }
}

template <Number T>
void Arithmetic<T>::sum(OnGpu<const T> values, OnGpu<SumOf<T>> result, GpuLab::Stream stream) {
    Call call("Tasks::sum", stream);
    requireOneResult(call, result.size());
    const SumJob<T> job{values.data(), values.size(), result.data(), stream};
    call.run([&](Place) { GPULAB_ON_GPU(tunedSum(job)); });
}

template <Number T>
void Arithmetic<T>::add(std::span<const T> a, std::span<const T> b, std::span<T> out,
                        GpuLab::Device device) {
    Call call = checkedAddition(a, b, out, device);
    if (const auto i = findFirst(std::integral<T> ? a.size() : 0,
                                 [&](std::size_t k) { return overflows(a[k], b[k]); })) {
        call.refuse(std::to_string(a[*i]) + " + " + std::to_string(b[*i]) + ", at index " +
                    std::to_string(*i) + ", overflows a " + std::to_string(8 * sizeof(T)) +
                    "-bit integer");
    }
    call.run([&](Place place) {
        if (!place.onGpu) {
            return threadedAdd<T>({a.data(), b.data(), out.data(), out.size()});
        }
        auto sums = GpuLab::toGpu(a);
        const auto other = GpuLab::toGpu(b);
        const AddJob<T> job{sums.data(), other.data(), sums.data(), sums.size()};
        GPULAB_ON_GPU(tunedAdd(job));
        GpuLab::download(sums, out);
    });
}

template <Number T>
void Arithmetic<T>::add(OnGpu<const T> a, OnGpu<const T> b, OnGpu<T> out, OnGpu<bool> overflowed,
                        GpuLab::Stream stream) {
    Call call = checkedAddition(a, b, out, stream);
    requireOneResult(call, std::integral<T> ? overflowed.size() : 1);
    const AddJob<T> job{a.data(), b.data(), out.data(), out.size(), overflowed.data(), stream};
    call.run([&](Place) {
        if (std::integral<T>) {
            GpuLab::fillBytes(overflowed, 0, stream);
        }
        GPULAB_ON_GPU(tunedAdd(job));
    });
}

template struct Arithmetic<std::int32_t>;
template struct Arithmetic<std::int64_t>;
template struct Arithmetic<float>;
template struct Arithmetic<double>;

} // namespace Tasks::detail
