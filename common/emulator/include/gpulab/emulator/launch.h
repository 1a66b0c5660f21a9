// What the translation of a .cu file calls. compiler/translate.cpp shows how.
#pragma once

#include <type_traits>
#include <utility>

#include <cuda_runtime_api.h>
#include <gpulab/emulator/calls.h>

namespace GpuLab::Emulator {

template <class T>
const void* pointerIn(const T& argument) {
    if constexpr (std::is_pointer_v<T> && std::is_object_v<std::remove_pointer_t<T>>) {
        return const_cast<const void*>(static_cast<const volatile void*>(argument));
    } else {
        return nullptr;
    }
}

template <class Call>
struct Launcher {
    Call call;
    dim3 grid;
    dim3 block;
    std::size_t sharedBytes;

    template <class... Arguments>
    GPULAB_STAND_IN cudaError_t operator()(Arguments... arguments) const {
        auto thread = [&] { call(arguments...); };
        const void* const pointers[] = {pointerIn(arguments)..., nullptr};
        return static_cast<cudaError_t>(
            launch({grid, block, sharedBytes,
                    [](void* closure) { (*static_cast<decltype(thread)*>(closure))(); }, &thread,
                    pointers, sizeof...(Arguments)}));
    }
};

template <class Call>
Launcher<Call> launcher(Call call, dim3 grid, dim3 block, std::size_t sharedBytes = 0,
                        cudaStream_t = nullptr) {
    return {call, grid, block, sharedBytes};
}

template <class... Parameters, std::size_t... Places>
GPULAB_STAND_IN cudaError_t launchPacked(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                                         void** arguments, std::size_t sharedBytes,
                                         std::index_sequence<Places...>) {
    return Launcher<decltype(kernel)>{kernel, grid, block,
                                      sharedBytes}(*static_cast<Parameters*>(arguments[Places])...);
}

/// The name shows in the error for one whose size is no constant.
template <class T>
T& sharedArrayOfConstantSize(const char* name) {
    if constexpr (std::is_array_v<T> && std::extent_v<T> == 0) {
        return *static_cast<T*>(placeShared(0, name));
    } else {
        return *static_cast<T*>(placeShared(sizeof(T), name));
    }
}

template <class T>
T& variable(T& image, const char* name, Space space) {
    return *static_cast<T*>(placeVariable(pointerIn(&image), sizeof(T), name, space));
}

} // namespace GpuLab::Emulator
