#include "commands/commands.h"

int main(int argc, char** argv) {
    return GpuLab::Harness::run(TensorKernels::Driver::program(), argc, argv);
}
