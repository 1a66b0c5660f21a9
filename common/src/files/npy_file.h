// A .npy header, and the data after it, whole or in pieces. Calls throw InputError for a type that
// is not read, and for a size that does not match the shape.
#pragma once

#include <gpulab/files/npy.h>

namespace GpuLab::Files {

inline constexpr std::string_view npyMagic = "\x93NUMPY";

struct NpyHeader {
    std::string type; ///< As NumPy writes it: "<f8".
    bool fortranOrder = false;
    std::vector<std::size_t> shape{};
    std::size_t dataOffset = 0;
};

NpyHeader parseNpyHeader(std::string_view bytes, const std::string& name);
std::string formatNpyHeader(const std::string& type, const std::vector<std::size_t>& shape);

class NpyFile {
public:
    explicit NpyFile(InputFile file);

    const std::string& name() const { return file_.name(); }
    const NpyHeader& header() const { return header_; }
    std::size_t count() const { return dataBytes_ / elementBytes_; }
    /// Throws InputError for a complex array.
    void requireReal() const;

    // A file is read in just one of these three ways.

    Array whole();
    /// The next elements, in the order that they are stored in.
    Values next(std::size_t count);
    /// Any elements. A pipe or a .gz file is held in memory for this.
    Values at(std::size_t first, std::size_t count);

private:
    void checkSize(std::uint64_t found) const;
    void read(char* to, std::size_t count);

    InputFile file_;
    NpyHeader header_;
    std::size_t elementBytes_;
    std::size_t dataBytes_;
    std::size_t doneBytes_ = 0;
    std::string held_;
};

} // namespace GpuLab::Files
