// The tensor that a call was given: the checks of it, and its norm and scale.
#pragma once

#include "tensor/compare.h"

namespace TensorKernels::detail {

/// Throws InputError unless the library takes a tensor of that shape.
void requireTensorShape(const TensorCall& call, const Shape& shape, std::size_t most = mostModes);

/// Throws InputError unless a model's array has that many axes and the values for them.
void requireModelArray(const TensorCall& call, const std::string& name, const Shape& shape,
                       std::size_t axes, std::size_t values);

/// The same for the tensor that a model stands for. Throws OutOfMemoryError if that cannot fit.
void requireRebuildable(const TensorCall& call, const Shape& shape, std::size_t entryBytes,
                        std::size_t most = mostModes);

/// Throws InputError unless `stop` is a gain in fit.
void requireStop(const TensorCall& call, double stop);

/// `count` ranks, from one or from as many. With none, a tolerance is needed, and each is SIZE_MAX.
Shape checkedRanks(const TensorCall& call, const Shape& ranks, std::size_t count,
                   std::optional<double> tolerance);

inline void tell(const ProgressHandler& handler, const Progress& progress) {
    if (handler) {
        handler(progress);
    }
}

enum class Gaps { Refused, Allowed };

template <class T>
class Source {
public:
    /// Throws InputError for an infinity, and for a NaN unless gaps are allowed.
    Source(const TensorCall& call, const T* x, Shape shape, Gaps gaps, Place place);
    /// Another with its gaps filled in. It keeps that one's scale and norm.
    Source(const Source& other, const T* filled)
        : call_(other.call_), x_(filled), shape_(other.shape_), place_(other.place_),
          totals_{.squares = other.squares()} {}

    /// The tensor, or a scaled copy if its squares might overflow or underflow.
    const T* values() const { return x_; }
    const Shape& shape() const { return shape_; }
    std::size_t size() const { return productOf(shape_); }
    Place place() const { return place_; }
    bool hasGaps() const { return totals_.missing > 0; }
    double squares() const { return totals_.squares; }
    T mean() const {
        return static_cast<T>(totals_.sum / (static_cast<double>(size()) - totals_.missing));
    }

    /// The relative error that has this squared size.
    double errorFor(double squares) const {
        // A NaN must not pass for a perfect fit.
        return squares <= 0 || this->squares() == 0 ? 0 : std::sqrt(squares / this->squares());
    }

    /// Puts the part of a model that holds its size in the caller's units.
    void undoScale(std::vector<T>& values) const;

private:
    const TensorCall& call_;
    const T* x_;
    Shape shape_;
    Place place_;
    Totals totals_;
    int exponent_ = 0;
    GrowingWorkspace<T> copy_{place_};
};

} // namespace TensorKernels::detail
