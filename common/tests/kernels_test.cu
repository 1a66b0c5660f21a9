#include <gpulab/detail/launch.cuh>
#include <gpulab/philox.h>
#include <gpulab/testing/testing.h>
#include <gpulab/transfer.h>

namespace GpuLab {
namespace {

using Kernels = Testing::GpuTest;

__global__ void drawBlocks(PhiloxBlock* blocks) {
    blocks[threadIdx.x] = philox(0xFEDCBA9876543210, threadIdx.x % 7, ~std::uint64_t{threadIdx.x});
}

TEST_F(Kernels, SmallPhiloxRunEqualsTheCpus) {
    DeviceBuffer<PhiloxBlock> blocks(256);
    drawBlocks<<<1, 256>>>(blocks.data());
    const auto drawn = toHost(blocks);
    for (unsigned i = 0; i < 256; ++i) {
        const PhiloxBlock expected = philox(0xFEDCBA9876543210, i % 7, ~std::uint64_t{i});
        for (unsigned w = 0; w < 4; ++w) {
            ASSERT_EQ(drawn[i].word[w], expected.word[w]);
        }
    }
}

TEST_F(Kernels, ARefusedLaunchNamesTheKernelOnce) {
    drawBlocks<<<1, 5000>>>(nullptr);
    EXPECT_TRUE(
        Testing::throwsWith<DeviceError>([] { checkLaunch("drawBlocks"); }, "drawBlocks: invalid"));
    EXPECT_NO_THROW(checkLaunch("the next"));
}

} // namespace
} // namespace GpuLab
