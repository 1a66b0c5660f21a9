#include <gpulab/harness/program.h>

#include "commands/blas_threads.h"
#include "commands/commands.h"
#include "core/openblas.h"
#include "driver/ladders.h"
#include "fft/fftw_plan.h"

#ifdef __linux__
// The loader calls what is in this section before it starts any library.
[[gnu::section(".preinit_array"), gnu::used]] const auto beforeLibraries =
    &TensorKernels::Driver::fitBlasThreadsToCap;
#endif

int main(int argc, char** argv) {
    using namespace TensorKernels;
    using namespace TensorKernels::Driver;
    Ladders all;
    for (const Ladders& more : {matmulLadders(), fftLadders(), qrLadders(), svdLadders(),
                                cpLadders(), tuckerLadders(), trainLadders()}) {
        all.insert(all.end(), more.begin(), more.end());
    }
    return GpuLab::Harness::run(
        {.name = "tensor_kernels",
         .help = "The matrix product, FFT, QR and SVD, and the CP, Tucker and tensor-train "
                 "decompositions, on the CPU and on the GPU.",
         .ladders = all,
         .commands = {matmulCommand(), fftCommand(), qrCommand(), svdCommand(), cpCommand(),
                      tuckerCommand(), trainCommand()},
         .describeLibraries =
             [] {
                 return TensorKernels::detail::describeOpenBlas() + "; " +
                        TensorKernels::detail::describeFftw();
             },
         .commandsRunDriver = true},
        argc, argv);
}
