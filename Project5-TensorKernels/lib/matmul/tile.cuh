// A block's tile of C, a warp's part of that, and a thread's patch of that.
#pragma once

#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/warp.cuh>

#include "matmul/rungs.h"
#include "matmul/tuning.cuh"

namespace TensorKernels::detail {

template <class Tuning>
struct TileShape : Tuning {
    static constexpr int rows = Tuning::warpsDown * Tuning::warpRows;
    static constexpr int columns = Tuning::warpsAcross * Tuning::warpColumns;
    static constexpr int threads = Tuning::warpsDown * Tuning::warpsAcross * warpLanes;

    /// Where this warp's part starts in the tile.
    __device__ static int warpTop() { return warpIndex() / Tuning::warpsAcross * Tuning::warpRows; }
    __device__ static int warpLeft() {
        return warpIndex() % Tuning::warpsAcross * Tuning::warpColumns;
    }

    static unsigned tilesIn(ProductShape shape) {
        return blocksFor(shape.m, rows) * blocksFor(shape.n, columns);
    }
};

struct TileCorner {
    int top;
    int left;
};

/// A thread's patch.sum(i, j) lies at Patch::rowOf(i) and Patch::columnOf(j) in its warp's part.
template <class Tile, class Patch, class T>
__device__ void writePatch(const Patch& patch, TileCorner corner, ProductShape shape, T* c) {
#pragma unroll
    for (int i = 0; i < Patch::rows; ++i) {
#pragma unroll
        for (int j = 0; j < Patch::columns; ++j) {
            const std::size_t row = corner.top + Tile::warpTop() + Patch::rowOf(i);
            const std::size_t column = corner.left + Tile::warpLeft() + Patch::columnOf(j);
            if (row < shape.m && column < shape.n) {
                c[row * shape.n + column] = patch.sum(i, j);
            }
        }
    }
}

} // namespace TensorKernels::detail
