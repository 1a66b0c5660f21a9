#include <gpulab/harness/file_flags.h>

#include <filesystem>

#include <fmt/ranges.h>

#include <gpulab/error.h>

namespace GpuLab::Harness {

void TextFlags::declare(Arguments& arguments) {
    arguments.count("--header", header_, "The header's line, or 0 for none, if it is misjudged");
    arguments.flag("--no-comments", noComments_, "Read lines that start with #, % or // as rows");
    arguments.option("--separator", separator_, "Between the cells, if it is misjudged",
                     {"tab", "space", ",", ";", "|"});
    arguments.option("--decimal", decimal_, "The decimal mark, where the text leaves it in doubt",
                     {"point", "comma"});
}

void TextFlags::declareForTable(Arguments& arguments) {
    declare(arguments);
    arguments.option("--dates", dates_,
                     "The order of 01/02/2024, where the text leaves it in doubt",
                     {"day-first", "month-first"});
}

Files::TextOptions TextFlags::options() const {
    Files::TextOptions options{
        .hasComments = !noComments_, .headerLine = header_, .showProgress = showProgress};
    if (!separator_.empty()) {
        options.separator = separator_ == "tab"     ? '\t'
                            : separator_ == "space" ? ' '
                                                    : separator_[0];
    }
    if (!decimal_.empty()) {
        options.mark = decimal_ == "comma" ? Files::DecimalMark::Comma : Files::DecimalMark::Point;
    }
    if (!dates_.empty()) {
        options.dateOrder =
            dates_ == "day-first" ? Files::DateOrder::DayFirst : Files::DateOrder::MonthFirst;
    }
    return options;
}

void printNotes(const Files::Account& account, const Options& options) {
    for (const std::string& text : account.notes) {
        note(options, text);
    }
}

void printSkipped(const std::string& name, const Files::SkippedLines& skipped,
                  std::uint64_t dropped, const Options& options) {
    std::vector<std::string> counts;
    for (std::size_t i = 0; i < skipped.counts.size(); ++i) {
        if (skipped.counts[i] > 0) {
            counts.push_back(fmt::format("{} {}", skipped.counts[i], Files::skipNames[i]));
        }
    }
    if (!counts.empty()) {
        note(options,
             fmt::format("{}: lines that are not data: {}", name, fmt::join(counts, ", ")));
    }
    if (dropped > 0) {
        note(options, fmt::format("{}: dropped {} for a missing value", name, dropped));
    }
}

Json skippedJson(const Files::SkippedLines& skipped) {
    Json json = Json::object();
    for (std::size_t i = 0; i < skipped.counts.size(); ++i) {
        json[Files::skipNames[i]] = skipped.counts[i];
    }
    return json;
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
