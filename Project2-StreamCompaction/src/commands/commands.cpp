#include "commands/commands.h"

#include <memory>

#include <gpulab/error.h>
#include <gpulab/files/file.h>
#include <gpulab/files/number_list.h>
#include <gpulab/files/output.h>
#include <gpulab/harness/file_flags.h>
#include <gpulab/harness/json.h>

#include "commands/list_operations.h"

namespace StreamCompaction::Driver {
namespace {

using namespace GpuLab;

struct FileArguments {
    std::string path;
    std::string output;
    Harness::TextFlags text;
    bool inclusive = false;
};

using ListOperation = Outcome (*)(Files::Values, const FileArguments&, Device);

void runOnFile(ListOperation operation, const FileArguments& arguments,
               const Harness::Options& options) {
    Harness::checkOutputFlag(arguments.output, {}, options);
    Files::NumberList list =
        Files::readNumberList(Files::InputFile(arguments.path), arguments.text.options());
    Harness::printNotes(list.account, options);
    Harness::printSkipped(Files::displayName(arguments.path), list.account.skipped, list.dropped,
                          options);
    const std::size_t size = Files::sizeOf(list.values);
    Outcome outcome = operation(std::move(list.values), arguments, options.device);
    const std::size_t count = Files::sizeOf(outcome.values);

    if (!arguments.output.empty() || !options.json) {
        Files::writeNumberList(arguments.output.empty() ? "-" : arguments.output,
                               std::move(outcome.values));
    }
    if (options.json) {
        Files::writeStandardOutput(
            Harness::toText({{"n", size},
                             {"count", count},
                             {"dropped", list.dropped},
                             {"skipped", Harness::skippedJson(list.account.skipped)},
                             {"device", outcome.device == Device::Gpu ? "gpu" : "cpu"}}));
    }
}

Harness::Command listCommand(const std::string& name, const std::string& help,
                             ListOperation operation) {
    return Harness::commandOf<FileArguments>(
        name, help,
        [=](FileArguments& arguments, Harness::Arguments& declared) {
            declared.positional("FILE", arguments.path,
                                ".npy, or text with one column or one row; - is standard input");
            declared.option("-o,--output", arguments.output,
                            "Write here: .npy if named so, or else a value a line", {});
            arguments.text.declare(declared);
            if (name == "scan") {
                declared.flag("--inclusive", arguments.inclusive,
                              "Each sum includes its own value");
            }
        },
        [=](const FileArguments& arguments, const Harness::Options& options) {
            try {
                runOnFile(operation, arguments, options);
            } catch (const std::bad_alloc&) {
                throw OutOfMemoryError(Files::displayName(arguments.path) +
                                       ": out of memory; the file is too large for this machine");
            }
        });
}

} // namespace

Harness::Command scanCommand() {
    return listCommand("scan", "Exclusive prefix sums of a file's numbers",
                       [](Files::Values values, const FileArguments& arguments, Device device) {
                           return scanList(std::move(values), arguments.inclusive, device,
                                           Files::displayName(arguments.path));
                       });
}

Harness::Command compactCommand() {
    return listCommand("compact", "A file's numbers without the zeros",
                       [](Files::Values values, const FileArguments&, Device device) {
                           return compactList(std::move(values), device);
                       });
}

Harness::Command sortCommand() {
    return listCommand("sort", "A file's numbers in ascending order",
                       [](Files::Values values, const FileArguments&, Device device) {
                           return sortList(std::move(values), device);
                       });
}

} // namespace StreamCompaction::Driver
