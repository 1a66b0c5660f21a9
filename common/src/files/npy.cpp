#include <gpulab/files/npy.h>

#include <algorithm>
#include <bit>
#include <fstream>
#include <functional>

#include <fmt/ranges.h>
#include <glm/gtc/packing.hpp>

#include <gpulab/detail/host_memory.h>
#include <gpulab/error.h>

#include "npy_file.h"
#include "text/cell.h"

namespace GpuLab::Files {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t maxHeaderBytes = std::size_t{1} << 17;

template <class T>
std::string typeCode() {
    const char kind = isComplex<T>                  ? 'c'
                      : std::is_floating_point_v<T> ? 'f'
                      : std::is_signed_v<T>         ? 'i'
                                                    : 'u';
    return fmt::format("{}{}", kind, sizeof(T));
}

std::string codeOf(const NpyHeader& header) {
    return header.type.substr(header.type.find_first_of("<>|=") == 0 ? 1 : 0);
}

// An empty vector of the type that the data is stored in.
template <std::size_t Index = 0>
Values valuesFor(const NpyHeader& header, const std::string& name) {
    if constexpr (Index == std::variant_size_v<Values>) {
        throw InputError(fmt::format("{}: the array's type is {}, which is not read; save it as "
                                     "integers, or as floats of up to 64 bits",
                                     name, quote(header.type)));
    } else {
        using Vector = std::variant_alternative_t<Index, Values>;
        const std::string code = codeOf(header);
        const std::string stored = code == "b1" ? "u1" : code == "f2" ? "u2" : code;
        return stored == typeCode<typename Vector::value_type>()
                   ? Vector()
                   : valuesFor<Index + 1>(header, name);
    }
}

// Copies the next so many bytes of the data.
using ReadNext = std::function<void(char* to, std::size_t count)>;

// In Fortran order the first index runs fastest.
template <class T>
void readFortranOrder(const ReadNext& readNext, std::vector<T>& values,
                      std::vector<std::size_t> shape) {
    std::erase(shape, 1);
    std::vector<std::size_t> strides(shape.size(), 1);
    for (std::size_t axis = shape.size(); axis-- > 1;) {
        strides[axis - 1] = strides[axis] * shape[axis];
    }
    std::vector<std::size_t> index(shape.size());
    std::vector<T> piece;
    std::size_t offset = 0;
    for (std::size_t done = 0; done < values.size(); done += piece.size()) {
        piece.resize(std::min<std::size_t>(values.size() - done, 1 << 14));
        readNext(reinterpret_cast<char*>(piece.data()), piece.size() * sizeof(T));
        for (const T& value : piece) {
            values[offset] = value;
            for (std::size_t axis = 0; axis < shape.size(); ++axis) {
                offset += strides[axis];
                if (++index[axis] < shape[axis]) {
                    break;
                }
                offset -= strides[axis] * shape[axis];
                index[axis] = 0;
            }
        }
    }
}

template <class T>
void readValues(std::vector<T>& values, const NpyHeader& header, std::size_t size,
                const ReadNext& readNext) {
    detail::reserveLarge(values, size / sizeof(T));
    values.resize(size / sizeof(T));
    char* bytes = reinterpret_cast<char*>(values.data());
    if (header.fortranOrder) {
        readFortranOrder(readNext, values, header.shape);
    } else {
        readNext(bytes, size);
    }
    constexpr std::size_t numberBytes = isComplex<T> ? sizeof(T) / 2 : sizeof(T);
    for (std::size_t i = 0; header.type.starts_with('>') && i < size; i += numberBytes) {
        std::reverse(bytes + i, bytes + i + numberBytes);
    }
}

Values readAll(const NpyHeader& header, std::size_t size, const std::string& name,
               const ReadNext& readNext) {
    Values values = valuesFor(header, name);
    std::visit([&](auto& vector) { readValues(vector, header, size, readNext); }, values);
    if (codeOf(header) == "f2") {
        const auto& halves = std::get<std::vector<std::uint16_t>>(values);
        std::vector<float> floats(halves.size());
        std::ranges::transform(halves, floats.begin(), glm::unpackHalf1x16);
        return floats;
    }
    return values;
}

} // namespace

