#include "columns.h"

#include <cstring>

namespace LinReg::detail {
namespace {

template <class T>
void copyAs(const Strided& column, std::size_t begin, std::size_t count, T* out) {
    withTypedData(column, [&]<class From>(const From* data) {
        const From* from = data + static_cast<std::ptrdiff_t>(begin) * column.stride;
        if (column.stride != 1) {
            for (std::size_t i = 0; i < count; ++i) {
                out[i] = static_cast<T>(from[static_cast<std::ptrdiff_t>(i) * column.stride]);
            }
        } else if constexpr (std::is_same_v<From, T>) {
            std::memcpy(out, from, count * sizeof(T));
        } else {
            for (std::size_t i = 0; i < count; ++i) {
                out[i] = static_cast<T>(from[i]);
            }
        }
    });
}

bool isAllFloat32(const Columns& columns) {
    return columns.x.type == Type::Float32 && columns.y.type == Type::Float32 &&
           (!columns.weighted || columns.weights.type == Type::Float32);
}

template <class Visit>
void forEachColumn(Columns& columns, Visit visit) {
    visit(columns.x);
    visit(columns.y);
    if (columns.weighted) {
        visit(columns.weights);
    }
}

template <class T>
Columns packAs(Columns columns, std::byte* to, const std::byte* destination) {
    std::size_t offset = 0;
    forEachColumn(columns, [&](Strided& column) {
        copyAs(column, 0, column.size, reinterpret_cast<T*>(to + offset));
        column = {destination + offset, column.size, typeOf<T>};
        offset += column.size * sizeof(T);
    });
    return columns;
}

} // namespace

Columns slice(const Columns& columns, std::size_t begin, std::size_t end) {
    Columns part = columns;
    forEachColumn(part, [&](Strided& column) {
        withTypedData(column, [&](const auto* data) {
            column.data =
                begin == end ? data : data + static_cast<std::ptrdiff_t>(begin) * column.stride;
        });
        column.size = end - begin;
    });
    return part;
}

void convert(const Strided& column, std::size_t begin, std::size_t count, double* out) {
    copyAs(column, begin, count, out);
}

std::size_t packedBytes(const Columns& columns) {
    return (columns.weighted ? 3 : 2) * (isAllFloat32(columns) ? sizeof(float) : sizeof(double));
}

Columns pack(const Columns& columns, std::byte* to, const std::byte* destination) {
    return isAllFloat32(columns) ? packAs<float>(columns, to, destination)
                                 : packAs<double>(columns, to, destination);
}

} // namespace LinReg::detail
