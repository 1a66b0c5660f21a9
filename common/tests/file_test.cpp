#include <gpulab/error.h>
#include <gpulab/files/csv.h>
#include <gpulab/files/file.h>
#include <gpulab/files/output.h>
#include <gpulab/files/printable.h>
#include <gpulab/testing/testing.h>

#ifndef _WIN32
#include <csignal>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>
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

TEST(File, AnOpenDescriptorIsAppendedTo) {
    const Testing::TemporaryFolder folder;
    const std::string log = folder.write("log", "old ");
    std::FILE* const file = std::fopen(log.c_str(), "ab");
    const std::string number = std::to_string(fileno(file));
    fs::create_symlink("/dev/fd/" + number, folder.path("link"));
    fs::create_symlink("link", folder.path("second link"));
    writeFile("/dev/fd/" + number, "a");
    writeFile("/dev//fd/./" + number, "b");
    writeFile(folder.path("second link"), "c");
    std::fclose(file);
    EXPECT_EQ(readFile(log), "old abc");
}

TEST(File, KnowsStandardOutputByAnyName) {
    const Testing::TemporaryFolder folder;
    fs::create_symlink("/dev/stdout", folder.path("link"));
    fs::create_symlink("loop", folder.path("loop"));
    EXPECT_TRUE(isStandardOutput("/dev/fd/1"));
    EXPECT_TRUE(isStandardOutput("/dev//stdout"));
    EXPECT_TRUE(isStandardOutput(folder.path("link")));
    EXPECT_FALSE(isStandardOutput("/dev/stderr"));
    EXPECT_FALSE(isStandardOutput(folder.path("loop")));
    EXPECT_FALSE(isStandardOutput(""));
}

TEST(File, NoTerminalIsSentControlCharacters) {
    const int screen = posix_openpt(O_RDWR | O_NOCTTY);
    if (screen < 0 || grantpt(screen) != 0 || unlockpt(screen) != 0) {
        GTEST_SKIP() << "there are no pseudo-terminals";
    }
    writeFile(ptsname(screen), "a\x1B[2J");
    std::string shown(5, '?');
    EXPECT_EQ(read(screen, shown.data(), shown.size()), 5);
    close(screen);
    EXPECT_EQ(shown, "a [2J");
}

TEST(File, CtrlCLeavesNoPartOfASet) {
    const Testing::TemporaryFolder folder;
    static int interruptions = 0;
    const auto before = std::signal(SIGINT, [](int) { ++interruptions; });
    const auto interrupt = [] { return std::raise(SIGINT) == 0 ? "b" : ""; };
    EXPECT_THROW(
        writeFiles({{folder.path("x/y/a"), [] { return "a"; }}, {folder.path("x/y/b"), interrupt}},
                   folder.path("x/y")),
        Error);
    std::signal(SIGINT, before);
    EXPECT_EQ(interruptions, 1);
    EXPECT_TRUE(fs::is_empty(folder.path()));
}
#endif

TEST(File, ASetIsPutBackIfItsLastRenameFails) {
    const Testing::TemporaryFolder folder;
    const std::string kept = folder.write("kept", "old");
    const auto blockOwnPlace = [&] {
        fs::create_directories(folder.path("last/inside"));
        return "new";
    };
    const auto text = [] { return "new"; };
    EXPECT_THROW(
        writeFiles(
            {{kept, text}, {folder.path("fresh"), text}, {folder.path("last"), blockOwnPlace}}),
        InputError);
    EXPECT_EQ(readFile(kept), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 2);
}

TEST(Printable, HasNoControlCharacters) {
    EXPECT_EQ(printable("a\x1B[2J\xC2\x9B\xC2\xB5\n"), "a [2J \xC2\xB5 ");
    EXPECT_EQ(printable("a\r\n", "\n"), "a \n");
}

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
