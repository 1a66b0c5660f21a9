#include <gpulab/testing/testing.h>

#include <cstdlib>
#include <random>

#include <gpulab/files/output.h>

namespace GpuLab::Testing {

void skipGpuTest(const std::string& reason) {
    if (std::getenv("GPULAB_REQUIRE_GPU") != nullptr) {
        FAIL() << "GPULAB_REQUIRE_GPU is set, and this test would skip: " << reason;
    }
    GTEST_SKIP() << reason;
}

void skipWithoutGpu() {
    if (!hasGpu()) {
        skipGpuTest("no GPU: " + whyNoGpu());
    }
}

std::optional<std::string> dataFile(const std::string& relativePath) {
    const char* folder = std::getenv("GPULAB_DATA_DIR");
    if (folder == nullptr || !std::filesystem::is_directory(folder)) {
        return std::nullopt;
    }
    return (std::filesystem::path(folder) / relativePath).string();
}

testing::AssertionResult holds(const std::string& text, const std::string& part) {
    if (text.find(part) != std::string::npos) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "no \"" << part << "\" in:\n" << text;
}

TemporaryFolder::TemporaryFolder()
    : path_(std::filesystem::temp_directory_path() /
            ("gpulab-test-" + std::to_string(std::random_device()()))) {
    std::filesystem::create_directory(path_);
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string TemporaryFolder::write(const std::string& name, const std::string& bytes) const {
    Files::writeFile(path(name), bytes);
    return path(name);
}

Output runProgram(const Harness::Program& program, const std::vector<std::string>& arguments) {
    std::vector<const char*> argv{program.name.c_str()};
    for (const std::string& argument : arguments) {
        argv.push_back(argument.c_str());
    }
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    Output output;
    output.status = Harness::run(program, static_cast<int>(argv.size()), argv.data());
    output.out = testing::internal::GetCapturedStdout();
    output.err = testing::internal::GetCapturedStderr();
    return output;
}

} // namespace GpuLab::Testing
