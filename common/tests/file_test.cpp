#include <gpulab/error.h>
#include <gpulab/files/csv.h>
#include <gpulab/files/file.h>
#include <gpulab/testing/testing.h>

#ifndef _WIN32
#include <csignal>
#include <sys/resource.h>
#endif

namespace GpuLab::Files {
namespace {

namespace fs = std::filesystem;
using Testing::throwsWith;

TEST(File, ReadsBackWhatWasWritten) {
    const Testing::TemporaryFolder folder;
    const std::string bytes("a\0\r\n\x1Az", 6);
    folder.write("f", "an older and longer content");
    EXPECT_EQ(readFile(folder.write("f", bytes)), bytes);
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(File, ErrorsNameThePath) {
    const Testing::TemporaryFolder folder;
    EXPECT_TRUE(throwsWith<InputError>([&] { readFile(folder.path("absent")); }, "absent"));
    EXPECT_TRUE(throwsWith<InputError>([&] { readFile(folder.path()); }, "cannot read"));
    EXPECT_TRUE(throwsWith<InputError>([&] { writeFile(folder.path("no/f"), "x"); }, "no/f"));
    EXPECT_TRUE(throwsWith<InputError>([&] { writeFile(folder.path(), "x"); }, "cannot write"));
}

#ifndef _WIN32
TEST(File, AFailedWriteLeavesTheOldFileAndNothingElse) {
    const Testing::TemporaryFolder folder;
    const std::string path = folder.write("f", "old");
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small{100, usual.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    const auto refused =
        throwsWith<InputError>([&] { writeFile(path, std::string(1000, 'x')); }, "cannot write");
    setrlimit(RLIMIT_FSIZE, &usual);
    EXPECT_TRUE(refused);
    EXPECT_EQ(readFile(path), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(File, WritesThroughALinkAndKeepsPermissions) {
    const Testing::TemporaryFolder folder;
    const std::string target = folder.write("target", "old");
    const fs::perms ownerOnly = fs::perms::owner_read | fs::perms::owner_write;
    fs::permissions(target, ownerOnly);
    fs::create_symlink(target, folder.path("link"));
    folder.write("link", "new");
    EXPECT_EQ(readFile(target), "new");
    EXPECT_EQ(fs::status(target).permissions(), ownerOnly);
}
#endif

TEST(Csv, TextStaysText) {
    EXPECT_EQ(csvText("plain text"), "plain text");
    EXPECT_EQ(csvText("a,\"b\"\n"), "\"a,\"\"b\"\"\n\"");
    EXPECT_EQ(csvText("=1+1"), "'=1+1");
    EXPECT_EQ(csvText("-2+3,4"), "\"'-2+3,4\"");
    EXPECT_EQ(csvText("-2.5"), "-2.5");
    EXPECT_EQ(csvText(""), "");
}

} // namespace
} // namespace GpuLab::Files
