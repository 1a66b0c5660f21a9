#include "api/arguments.h"

#include <string>

namespace StreamCompaction::detail {
namespace {

std::span<const std::byte> inputBytes(const Arrays& arrays) {
    return {inputOf<std::byte>(arrays), arrays.inSize * arrays.elementBytes};
}

std::span<const std::byte> outputBytes(const Arrays& arrays) {
    return {outputOf<std::byte>(arrays), arrays.outSize * arrays.outElementBytes};
}

} // namespace

Call checkedCall(const char* name, Target target, const Arrays& arrays, const Arrays& values) {
    Call call(name, target);
    for (const Arrays& each : {arrays, values}) {
        requireSameSize(name, each.inSize, each.outSize);
        if (each.inSize != 0 && (each.in == nullptr || each.out == nullptr)) {
            call.refuse("an array is a null pointer");
        }
        const bool isInPlace = each.in == each.out && each.elementBytes == each.outElementBytes;
        if (!isInPlace && overlap(inputBytes(each), outputBytes(each))) {
            call.refuse(
                "the input and the output overlap; pass one array as both, or separate ones");
        }
    }
    if (values.elementBytes != 0 && arrays.inSize != values.inSize) {
        call.refuse("there are " + std::to_string(arrays.inSize) + " keys and " +
                    std::to_string(values.inSize) + " values");
    }
    if (overlap(outputBytes(arrays), outputBytes(values)) ||
        overlap(outputBytes(arrays), inputBytes(values)) ||
        overlap(inputBytes(arrays), outputBytes(values))) {
        call.refuse("the keys and the values overlap");
    }
    return call;
}

void runCallersWork(const char* name, Target target, const Arrays& arrays, const Extras& extras,
                    const std::function<void()>& work) {
    Call call = checkedCall(name, target, arrays);
    if (!target.isResident && target.device == GpuLab::Device::Gpu) {
        call.refuse("with a function, flags, or other types than one of numbers, host arrays stay "
                    "on the CPU; for the "
                    "GPU, pass GPU arrays from a .cu file");
    }
    if (extras.flagCount && *extras.flagCount != arrays.inSize) {
        call.refuse("there are " + std::to_string(arrays.inSize) + " elements and " +
                    std::to_string(*extras.flagCount) + " flags");
    }
    if (overlap(extras.flags, outputBytes(arrays))) {
        call.refuse("the flags and the output overlap");
    }
    if (extras.count && (extras.count->size() != 1 || extras.count->data() == nullptr)) {
        call.refuse("the count must be a GPU array of one element");
    }
    if (extras.count) {
        const auto count = std::as_bytes(std::span(extras.count->data(), 1));
        if (overlap(count, inputBytes(arrays)) || overlap(count, outputBytes(arrays)) ||
            overlap(count, extras.flags)) {
            call.refuse("the count overlaps an array");
        }
    }
    call.run([&](Place) { work(); });
}

PlacedArrays::PlacedArrays(const Arrays& host, Place place) : hostOutput_(host.out), placed_(host) {
    if (place.onGpu) {
        copy_ = GpuLab::toGpu(inputBytes(host));
        placed_.in = placed_.out = copy_.data();
    }
}

void PlacedArrays::finish(std::size_t count) const {
    if (copy_.size() != 0) {
        downloadBytes(copy_.data(), hostOutput_, count * placed_.elementBytes, nullptr);
    }
}

} // namespace StreamCompaction::detail
