// What the commands share. Without a file each runs its part of the driver. With files it
// reads them, calls the library, and writes and reports the results.
#pragma once

#include <gpulab/harness/file_flags.h>
#include <gpulab/harness/json.h>

#include "commands/operand.h"
#include "driver/ladders.h"

namespace TensorKernels::Driver {

using GpuLab::Harness::Json;

struct Result {
    std::string name; ///< Of its file, without .npy.
    GpuLab::Files::Array array;
};

struct Outcome {
    std::string title; ///< What was computed, of what.
    std::vector<Result> results;
    Json keys = Json::object(); ///< From `shape` on.
    std::string text{};         ///< The same for a reader, as whole lines.
    std::optional<GpuLab::Harness::Picture> picture{};
};

/// The first few values and the last, each after a space.
template <class T>
std::string abridged(const T* values, std::size_t size);

/// The paths of a command's flags, which are empty if those are not given.
struct OtherFiles {
    std::string input;
    std::string plot;
};

class KernelCommand {
public:
    /// Declares the files, -o and the flags for tables.
    void declare(GpuLab::Harness::Arguments& arguments, const std::string& filesHelp,
                 const std::string& resultsHelp);
    /// Without the flags for tables.
    void declareFiles(GpuLab::Harness::Arguments& arguments, const std::string& filesHelp,
                      const std::string& resultsHelp);

    bool hasFiles() const { return !files_.empty(); }
    bool writes(const GpuLab::Harness::Options& options) const {
        return !directory_.empty() || !options.outDirectory.empty();
    }

    /// `fileFlag` names a flag that was given and needs a file, or is null.
    void runDriver(const Ladders& ladders, GpuLab::Harness::Options options, const char* fileFlag,
                   const std::function<Json(std::size_t size)>& keysFor) const;

    /// Throws InputError unless there are `count` files, and the results would replace none.
    std::vector<Operand> read(std::size_t count, const std::vector<std::string>& resultNames,
                              const GpuLab::Harness::Options& options,
                              const OtherFiles& others = {});

    /// Runs a library call, -r times if that was given. Its errors are put in the user's terms.
    void call(const GpuLab::Harness::Options& options, const std::function<GpuLab::Device()>& work);

    /// Writes the results, and then reports.
    void finish(const Outcome& outcome, const GpuLab::Harness::Options& options) const;

    /// Warns of those results in the folder, which a reader could take for this run's.
    void noteLeftovers(const std::vector<std::string>& names,
                       const GpuLab::Harness::Options& options) const;

private:
    void requireKept(const std::string& path, const std::vector<std::string>& resultNames,
                     const std::string& plot) const;
    std::string pathOf(const std::string& resultName) const;

    std::vector<std::string> files_;
    std::string directory_;
    GpuLab::Harness::TextFlags textFlags_;
    GpuLab::Files::SkippedLines skipped_; // Of all the files.
    bool hasRowNames_ = false;
    std::string subject_;
    GpuLab::Device device_ = GpuLab::Device::Cpu;
    double ms_ = 0;
};

/// For a command's help.
inline const std::string alsoRunsDriver =
    ". Without a file, runs its part of the driver, with -N entries along each axis and -r repeats";

} // namespace TensorKernels::Driver
