#include "api/arguments.h"

#include <string>

namespace StreamCompaction::detail {
namespace {

std::size_t bytesOf(const Arrays& arrays) {
    return arrays.inSize * arrays.elementBytes;
}

std::span<const std::byte> inputBytes(const Arrays& arrays) {
    return {inputOf<std::byte>(arrays), bytesOf(arrays)};
}

std::span<const std::byte> outputBytes(const Arrays& arrays) {
    return {outputOf<std::byte>(arrays), bytesOf(arrays)};
}

} // namespace

Call checkedCall(const char* name, Target target, const Arrays& arrays, const Arrays& values) {
    Call call(name, target);
    for (const Arrays& each : {arrays, values}) {
        requireSameSize(name, each.inSize, each.outSize);
        if (each.inSize != 0 && (each.in == nullptr || each.out == nullptr)) {
            call.refuse("an array is a null pointer");
        }
        if (each.in != each.out && overlap(inputBytes(each), outputBytes(each))) {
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
