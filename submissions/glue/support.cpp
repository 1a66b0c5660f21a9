// Part of every submission: what gpulab/submission.h offers, and the driver's end of it.
#include <cstring>
#include <vector>

#include <gpulab/submission.h>

namespace {

struct KnownVariant {
    const char* function;
    const char* label;
    void* address;
};

std::vector<KnownVariant>& knownVariants() {
    static std::vector<KnownVariant> variants;
    return variants;
}

unsigned askedBlockSize = 256;

} // namespace

bool Submission::detail::addVariant(const char* function, const char* label, void* address) {
    knownVariants().push_back({function, label, address});
    return true;
}

unsigned Submission::blockSize() {
    return askedBlockSize;
}

extern "C" GPULAB_SUBMITTED void setBlockSize(unsigned size) {
    askedBlockSize = size;
}

/// The label of the function's variant of that number, or null after the last.
extern "C" GPULAB_SUBMITTED const char* variantOf(const char* function, unsigned number,
                                                  void** address) {
    for (const KnownVariant& variant : knownVariants()) {
        if (std::strcmp(variant.function, function) == 0 && number-- == 0) {
            *address = variant.address;
            return variant.label;
        }
    }
    return nullptr;
}
