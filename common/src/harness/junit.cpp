#include <fmt/format.h>

#include <gpulab/files/output.h>
#include <gpulab/files/printable.h>

#include "export.h"

namespace GpuLab::Harness {
namespace {

// A path can hold any bytes, so all but ASCII become question marks.
std::string xmlText(const std::string& text) {
    std::string safe;
    for (const char letter : Files::printable(text)) {
        if (std::string_view("&<>\"").find(letter) != std::string_view::npos) {
            safe += fmt::format("&#{};", static_cast<int>(letter));
        } else {
            safe += static_cast<unsigned char>(letter) < 0x80 ? letter : '?';
        }
    }
    return safe;
}

} // namespace

void writeJunit(const Results& results, const Options& options) {
    if (options.junit.empty()) {
        return;
    }
    std::string text = fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
        " <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\">\n",
        xmlText(options.program), results.rows.size() + results.skipped(), results.failed(),
        results.skipped());
    const auto add = [&](const std::string& ladder, const std::string& rung,
                         const std::string& name, double ms, const std::string& inside) {
        text += fmt::format(
            "  <testcase classname=\"{}.{}\" name=\"{}, {}\" time=\"{:.6f}\">{}</testcase>\n",
            xmlText(options.program), xmlText(ladder), xmlText(rung), xmlText(name), ms / 1000,
            inside);
    };
    for (const Row& row : results.rows) {
        const Verdict& verdict = row.measured.verdict;
        add(row.ladder, row.rung, row.caseName + (row.isEmulated ? ", emulated" : ""),
            row.measured.timing.ms,
            verdict.passed()
                ? ""
                : fmt::format("<failure message=\"{}\">{}</failure>", xmlText(verdict.detail),
                              row.reproduction ? xmlText(row.reproduction->command) : ""));
    }
    for (const Skip& skip : results.skips) {
        for (const std::string& name : skip.cases) {
            add(skip.ladder, skip.rung, name, 0,
                fmt::format("<skipped message=\"{}\"/>", xmlText(skip.reason)));
        }
    }
    Files::writeFile(options.junit, text + " </testsuite>\n</testsuites>\n");
}

} // namespace GpuLab::Harness