bool isNpy(InputFile& file) {
    const std::string_view start = file.peek(npyMagic.size());
    return start == npyMagic || (start.empty() && file.name().ends_with(".npy"));
}

NpyFile::NpyFile(InputFile file)
    : file_(std::move(file)), header_(parseNpyHeader(file_.peek(maxHeaderBytes), file_.name())),
      elementBytes_(std::visit([]<class T>(const std::vector<T>&) { return sizeof(T); },
                               valuesFor(header_, file_.name()))),
      dataBytes_(elementBytes_) {
    for (const std::size_t size : header_.shape) {
        dataBytes_ = size != 0 && dataBytes_ > SIZE_MAX / size ? SIZE_MAX : dataBytes_ * size;
    }
    file_.readRest(header_.dataOffset);
    if (file_.size()) {
        checkSize(*file_.size() - header_.dataOffset);
    } else if (const std::size_t known = file_.peek(maxHeaderBytes).size();
               known < maxHeaderBytes || known > dataBytes_) {
        checkSize(known);
    }
}

void NpyFile::requireReal() const {
    if (codeOf(header_).starts_with('c')) {
        throw InputError(name() + ": the array is complex; save its real or imaginary part");
    }
}

void NpyFile::checkSize(std::uint64_t found) const {
    if (found != dataBytes_) {
        throw InputError(fmt::format(
            "{}: the shape ({}) takes {} bytes, and {} follow the header; {}", file_.name(),
            fmt::join(header_.shape, ", "),
            dataBytes_ == SIZE_MAX ? "over 2^64" : std::to_string(dataBytes_),
            found < dataBytes_ ? std::to_string(found) : "more",
            found < dataBytes_ ? "the file is cut short" : "the file may hold several arrays"));
    }
}

void NpyFile::read(char* to, std::size_t count) {
    const std::size_t found = file_.read(to, count);
    doneBytes_ += found;
    if (found < count || doneBytes_ == dataBytes_) {
        checkSize(doneBytes_ + file_.peek(1).size());
    }
}

Values NpyFile::next(std::size_t count) {
    return readAll({.type = header_.type}, count * elementBytes_, name(),
                   std::bind_front(&NpyFile::read, this));
}

Values NpyFile::at(std::size_t first, std::size_t count) {
    if (!file_.size() && doneBytes_ == 0) {
        detail::requireHostMemory(dataBytes_, file_.name());
        held_ = file_.readRest(dataBytes_);
        doneBytes_ = held_.size();
        checkSize(doneBytes_ + file_.peek(1).size());
    }
    const std::size_t offset = first * elementBytes_;
    return readAll(
        {.type = header_.type}, count * elementBytes_, file_.name(),
        [&](char* to, std::size_t bytes) {
            if (!file_.size()) {
                held_.copy(to, bytes, offset);
            } else if (!std::ifstream(file_.name(), std::ios::binary)
                            .seekg(static_cast<std::streamoff>(header_.dataOffset + offset))
                            .read(to, static_cast<std::streamsize>(bytes))) {
                throw InputError(file_.name() + ": the file changed while it was read");
            }
        });
}

Array NpyFile::whole() {
    detail::requireHostMemory(dataBytes_, file_.name());
    return {header_.shape,
            readAll(header_, dataBytes_, name(), std::bind_front(&NpyFile::read, this))};
}

Array readNpy(InputFile file) {
    return NpyFile(std::move(file)).whole();
}

Array parseNpy(std::string_view bytes, const std::string& name) {
    return readNpy({name, std::string(bytes)});
}

std::string formatNpy(const Array& array) {
    return std::visit(
        [&]<class T>(const std::vector<T>& values) {
            std::string bytes =
                formatNpyHeader((sizeof(T) == 1 ? "|" : "<") + typeCode<T>(), array.shape);
            const auto* data = reinterpret_cast<const char*>(values.data());
            bytes.append(data, data + values.size() * sizeof(T));
            return bytes;
        },
        array.values);
}

} // namespace GpuLab::Files
