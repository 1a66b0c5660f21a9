// What every test suite needs. A test with "Small" in its name also runs under compute-sanitizer.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <gpulab/device.h>
#include <gpulab/harness/program.h>

namespace GpuLab::Testing {

/// Skips the running test, or fails it if GPULAB_REQUIRE_GPU is set. The caller then returns.
void skipGpuTest(const std::string& reason);

/// For a fixture's SetUp.
void skipWithoutGpu();

class GpuTest : public testing::Test {
protected:
    void SetUp() override { skipWithoutGpu(); }
};

/// Runs once on the CPU and once on the GPU, after GPULAB_ON_BOTH_DEVICES(Fixture).
class DeviceTest : public testing::TestWithParam<Device> {
protected:
    void SetUp() override {
        if (GetParam() == Device::Gpu) {
            skipWithoutGpu();
        }
    }
};

#define GPULAB_ON_BOTH_DEVICES(Fixture)                                                            \
    INSTANTIATE_TEST_SUITE_P(                                                                      \
        , Fixture, testing::Values(GpuLab::Device::Cpu, GpuLab::Device::Gpu),                      \
        [](const auto& row) { return row.param == GpuLab::Device::Cpu ? "Cpu" : "Gpu"; })

/// A file of the reference data that GPULAB_DATA_DIR names, if it is there.
std::optional<std::string> dataFile(const std::string& relativePath);

/// Passes if `call` throws an E whose message holds `text`.
template <class E, class Call>
testing::AssertionResult throwsWith(Call&& call, const std::string& text) {
    try {
        call();
    } catch (const E& error) {
        if (std::string(error.what()).find(text) != std::string::npos) {
            return testing::AssertionSuccess();
        }
        return testing::AssertionFailure() << "the message is: " << error.what();
    }
    return testing::AssertionFailure() << "nothing was thrown";
}

testing::AssertionResult holds(const std::string& text, const std::string& part);

/// A new folder, removed with what is in it.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    std::string path(const std::string& name = "") const { return (path_ / name).string(); }
    /// Returns the file's path.
    std::string write(const std::string& name, const std::string& bytes) const;

private:
    std::filesystem::path path_;
};

struct Output {
    int status = 0;
    std::string out;
    std::string err;
};

/// Runs a program in this process, as its executable would with these arguments.
Output runProgram(const Harness::Program& program, const std::vector<std::string>& arguments);

} // namespace GpuLab::Testing
