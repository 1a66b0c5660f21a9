// Running a command on either device, in a folder of its own.
#pragma once

#include <filesystem>

#include <gpulab/files/file.h>
#include <gpulab/files/npy.h>
#include <gpulab/harness/json.h>

#include "commands/commands.h"
#include "core/openblas.h"
#include "support.h"

namespace TensorKernels::Driver {

using detail::Sizes;
using GpuLab::Harness::Json;
using Flags = std::vector<std::string>;

class CommandTest : public GpuLab::Testing::DeviceTest {
protected:
    GpuLab::Testing::Output run(Flags arguments) const {
        arguments.insert(arguments.end(), {"--device", GpuLab::Harness::nameOf(GetParam()), "-o",
                                           folder_.path("out")});
        return GpuLab::Testing::runProgram(
            {"tensor_kernels",
             "",
             {},
             {matmulCommand(), fftCommand(), qrCommand(), svdCommand(), cpCommand(),
              tuckerCommand(), trainCommand()},
             detail::describeOpenBlas},
            arguments);
    }

    Json jsonOf(Flags arguments) const {
        arguments.emplace_back("--json");
        const auto output = run(arguments);
        EXPECT_EQ(output.status, 0) << output.err;
        return Json::parse(output.out);
    }

    testing::AssertionResult refuses(const Flags& arguments, const std::string& cause,
                                     int status = 2) const {
        const auto output = run(arguments);
        return output.status == status ? holds(output.err, cause)
                                       : testing::AssertionFailure() << output.out << output.err;
    }

    std::string file(const std::string& bytes) {
        return folder_.write("f" + std::to_string(++files_), bytes);
    }
    std::string npy(const Sizes& shape, const GpuLab::Files::Values& values) {
        return file(GpuLab::Files::formatNpy({shape, values}));
    }
    std::string written(const std::string& name) const {
        return (std::filesystem::path(folder_.path("out")) / (name + ".npy")).string();
    }

    template <class T = double>
    std::vector<T> result(const std::string& name, const Sizes& shape) const {
        const auto array = GpuLab::Files::parseNpy(GpuLab::Files::readFile(written(name)), name);
        EXPECT_EQ(array.shape, shape);
        return std::get<std::vector<T>>(array.values);
    }

    GpuLab::Testing::TemporaryFolder folder_;
    int files_ = 0;
};

} // namespace TensorKernels::Driver
