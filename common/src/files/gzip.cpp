#include "gzip.h"

#include <algorithm>
#include <memory>

#include <zlib.h>

#include <gpulab/error.h>

namespace GpuLab::Files {
namespace {

class Unpacker {
public:
    Unpacker(ByteSource packed, std::string name)
        : packed_(std::move(packed)), name_(std::move(name)) {
        stream_.next_in = reinterpret_cast<Bytef*>(buffer_.data());
        stream_.avail_in = static_cast<uInt>(gzipMagic.copy(buffer_.data(), gzipMagic.size()));
        if (inflateInit2(&stream_, MAX_WBITS + 16) != Z_OK) { // 16 asks for gzip's header.
            throw std::bad_alloc();
        }
    }
    Unpacker(const Unpacker&) = delete;
    ~Unpacker() { inflateEnd(&stream_); }

    std::size_t read(char* to, std::size_t count) {
        std::size_t done = 0;
        while (done < count && hasInput()) {
            if (!isInPart_ && *stream_.next_in == 0) { // Tapes and some archivers pad with zeros.
                ++stream_.next_in;
                --stream_.avail_in;
                continue;
            }
            if (!isInPart_ && *stream_.next_in != gzipMagic[0]) {
                refuse("followed by bytes that are not packed; pack them too, or remove them");
            }
            const auto room = static_cast<uInt>(std::min<std::size_t>(count - done, 1 << 30));
            stream_.next_out = reinterpret_cast<Bytef*>(to + done);
            stream_.avail_out = room;
            const int status = inflate(&stream_, Z_NO_FLUSH);
            done += room - stream_.avail_out;
            isInPart_ = status == Z_OK;
            if (status == Z_STREAM_END) {
                inflateReset(&stream_);
            } else if (status != Z_OK) {
                refuse("damaged");
            }
        }
        if (done < count && isInPart_) {
            refuse("cut short");
        }
        return done;
    }

private:
    bool hasInput() {
        if (stream_.avail_in == 0) {
            stream_.next_in = reinterpret_cast<Bytef*>(buffer_.data());
            stream_.avail_in = static_cast<uInt>(packed_(buffer_.data(), buffer_.size()));
        }
        return stream_.avail_in > 0;
    }

    [[noreturn]] void refuse(const char* state) const {
        throw InputError(name_ + ": the .gz file is " + state);
    }

    ByteSource packed_;
    std::string name_;
    std::string buffer_ = std::string(std::size_t{64} << 10, '\0');
    z_stream stream_{};
    bool isInPart_ = false;
};

} // namespace

ByteSource unpackGzip(ByteSource packed, const std::string& name) {
    return std::bind_front(&Unpacker::read, std::make_shared<Unpacker>(std::move(packed), name));
}

} // namespace GpuLab::Files
