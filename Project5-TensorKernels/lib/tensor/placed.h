// A tensor in a place, as it shrinks or grows by one mode after another.
#pragma once

#include <memory>

#include "tensor/modes.h"

namespace TensorKernels::detail {

template <class T>
Tensor<T> transposeOf(const Tensor<T>& matrix) {
    Tensor<T> turned{{matrix.shape[1], matrix.shape[0]}, std::vector<T>(matrix.values.size())};
    copyMatrix<T>(
        {matrix.values.data(), matrix.shape[0], matrix.shape[1], turned.values.data(), true}, {});
    return turned;
}

/// Copies share the values, which never change.
template <class T>
class PlacedTensor {
public:
    /// It borrows the values.
    PlacedTensor(const T* values, Shape shape, Place place)
        : values_(values), shape_(std::move(shape)), place_(place) {}

    PlacedTensor(const Tensor<T>& tensor, Place place)
        : owned_(std::make_shared<Workspace<T>>(tensor.values, place)), values_(owned_->data()),
          shape_(tensor.shape), place_(place) {}

    const T* values() const { return values_; }
    const Shape& shape() const { return shape_; }
    std::size_t size() const { return productOf(shape_); }

    /// It may be given memory for the values.
    Tensor<T> onHost(std::vector<T> room = {}) const {
        if (place_.onGpu) {
            room.resize(size());
            GpuLab::download(GpuLab::DeviceSpan(values_, size()), room, place_.stream);
        } else {
            room.assign(values_, values_ + size());
        }
        return {shape_, std::move(room)};
    }

    PlacedTensor reshaped(Shape shape) const {
        PlacedTensor other = *this;
        other.shape_ = std::move(shape);
        return other;
    }

    /// Each fibre of the mode times `matrix`, which has a row for each of the fibre's entries.
    PlacedTensor times(std::size_t mode, const std::vector<T>& matrix) const {
        PlacedTensor product = *this;
        product.shape_[mode] = matrix.size() / shape_[mode];
        product.owned_ = std::make_shared<Workspace<T>>(product.size(), place_);
        product.values_ = product.owned_->data();
        Workspace<T> placed(matrix, place_);
        multiplyFibres<T>({values_, viewAlong(shape_, mode), placed.data(), product.shape_[mode],
                           product.owned_->data()},
                          place_);
        return product;
    }

private:
    std::shared_ptr<Workspace<T>> owned_;
    const T* values_;
    Shape shape_;
    Place place_;
};

} // namespace TensorKernels::detail
