// What every public call does around its work: it checks the arrays, chooses the processor, carries
// host arrays to the GPU and back, and puts its name on errors.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include <gpulab/detail/cost.h>
#include <gpulab/detail/if_cuda.h>
#include <gpulab/detail/target.h>

namespace GpuLab::detail {

using Sizes = std::vector<std::size_t>;

/// "3 x 4".
std::string describeSizes(const Sizes& sizes);

/// SIZE_MAX if it is more than that.
std::size_t productOf(const Sizes& sizes);

bool overlap(std::span<const std::byte> first, std::span<const std::byte> second);

/// Where work runs.
struct Place {
    bool onGpu = false;
    Stream stream = nullptr;

    Device device() const { return onGpu ? Device::Gpu : Device::Cpu; }
};

class Call {
public:
    Call(std::string_view name, Target target) : name_(name), target_(target) {}

    /// Declares an array, which must have as many elements as the product of `shape`. `pointer`
    /// will be where the work finds it. Work that moves its own data declares none.
    template <class T>
    void add(const char* name, std::span<T> array, const Sizes& shape, T*& pointer) {
        check({.name = name,
               .bytes = {reinterpret_cast<std::byte*>(
                             const_cast<std::remove_const_t<T>*>(array.data())),
                         array.size_bytes()},
               .isOutput = !std::is_const_v<T>,
               .moveTo = [&pointer](void* data) { pointer = static_cast<T*>(data); }},
              array.size(), shape);
    }

    /// Returns where work(place) ran. It does not run if it has outputs, and all are empty. With
    /// Device::Auto it runs again on the CPU if the GPU is full, so by then it must have changed
    /// no input. Throws DeviceError if it needs a GPU and there is none, or if a CUDA call of the
    /// caller's has left an error pending.
    Device run(Cost cost, const std::function<void(Place)>& work);
    /// For work of which Device::Auto is always the CPU.
    Device run(const std::function<void(Place)>& work) { return run({}, work); }

    [[noreturn]] void refuse(const std::string& cause) const { throw InputError(name_, cause); }

protected:
    const std::string& name() const { return name_; }
    bool isResident() const { return target_.isResident; }

private:
    struct Array {
        const char* name;
        std::span<std::byte> bytes;
        bool isOutput;
        std::function<void(void*)> moveTo;
    };

    void check(Array array, std::size_t size, const Sizes& shape);
    void runInPlace(Place place, const std::function<void(Place)>& work) const;
    void runWithTransfers(const std::function<void(Place)>& work) const;
    void runOnGpu(const std::function<void(Place)>& work) const;

    std::string name_;
    Target target_;
    std::vector<Array> arrays_;
};

} // namespace GpuLab::detail
