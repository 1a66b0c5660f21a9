#include <gpulab/harness/file_flags.h>

#include <filesystem>

#include <gpulab/error.h>

namespace GpuLab::Harness {

void declareDecimal(Arguments& arguments, std::string& target) {
    arguments.option("--decimal", target, "The decimal mark, where the text leaves it in doubt",
                     {"point", "comma"});
}

Files::DecimalMark decimalMarkNamed(const std::string& name) {
    return name.empty()      ? Files::DecimalMark::Detect
           : name == "comma" ? Files::DecimalMark::Comma
                             : Files::DecimalMark::Point;
}

void TableFlags::declare(Arguments& arguments) {
    declareDecimal(arguments, decimal_);
    arguments.option("--dates", dates_,
                     "The order of 01/02/2024, where the text leaves it in doubt",
                     {"day-first", "month-first"});
    arguments.flag("--no-comments", noComments_, "Read lines that start with #, % or // as rows");
    arguments.option("--header", header_, "The header's line, or 0 for none, if it is misjudged",
                     {});
}

Files::TableOptions TableFlags::options() const {
    Files::TableOptions options{.mark = decimalMarkNamed(decimal_), .hasComments = !noComments_};
    if (!dates_.empty()) {
        options.dateOrder =
            dates_ == "day-first" ? Files::DateOrder::DayFirst : Files::DateOrder::MonthFirst;
    }
    if (header_.find_first_not_of("0123456789") != std::string::npos) {
        throw InputError("--header takes a line number, or 0 for no header");
    }
    if (!header_.empty()) {
        options.headerLine = parseSize(header_);
    }
    return options;
}

void printNotes(Files::Table& table, const Options& options) {
    for (const std::string& text : table.takeNotes()) {
        note(options, text);
    }
}

bool isSameFile(const std::string& first, const std::string& second) {
    std::error_code missing;
    return first != "-" && !first.empty() &&
           (first == second || std::filesystem::equivalent(first, second, missing));
}

void checkOutputFlag(const std::string& output, const std::optional<std::string>& data,
                     const Options& options) {
    if (options.json && isStandardOutput(output)) {
        throw InputError("--json and -o - both need standard output; give -o a file");
    }
    if (!options.outDirectory.empty()) {
        throw InputError("--out is the folder of the driver and of bench; name the result with -o");
    }
    if (data && isSameFile(*data, output)) {
        throw InputError("-o would overwrite " + *data + ", the data");
    }
    if (data && output.ends_with(".npy")) {
        throw InputError("-o writes CSV; end the name in .csv");
    }
}

void checkPlotFlag(const std::string& plot, const std::string& data, const Options& options) {
    for (const char* other : {".svg", ".pdf", ".jpg", ".jpeg"}) {
        if (plot.ends_with(other)) {
            throw InputError("--plot writes PNG; end the name in .png");
        }
    }
    if (!options.outDirectory.empty()) {
        throw InputError(
            "--out is the folder of the driver and of bench; name the picture with --plot");
    }
    if (isStandardOutput(plot)) {
        throw InputError("the fit goes to standard output; give --plot a file");
    }
    if (isSameFile(data, plot)) {
        throw InputError("--plot would overwrite " + data + ", the data");
    }
}

} // namespace GpuLab::Harness
