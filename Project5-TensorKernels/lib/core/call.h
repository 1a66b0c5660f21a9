// What every public call does around its work: it checks the arrays, chooses the processor, and
// carries host arrays to the GPU and back.
#pragma once

#include <functional>
#include <list>
#include <string>

#include "core/passes.h"
#include "core/signals.h"

namespace TensorKernels::detail {

using Sizes = std::vector<std::size_t>;

/// {count, rows, columns}, without a count of 1.
inline Sizes batchOf(std::size_t count, Sizes each) {
    if (count != 1) {
        each.insert(each.begin(), count);
    }
    return each;
}

/// For Device::Auto.
struct Cost {
    double cpuMs = 0;                 ///< On one core.
    double gpuMs = 0;                 ///< Without transfers.
    std::size_t mostCores = SIZE_MAX; ///< More do not make it faster.
};

class Call {
public:
    Call(std::string name, Target target) : name_(std::move(name)), target_(target) {}

    /// Declares an array, which must have as many elements as the product of `shape`. `pointer`
    /// will be where the work finds it.
    template <class T>
    void add(const char* name, std::span<T> array, const Sizes& shape, T*& pointer) {
        check({.name = name,
               .data = const_cast<std::remove_const_t<T>*>(array.data()),
               .bytes = array.size_bytes(),
               .isOutput = !std::is_const_v<T>,
               .moveTo = [&pointer](void* data) { pointer = static_cast<T*>(data); }},
              array.size(), shape);
    }

    /// Throws InputError if a size that BLAS or LAPACK is given passes their 32 bits.
    void requireInt(const char* what, std::size_t first, std::size_t second = 1) const;

    /// Returns where work(place) ran. It does not run if it has outputs, and all are empty.
    GpuLab::Device run(Cost cost, const std::function<void(Place)>& work);

    /// Throws InputError with the index of the first NaN or infinity, if there is one. Otherwise
    /// returns largestExponent(). With `parts` of 2 the array is complex.
    template <class T>
    int requireFinite(const char* name, const T* values, const Sizes& shape, Place place,
                      std::size_t parts = 1) const;

    /// The same for the matrices "A", around work(). The rungs look at every entry anyway, so
    /// there is a pass of its own only to name what one of them has met.
    template <class T, class Work>
    void factorFinite(const T* a, MatrixShape shape, Place place, Work work) const {
        try {
            if (place.onGpu) {
                *ownSignals() = {};
            }
            work();
            if (place.onGpu && awaitSignal(&Signals::notFinite, place.stream)) {
                throw NotFinite();
            }
        } catch (const NotFinite&) {
            requireFinite("A", a, batchOf(shape.count, {shape.rows, shape.columns}), place);
            refuse("a result overflows its type; scale the input down");
        }
    }

    [[noreturn]] void refuse(const std::string& cause) const;

private:
    struct Array {
        const char* name;
        void* data;
        std::size_t bytes;
        bool isOutput;
        std::function<void(void*)> moveTo;
    };

    void check(Array array, std::size_t size, const Sizes& shape);
    bool isGpuFaster(Cost cost) const;
    void runWithTransfers(const std::function<void(Place)>& work);

    std::string name_;
    Target target_;
    std::vector<Array> arrays_;
};

/// "3 x 4".
std::string describeSizes(const Sizes& sizes);

/// SIZE_MAX if it is more than that.
std::size_t productOf(const Sizes& sizes);

} // namespace TensorKernels::detail
