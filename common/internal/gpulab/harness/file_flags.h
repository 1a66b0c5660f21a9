// The flags of commands on files: what a text file leaves in doubt, and where a picture goes.
#pragma once

#include <gpulab/files/output.h>
#include <gpulab/files/reading.h>
#include <gpulab/harness/json.h>
#include <gpulab/harness/program.h>

namespace GpuLab::Harness {

/// Throws InputError if --plot does not name a PNG file apart from the data, or --out is given.
void checkPlotFlag(const std::string& plot, const std::string& data, const Options& options);

/// Throws InputError if -o and --json both need standard output, or --out is given. With the path
/// of `data`, -o is a CSV file about it, and may not be that file or a .npy one.
void checkOutputFlag(const std::string& output, const std::optional<std::string>& data,
                     const Options& options);

using Files::isStandardOutput;

/// Whether writing to one path would replace the file at the other.
bool isSameFile(const std::string& first, const std::string& second);

/// A reader's notes, on stderr.
void printNotes(const Files::Account& account, const Options& options);

/// Says on stderr which of a file's lines were not data, and how many values or rows were dropped.
void printSkipped(const std::string& name, const Files::SkippedLines& skipped,
                  std::uint64_t dropped, const Options& options);

/// The count for each reason.
Json skippedJson(const Files::SkippedLines& skipped);

/// --header, --no-comments, --separator and --decimal, which every command on text has.
class TextFlags {
public:
    void declare(Arguments& arguments);
    /// --dates too.
    void declareForTable(Arguments& arguments);
    Files::TextOptions options() const;

private:
    std::optional<std::size_t> header_;
    bool noComments_ = false;
    std::string separator_;
    std::string decimal_;
    std::string dates_;
};

} // namespace GpuLab::Harness
