// The data after a .npy header, whole or in pieces. Calls throw InputError for a type that is not
// read, and for a size that does not match the shape.
#pragma once

#include <gpulab/files/npy.h>

#include "npy_header.h"

namespace GpuLab::Files {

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
