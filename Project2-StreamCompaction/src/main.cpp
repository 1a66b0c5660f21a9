#include <gpulab/detail/if_cuda.h>
#include <gpulab/harness/program.h>

#include "commands/commands.h"
#include "driver/ladders.h"
#include "sort/rungs.h"

int main(int argc, char** argv) {
    using namespace StreamCompaction::Driver;
    return GpuLab::Harness::run(
        {.name = "stream_compaction",
         .help =
             "Scan, compaction, radix sort and partition, from a CPU loop to a tuned GPU kernel.",
         .ladders = {scanLadder(), compactLadder(), sortLadder(), partitionLadder()},
         .commands = {scanCommand(), compactCommand(), sortCommand()},
         .describeLibraries = GPULAB_IF_CUDA(StreamCompaction::detail::describeCub)},
        argc, argv);
}
