// Usage: gpulab_emulate ON_FAILURE COMMAND...
//
// CMake puts this before the compiler and the linker. A file named *.cu.cpp is preprocessed,
// translated for the emulator and then compiled. Whatever of a submission does not compile or link
// is left out: each function that is then missing says why when it is called, and so fails or is
// skipped. ON_FAILURE is one of:
//
//   stop         our own files. Those that call NVIDIA's libraries are not offered, and are skipped
//   fail         the file has a mistake
//   fail-or-skip it has, unless the compiler stumbles on something of CUDA's
//   skip         nvcc judges the file too, so whatever fails is the emulator's shortcoming
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "compile.h"
#include "link.h"
#include "stubs.h"

int main(int argc, char** argv) try {
    using namespace GpuLab::Emulator;
    const std::string onFailure = argc > 1 ? argv[1] : "";
    const Command command(Words(argv + std::min(argc, 2), argv + argc));
    std::string log = "Usage: gpulab_emulate stop|fail|fail-or-skip|skip COMMAND...\n";
    bool isDone = false;
    if (command.has("-c")) {
        isDone = compileFile(command, onFailure, log);
    } else if (command.has("-o")) {
        isDone = onFailure == "stop"
                     ? linkWithStubs(command, notEmulated + "it calls a library of NVIDIA's", log)
                     : linkSubmission(command, log);
    }
    std::fputs(log.c_str(), stderr);
    return isDone ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
    std::fprintf(stderr, "gpulab_emulate: %s\n", error.what());
    return EXIT_FAILURE;
}
