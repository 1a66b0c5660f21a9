#include <gpulab/harness/program.h>

#include "commands/commands.h"
#include "driver/ladders.h"

int main(int argc, char** argv) {
    using namespace Tasks::Driver;
    return GpuLab::Harness::run(
        {.name = "tasks",
         .help = "Array sums, connected components and Monte Carlo dice, serial and parallel.",
         .ladders = {sumLadder(), sumSweep(), addLadder(), addSweep(), componentsLadder(),
                     generatorLadder(), diceLadder(), diceSweep(1), diceSweep(3)},
         .commands = {sumCommand(), addCommand(), componentsCommand(), diceCommand()}},
        argc, argv);
}
